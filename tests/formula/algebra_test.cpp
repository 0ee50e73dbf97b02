#include <doctest/doctest.h>

#include <cmath>
#include <thread>

#include "formula/evaluate.hpp"
#include "formula/functions.hpp"
#include "formula/parse.hpp"
#include "formula/random_formula.hpp"
#include "formula/smoothness.hpp"

namespace beadwork::formula {
namespace {

TEST_CASE("equal formulas are one node") {
  for (const auto& [a, b] : std::map<std::string, std::string>{{"x*y*x", "y*x^2"},
                                                               {"2*x + 3*x", "5*x"},
                                                               {"x - x", "0"},
                                                               {"(2*x)^2/4", "x*x"},
                                                               {"sqrt(x^2)", "abs(x)"},
                                                               {"abs(x)^4", "x^4"},
                                                               {"abs(exp(x))", "exp(x)"},
                                                               {"sqrt(x^2 + y^2)^2", "x^2 + y^2"},
                                                               {"x < y ? 2 : 2", "2"}}) {
    CHECK(to_string(parse(a)) == to_string(parse(b)));
    CHECK(parse(a) == parse(b));
  }
  const Expr s = variable("s", true);
  CHECK(substitute(parse("exp(-r^2) + abs(r^2)"), {{"r", sqrt(s)}}) == call(Function::exp, -s) + s);
  CHECK(variables(parse("a*x + 0*y")) == std::set<std::string>{"a", "x"});
}

TEST_CASE("simplifying loses no precision or range") {
  CHECK(to_string(parse("(x - 1000)^2")) == "(x - 1000)^2");
  CHECK(evaluate(parse("(x - 1e16) + y"), {{"x", 1e16}, {"y", 0.5}}) == 0.5);
  CHECK(to_string(parse("(x/10)^50")) == "(0.1*x)^50");
}

TEST_CASE("first and second derivatives of random formulas match finite differences") {
  testing::RandomFormulas random(2);
  int compared = 0;
  for (int i = 0; i < 1000; ++i) {
    const testing::Sample sample = random.next();
    const Expr formula = parse(sample.text);
    const Expr slope = derivative(formula, "x");
    const Evaluator all({formula, slope, derivative(slope, "x")}, {"x"},
                        {{"y", random.y}, {"a", random.a}});
    const auto at = [&](double shift, std::size_t order) {
      const double x = random.x + shift;
      return all({&x, 1})[order];
    };
    for (const std::size_t order : {1U, 2U}) {
      const auto difference = [&](double h) {
        return (at(h, order - 1) - at(-h, order - 1)) / (2 * h);
      };
      // Where two step sizes disagree, the difference itself is no reference.
      if (difference(1e-6) != doctest::Approx(difference(2e-6)).epsilon(1e-6)) continue;
      INFO(sample.text, " at x = ", random.x, ", order ", order);
      CHECK(at(0, order) == doctest::Approx(difference(1e-6)).epsilon(1e-5));
      ++compared;
    }
  }
  CHECK(compared > 1950);
}

TEST_CASE("a branch that is not taken leaves no NaN in a derivative") {
  for (const std::string text : {"x > 0 ? sqrt(x) : 0", "sqrt(max(x, 0))", "max(0, x)^1.5",
                                 "x^2*(x > 0 ? log(x) : 0)", "x > 0 ? inf : 0"}) {
    const Expr slope = derivative(parse(text), "x");
    INFO(text);
    CHECK(evaluate(slope, {{"x", -1}}) == 0);
    CHECK(evaluate(derivative(slope, "x"), {{"x", -1}}) == 0);
  }
}

TEST_CASE("min and max hide no NaN") {
  CHECK(std::isnan(evaluate(parse("max(sqrt(x), 0)"), {{"x", -1}})));
  CHECK(std::isnan(evaluate(parse("min(0, sqrt(x))"), {{"x", -1}})));
}

TEST_CASE("derivatives grow in proportion to the formula") {
  const auto size = [](int steps) {
    Expr formula = variable("x");
    for (int i = 0; i < steps; ++i) formula = call(Function::sin, formula) * formula + 1;
    return node_count(derivative(derivative(formula, "x"), "x"));
  };
  CHECK(size(400) < 11 * size(40));
}

TEST_CASE("seams are found where inputs reach them") {
  const Seams found =
      seams(parse("(x < a ? 1 : 2) + abs(x - 1) + max(x, 3) + 1/(x + 2) + abs(a)/a"), {"x"});
  CHECK(found.switches == std::vector{parse("x - a")});
  CHECK(found.kinks == std::vector{parse("x - 1"), parse("x - 3")});
  CHECK(found.poles == std::vector{parse("x + 2")});
  CHECK(seams(parse("exp(-x^2)"), {"x"}).poles.empty());
}

TEST_CASE("threads may build and free the same formulas") {
  const auto build = [](Expr& result) {
    for (int i = 0; i < 200; ++i) {
      result = Expr();
      result = derivative(parse("sin(x)*exp(-x^2)"), "x");
    }
  };
  Expr mine;
  Expr theirs;
  std::thread other(build, std::ref(theirs));
  build(mine);
  other.join();
  CHECK(mine == theirs);
}

}  // namespace
}  // namespace beadwork::formula
