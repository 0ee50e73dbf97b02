#include "formula/emit.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

#include "base/text.hpp"
#include "formula/evaluate.hpp"
#include "formula/parse.hpp"
#include "formula/random_formula.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

/// `table_value` as emit.hpp describes it, from the text of its arguments.
double table_value(const std::string& arguments, const RuntimeData& data, const Values& values) {
  std::istringstream words(replace_all(replace_all(arguments, ",", ""), ")", ""));
  std::size_t first = 0;
  double knots = 0;
  std::size_t order = 0;
  std::string x;
  words >> first >> knots >> order >> x;
  const double scale = data.tables.at(first + 1);
  const double u = (values.at(x) - data.tables.at(first)) * scale + 1;
  const double cell = std::fmin(std::fmax(std::floor(u), 0), knots);
  const double t = u - cell;
  const double* c = &data.tables.at(first + 4 + 4 * static_cast<std::size_t>(cell));
  const std::array orders{c[0] + t * (c[1] + t * (c[2] + t * c[3])),
                          c[1] + t * (2 * c[2] + t * 3 * c[3]), 2 * c[2] + t * 6 * c[3], 6 * c[3]};
  return orders.at(order) * std::pow(scale, order);
}

/// Runs emitted code a statement at a time, and returns `values` with all that it assigns.
Values run(std::string code, const RuntimeData& data, Values values) {
  for (std::size_t k = 0; k < data.constants.size(); ++k) {
    const std::string name = "c" + std::to_string(k);
    values[name] = evaluate(data.constants[k], values);
    code = replace_all(code, "(real)(constants[" + std::to_string(k) + "])", name);
  }
  values["INFINITY"] = HUGE_VAL;
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{{"const real ", ""},
                                                        {"(real)", ""},
                                                        {"NUMBER", ""},
                                                        {"real_rsqrt", "1/sqrt"},
                                                        {"real_recip", "1/"},
                                                        {"real_fabs", "abs"},
                                                        {"real_fm", "m"},
                                                        {"real_", ""},
                                                        {";", ""}}) {
    code = replace_all(code, from, to);
  }
  std::istringstream lines(code);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos) continue;
    const std::string right = line.substr(equals + 3);
    constexpr std::string_view lookup = "table_value(tables,";
    values[std::string(trim(line.substr(0, equals)))] =
        right.starts_with(lookup) ? table_value(right.substr(lookup.size()), data, values)
                                  : evaluate(parse(right), values);
  }
  return values;
}

/// Code for a pair potential and its first two derivatives by s = r^2.
std::string pair_code(const std::string& text, RuntimeData& data) {
  const Expr value = substitute(parse(text), {{"r", sqrt(variable("s", true))}});
  const Expr slope = derivative(value, "s");
  return emit({{"v", value}, {"d", slope}, {"dd", derivative(slope, "s")}}, {{"s", "s"}}, data);
}

std::string pair_code(const std::string& text) {
  RuntimeData data;
  return pair_code(text, data);
}

std::size_t count(const std::string& code, const std::string& word) {
  return (code.size() - replace_all(code, word, "").size()) / word.size();
}

TEST_CASE("emitted code computes what the host does, for random formulas and their slopes") {
  testing::RandomFormulas random(3);
  for (int i = 0; i < 400; ++i) {
    const testing::Sample sample = random.next();
    const Expr formula = parse(sample.text);
    const Expr slope = derivative(formula, "x");
    RuntimeData data;
    const std::string code = emit({{"v", formula}, {"d", slope}}, {{"x", "x"}, {"y", "y"}}, data);
    const Values point{{"x", random.x}, {"y", random.y}, {"a", random.a}};
    const Values result = run(code, data, point);
    INFO(sample.text, "\n", code);
    CHECK(result.at("v") == doctest::Approx(sample.value).epsilon(1e-9));
    CHECK(result.at("d") == doctest::Approx(evaluate(slope, point)).epsilon(1e-7));
  }
}

TEST_CASE("a Gaussian costs one multiplication and one exp2, whatever its parameters") {
  RuntimeData data;
  CHECK(pair_code("g*exp(-(r/w)^2)", data) == R"({
  const real f_0 = s;
  const real f_1 = -(real)(constants[0]) * f_0;
  const real f_2 = real_exp2(f_1);
  v = (real)(constants[1]) * f_2;
  d = -(real)(constants[2]) * f_2;
  dd = (real)(constants[3]) * f_2;
}
)");
  CHECK(data.constants.at(3) == parse("g/w^4"));
}

