// Whatever parses must also differentiate, evaluate and emit.
#include <string>

#include "base/errors.hpp"
#include "formula/emit.hpp"
#include "formula/evaluate.hpp"
#include "formula/functions.hpp"
#include "formula/parse.hpp"
#include "formula/smoothness.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's entry point
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  namespace formula = beadwork::formula;
  formula::Expr value;
  try {
    value = formula::parse({data, size});
  } catch (const beadwork::InputError&) {
    return 0;
  }
  value = substitute(value, {{"r", sqrt(formula::variable("x", true))}});
  const formula::Expr slope = derivative(value, "x");
  formula::Values values;
  for (const std::string& name : variables(value)) values[name] = 0.75;
  evaluate(slope, values);
  seams(value, {"x"});
  margins(value);
  // Text repeats what the graph shares, so it can be exponentially longer.
  if (node_count(value) < 20) to_string(value);

  formula::RuntimeData runtime;
  emit({{"v", value}, {"d", slope}, {"dd", derivative(slope, "x")}}, {{"x", "x"}}, runtime);
  for (const formula::Expr& constant : runtime.constants) evaluate(constant, values);
  return 0;
}
