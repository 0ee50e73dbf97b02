#include "formula/table.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "formula/evaluate.hpp"

namespace beadwork::formula {
namespace {

Table sampled(double (*function)(double), const std::vector<double>& x) {
  std::vector<double> y;
  y.reserve(x.size());
  for (const double position : x) y.push_back(function(position));
  return {"v", x, y};
}

double cubic(double x) { return x * x * x - 2 * x + 1; }

TEST_CASE("a spline through uneven points reproduces a cubic, and continues along its tangents") {
  const auto table = std::make_shared<const Table>(sampled(cubic, {-1, -0.3, 0.1, 1.2, 2}));
  const Expr value = look_up(table, 2 * variable("x"));
  const Expr slope = derivative(value, "x");
  for (const double x : {-0.4, 0.0, 0.33, 0.9}) {
    CHECK(evaluate(value, {{"x", x}}) == doctest::Approx(cubic(2 * x)).epsilon(1e-12));
    CHECK(evaluate(slope, {{"x", x}}) == doctest::Approx(24 * x * x - 4).epsilon(1e-12));
    CHECK(evaluate(derivative(slope, "x"), {{"x", x}}) == doctest::Approx(48 * x).epsilon(1e-12));
  }
  CHECK((*table)(-4) == doctest::Approx(cubic(-1) - 3));
  CHECK((*table)(12) == doctest::Approx(cubic(2) + 100));
  CHECK((*table)(12, 2) == 0);
  CHECK(std::isnan((*table)(std::nan(""))));
}

TEST_CASE("evenly spaced points are their own grid") {
  const Table table = sampled([](double x) { return std::sin(x); }, {0, 0.1, 0.2, 0.3, 0.4, 0.5});
  CHECK(table.knots() == 6);
  CHECK(table(0.3) == doctest::Approx(std::sin(0.3)).epsilon(1e-14));
}

TEST_CASE("a steep potential on a logarithmic grid is followed closely") {
  const auto potential = [](double r) { return std::pow(r, -12) - std::pow(r, -6); };
  std::vector<double> x(400);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 0.5 * std::pow(1.01, i);
  const Table table = sampled(potential, x);
  CHECK(table.misfit() <= 1e-7);
  // A cubic spline is off by 5/384 h^4 f'''' at most: 4e-6 of r^-12 for steps of 1%.
  for (const double r : {0.613, 0.99, 1.1224, 2.5, 20.0}) {
    CHECK(table(r) == doctest::Approx(potential(r)).epsilon(5e-6));
  }
}

}  // namespace
}  // namespace beadwork::formula