TEST_CASE("powers of one base share one root or reciprocal") {
  for (const auto& [text, function] :
       std::map<std::string, std::string>{{"1/r", "real_rsqrt"},
                                          {"r^-12 - r^-6", "real_recip"},
                                          {"r^3 + 1/r^2 + 1/r", "real_rsqrt"},
                                          {"1/sqrt(r^2 + a)", "real_rsqrt"}}) {
    const std::string code = pair_code(text);
    INFO(code);
    CHECK(count(code, "real_") == 1);
    CHECK(count(code, function) == 1);
    CHECK(count(code, "/") == 0);
  }
  CHECK(count(pair_code("0.5*r^2 + r^4/k"), "real_") == 0);
}

TEST_CASE("every integer and half-integer power is right, alone and beside the others") {
  for (const bool nonnegative : {false, true}) {
    const Expr x = variable("x", nonnegative);
    std::vector<Assignment> all;
    for (int twice = -27; twice <= 27; ++twice) {
      all.push_back({"p" + std::to_string(all.size()), pow(x, twice / 2.0)});
    }
    RuntimeData data;
    const Values together = run(emit(all, {{"x", "x"}}, data), data, {{"x", 1.3}});
    for (const Assignment& one : all) {
      const auto expected = doctest::Approx(evaluate(one.value, {{"x", 1.3}})).epsilon(1e-13);
      CHECK(together.at(one.target) == expected);
      CHECK(run(emit({one}, {{"x", "x"}}, data), data, {{"x", 1.3}}).at(one.target) == expected);
    }
  }
}

TEST_CASE("a root made from rsqrt is still zero at zero") {
  RuntimeData data;
  CHECK(run(pair_code("exp(-r)", data), data, {{"s", 0}}).at("v") == 1);
}

TEST_CASE("sums hold their multiplications, and offsets stay exact") {
  RuntimeData data;
  const auto code = [&](const std::string& text) {
    return emit({{"v", parse(text)}}, {{"x", "x"}, {"y", "y"}}, data);
  };
  CHECK(count(code("x^2 - y^2"), "f_0 * f_0 - f_1 * f_1") == 1);
  CHECK(count(code("exp(x - 1000)"), "f_0 - NUMBER(1000.0)") == 1);
  CHECK(count(code("exp(2 - 3*x)"), "*") == 1);
  CHECK(count(code("x < 0 ? inf : 1e-30"),
              "(f_0 < NUMBER(0.0)) ? (real)(INFINITY) : NUMBER(1e-30)") == 1);
}

TEST_CASE("the text does not depend on what was built before") {
  const std::string text = "a*sin(r)*cos(r)*exp(-r)*erf(r)/r";
  const std::string first = pair_code(text);
  const std::vector earlier{parse("erf(r)"), parse("exp(-r)*cos(r)"), parse("sin(r)*a")};
  CHECK(pair_code(text) == first);
}

TEST_CASE("tables are packed once, in the documented layout") {
  const std::vector<double> x{0, 1, 2.5, 3, 4};
  const auto first = std::make_shared<const Table>("u", x, std::vector<double>{1, 0, 2, 5, 3});
  const auto second = std::make_shared<const Table>("w", x, std::vector<double>{4, 3, 3, 1, 0});
  const Expr value = look_up(first, variable("x")) * look_up(second, variable("x"));
  const Expr curvature = derivative(derivative(value, "x"), "x");
  RuntimeData data;
  std::string code = emit({{"v", value}}, {{"x", "x"}}, data);
  code += emit({{"dd", curvature}}, {{"x", "x"}}, data);
  CHECK(data.tables.size() == first->packed().size() + second->packed().size());
  for (const double position : {-3.0, 0.4, 2.7, 4.0, 9.0}) {
    const Values result = run(code, data, {{"x", position}});
    CHECK(result.at("v") == doctest::Approx(evaluate(value, {{"x", position}})));
    CHECK(result.at("dd") == doctest::Approx(evaluate(curvature, {{"x", position}})));
  }
}

}  // namespace
}  // namespace beadwork::formula
