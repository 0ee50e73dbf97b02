// What the device computes, against known answers and the host.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>

#include "engine/limits.hpp"
#include "engine/source.hpp"
#include "formula/emit.hpp"
#include "formula/parse.hpp"
#include "formula/random_formula.hpp"

namespace beadwork::engine {
namespace {

device::Context default_context() {
  return device::Context(device::matching(device::list(), "")[0]);
}

/// Runs statements that fill `out[0]` to `out[count - 1]`, and returns the first lane of each.
template <class Number>
std::vector<Number> computed(int lanes, const std::string& statements, std::size_t count) {
  const device::Context context = default_context();
  const device::Queue queue = context.queue();
  const device::Kernel kernel =
      context.kernel(random_source(lanes, sizeof(Number) == 8) +
                         "kernel void compute(global real* out, scalar one) {\n" + statements + "}",
                     "compute");
  std::vector<Number> all(count * lanes), first;
  const device::Buffer out = context.allocate(all.size() * sizeof(Number));
  kernel.set_arguments(out, Number{1});
  queue.read(out, all.data(), all.size() * sizeof(Number), {queue.launch(kernel, 1, 1)}).wait();
  for (std::size_t n = 0; n < count; ++n) first.push_back(all[n * lanes]);
  return first;
}

TEST_CASE("Philox4x32-10 gives its known answer, alone and in lanes") {
  const std::array<std::uint32_t, 4> known = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  for (const int lanes : {1, 16}) CHECK(first_philox_block(default_context(), lanes) == known);
}

TEST_CASE("the polynomials are good to single precision") {
  constexpr int points = 1000;
  const auto values = computed<float>(16, R"(
    for (int n = 0; n < 1000; n++) {
      const real t = (real)(one * n / 1024);
      out[4 * n] = real_exp2((t - HALF) * 200);
      out[4 * n + 1] = positive_log(t * t + 0x1p-20f);
      out[4 * n + 2] = real_sin((t - HALF) * 300);
      out[4 * n + 3] = real_cos((t - HALF) * 300);
    }
    out[4000] = real_exp2((real)(-1e30f * one));
    out[4001] = real_exp2((real)(1e30f * one));
    out[4002] = real_exp2((real)(NAN * one));)",
                                      4 * points + 3);
  for (std::size_t n = 0; n < points; ++n) {
    const double t = static_cast<double>(n) / 1024;
    CHECK(std::abs(values[4 * n] / std::exp2((t - 0.5) * 200) - 1) < 3e-7);
    CHECK(std::abs(values[4 * n + 1] / std::log(t * t + 0x1p-20) - 1) < 3e-7);
    CHECK(std::hypot(values[4 * n + 2] - std::sin((t - 0.5) * 300),
                     values[4 * n + 3] - std::cos((t - 0.5) * 300)) < 3e-7);
  }
  CHECK(values[4000] == 0);
  CHECK(std::isinf(values[4001]));
  CHECK(std::isnan(values[4002]));
}

template <class Number>
void check_formulas(int lanes, double tolerance) {
  testing::RandomFormulas formulas(1);
  std::vector<double> expected;
  std::string statements;
  for (int n = 0; n < 60; ++n) {
    const formula::Expr value = formula::parse(formulas.next(3).text);
    const formula::Values point = {{"x", formulas.x}, {"y", formulas.y}, {"a", formulas.a}};
    std::map<std::string, std::string> inputs;
    for (const auto& [name, number] : point)
      inputs[name] = fmt::format("(real)(one * (scalar){})", number);
    for (const formula::Expr& each : {value, derivative(value, "x")}) {
      formula::RuntimeData data;
      statements += emit({{fmt::format("out[{}]", expected.size()), each}}, inputs, data);
      expected.push_back(evaluate(each, point));
    }
  }
  const std::vector<Number> found = computed<Number>(lanes, statements, expected.size());
  for (std::size_t n = 0; n < expected.size(); ++n)
    CHECK(std::abs(found[n] - expected[n]) <= tolerance * (1 + std::abs(expected[n])));
}

TEST_CASE("formulas and their derivatives agree on the device and the host") {
  // A tame formula magnifies rounding by less than a thousand.
  check_formulas<float>(16, 1e3 * 0x1p-23);
  check_formulas<float>(1, 1e3 * 0x1p-23);
  check_formulas<double>(4, 1e3 * 0x1p-52);
}

}  // namespace
}  // namespace beadwork::engine
