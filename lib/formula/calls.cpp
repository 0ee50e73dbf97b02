#include "formula/calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

const FunctionInfo* find_function(const std::string& name) {
  for (const FunctionInfo& function : all_functions()) {
    if (function.name == name) return &function;
  }
  return nullptr;
}

bool is_built_in_function(const std::string& name) {
  return name == "sqrt" || name == "log10" || find_function(name) != nullptr;
}

void check_count(const std::string& name, std::size_t given,
                 const std::vector<std::string>& expected) {
  if (given == expected.size()) return;
  throw InputError(fmt::format("{} takes {} argument{}, not {}; write {}({}){}", name,
                               expected.size(), expected.size() == 1 ? "" : "s", given, name,
                               join(expected),
                               given > expected.size() ? ", and a point in decimal numbers" : ""));
}

Expr apply_built_in(const std::string& name, const std::vector<Expr>& arguments) {
  const FunctionInfo* function = find_function(name);
  if (function == nullptr || function->arity == 1) {
    check_count(name, arguments.size(), {"x"});
    const Expr& x = arguments[0];
    if (function != nullptr) return call(function->function, x);
    if (name == "sqrt") return sqrt(x);
    if (is_constant(x)) return std::log10(x.node().value);
    return std::numbers::log10e * call(Function::log, x);
  }
  const bool takes_more = name == "min" || name == "max";
  if (!takes_more || arguments.size() < 2) check_count(name, arguments.size(), {"a", "b"});
  Expr result = arguments[0];
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    result = call(function->function, result, arguments[i]);
  }
  return result;
}

}  // namespace

bool is_built_in(const std::string& name) {
  return name == "pi" || name == "inf" || name == "nan" || is_built_in_function(name);
}

bool is_function(const std::string& name, const Scope& scope) {
  return is_built_in_function(name) || scope.functions.contains(name);
}

Expr apply_function(const std::string& name, int primes, const std::vector<Expr>& arguments,
                    const Scope& scope) {
  const auto supplied = scope.functions.find(name);
  if (primes > 3 || (primes > 0 && (supplied == scope.functions.end() || arguments.size() != 1))) {
    throw InputError("cannot differentiate " + in_quotes(name) +
                     " so; up to three primes may follow a table or potential of one argument");
  }
  if (supplied == scope.functions.end()) return apply_built_in(name, arguments);
  check_count(name, arguments.size(), supplied->second.arguments);
  if (primes == 0) return supplied->second.apply(arguments);
  const std::string placeholder = "'";  // no formula can name it
  Expr result = supplied->second.apply({variable(placeholder)});
  for (int i = 0; i < primes; ++i) result = derivative(result, placeholder);
  return substitute(result, {{placeholder, arguments[0]}});
}

void refuse_function(const std::string& name, const Scope& scope) {
  if (name == "pi" ||
      std::find(scope.names.begin(), scope.names.end(), name) != scope.names.end()) {
    throw InputError(
        fmt::format("{} is not a function; write {}*(...) to multiply", in_quotes(name), name));
  }
  std::vector<std::string> names{"sqrt", "log10"};
  for (const FunctionInfo& function : all_functions()) names.emplace_back(function.name);
  for (const auto& entry : scope.functions) names.push_back(entry.first);
  throw InputError("unknown function " + in_quotes(name) + "; " +
                   did_you_mean(name == "ln" ? "log" : name, names, "there are " + join(names)));
}

}  // namespace beadwork::formula
