#include "formula/parse.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "base/errors.hpp"
#include "formula/evaluate.hpp"
#include "formula/functions.hpp"
#include "formula/random_formula.hpp"

namespace beadwork::formula {
namespace {

double at(const std::string& text, double x = 3) { return evaluate(parse(text), {{"x", x}}); }

std::string refusal(const std::string& text) {
  Scope scope;
  scope.names = {"x", "omega"};
  scope.value = [](const std::string& name) {
    return name == "x" || name == "omega" ? std::optional(variable(name)) : std::nullopt;
  };
  try {
    parse(text, scope);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string repeated(const std::string& text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

TEST_CASE("operators bind as in mathematics") {
  for (const auto& row : std::map<std::string, double>{{"-x^2", -9},
                                                       {"2^3^2", 512},
                                                       {"2^-1", 0.5},
                                                       {"x**2", 9},
                                                       {"-2^-x^0", -0.5},
                                                       {"1-2-3", -4},
                                                       {"12/2/3", 2},
                                                       {"1+2*x", 7},
                                                       {"49/49", 1},
                                                       {"+x - -x", 6},
                                                       {"1 + x > 3", 1},
                                                       {"x <= 3", 1},
                                                       {"x < 3", 0},
                                                       {"x >= 4", 0},
                                                       {"x == 3", 1},
                                                       {"x != 3", 0},
                                                       {"x > 2 || x > 5 && x > 6", 1},
                                                       {"x && 0", 0},
                                                       {"x - 3 ? 1 : 2", 2},
                                                       {"x < 0 ? 1 : x < 5 ? 2 : 4", 2},
                                                       {"min(5, x, 4)", 3},
                                                       {"max(1, 2, x, 0)", 3},
                                                       {"pow(x, 2)", 9},
                                                       {"log10(1000)", 3},
                                                       {"pi", std::numbers::pi}}) {
    INFO(row.first);
    CHECK(at(row.first) == row.second);
  }
}

TEST_CASE("numbers and symbols may be typed in other ways") {
  CHECK(parse(".5 + 5. + 1E1 + 2.5D-1") == Expr(15.75));
  CHECK(parse("\u22122\u00a0×\tx² + π") == parse("-2*x^2 + pi"));
}

TEST_CASE("inf may be a whole branch of a potential") {
  CHECK(std::isinf(at("x < 5 ? inf : x")));
  CHECK(at("2*(x < 5 ? x : inf)") == 6);
  CHECK_THROWS_AS(parse("inf"), InputError);
  CHECK_THROWS_AS(parse("x < 0 ? -inf : x"), InputError);
  CHECK_THROWS_AS(parse("x < 0 ? inf*x : x"), InputError);
  CHECK_THROWS_AS(parse("1 < 2 ? inf : x"), InputError);
}

TEST_CASE("a broken formula is refused with its remedy") {
  for (const auto& [text, expected] :
       std::map<std::string, std::string>{{"", "empty"},
                                          {"2x", "write 2*x"},
                                          {"2d-3", "write 2*d"},
                                          {"2(x+1)", "no operator"},
                                          {"(x)(x)", "no operator"},
                                          {"omega(x)", "omega*(...)"},
                                          {"0,5*x", "decimal point (0.5)"},
                                          {"exp(-0,5*x)", "a point in decimal numbers"},
                                          {"omgea*x", "did you mean \"omega\"?"},
                                          {"k*x", "define it under [parameters]"},
                                          {"Exp(x)", "did you mean \"exp\"?"},
                                          {"ln(x)", "did you mean \"log\"?"},
                                          {"e^x", "exp(x)"},
                                          {"sin x", "is a function"},
                                          {"min(x)", "takes 2 arguments"},
                                          {"(x+1", "\")\" is missing"},
                                          {"x+1)", "balance"},
                                          {"x*", "nothing after \"*\""},
                                          {"x < 1 ? 2", "\":\" is missing"},
                                          {"0 < x < 1", "&&"},
                                          {"|x|", "abs(x)"},
                                          {"V = x", "right-hand side"},
                                          {"ω*x", "\"ω\""},
                                          {"1.2.3", "malformed"},
                                          {"1e999", "out of range"},
                                          {"nan", "not a finite number"},
                                          {"x < 0 ? inf : x", "not a finite number"},
                                          {"x/0", "\"x/0\" is not finite"},
                                          {"x + sqrt(-1)", "\"sqrt(-1)\" is not finite"},
                                          {"sin'(x)", "cannot differentiate"}}) {
    CHECK(doctest::String(refusal(text).c_str()) == doctest::Contains(expected.c_str()));
  }
}

TEST_CASE("length and nesting have limits") {
  const int deepest = deepest_nesting;
  CHECK(at(repeated("(", deepest) + "x" + repeated(")", deepest)) == 3);
  for (const std::string opening : {"(", "-", "x^", "sin(", "x<1?1:"}) {
    CHECK(refusal(repeated(opening, 10'000) + "x").find("nested more than 200") !=
          std::string::npos);
  }
  CHECK(refusal(repeated("x+", 50'000) + "x").find("limit is 100000") != std::string::npos);
}

TEST_CASE("the longest formula is differentiated, printed and freed without deep recursion") {
  const Expr sum = parse(repeated("x*x+1+", 16'000) + "x");
  const Expr slope = derivative(sum, "x");
  CHECK(evaluate(sum, {{"x", 2}}) == 80'002);
  CHECK(evaluate(slope, {{"x", 2}}) == 64'001);
  CHECK(to_string(sum).size() > 100'000);
}

TEST_CASE("walls become formulas that are positive inside") {
  CHECK(margins(parse("x > 0 && x <= 2")) == std::vector{parse("x"), parse("2 - x")});
  CHECK(margins(parse("1 - x^2")) == std::vector{parse("1 - x^2")});
  CHECK_FALSE(margins(parse("x < 0 || x > 1")));
}

TEST_CASE("random formulas keep their value through simplifying, and their form through printing") {
  testing::RandomFormulas random(1);
  for (int i = 0; i < 1500; ++i) {
    const testing::Sample sample = random.next();
    const Expr formula = parse(sample.text);
    const std::string printed = to_string(formula);
    INFO(sample.text, " printed as ", printed);
    CHECK(evaluate(formula, {{"x", random.x}, {"y", random.y}, {"a", random.a}}) ==
          doctest::Approx(sample.value).epsilon(1e-9));
    CHECK(parse(printed) == formula);
  }
}

}  // namespace
}  // namespace beadwork::formula
