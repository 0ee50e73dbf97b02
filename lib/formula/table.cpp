#include "formula/table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

constexpr double tolerated_misfit = 1e-7;
constexpr std::size_t finest_grid = 65536;  // intervals; 1 MB in single precision

struct Point {
  double value, slope;
};

using Cubic = std::array<double, 4>;

/// The cubic in t from 0 to 1 that joins two points `width` apart.
Cubic hermite(Point a, Point b, double width) {
  const double rise = b.value - a.value;
  return {a.value, a.slope * width, 3 * rise - (2 * a.slope + b.slope) * width,
          (a.slope + b.slope) * width - 2 * rise};
}

double cubic_at(const double* c, double t, int order) {
  switch (order) {
    case 0:
      return c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    case 1:
      return c[1] + t * (2 * c[2] + t * 3 * c[3]);
    case 2:
      return 2 * c[2] + t * 6 * c[3];
    default:
      return 6 * c[3];
  }
}

/// The slope at the first of four points of the cubic through them, from divided differences.
double end_slope(const std::array<double, 4>& x, std::array<double, 4> y) {
  for (std::size_t level = 1; level < 4; ++level) {
    for (std::size_t i = 3; i >= level; --i) y[i] = (y[i] - y[i - 1]) / (x[i] - x[i - level]);
  }
  return y[1] + (x[0] - x[1]) * (y[2] + (x[0] - x[2]) * y[3]);
}

/// The slopes that make the second derivative continuous: a tridiagonal system.
std::vector<double> spline_slopes(const std::vector<double>& x, const std::vector<double>& y) {
  const std::size_t last = x.size() - 1;
  std::vector<double> slopes(x.size());
  std::vector<double> upper(x.size());
  slopes[0] = end_slope({x[0], x[1], x[2], x[3]}, {y[0], y[1], y[2], y[3]});
  slopes[last] = end_slope({x[last], x[last - 1], x[last - 2], x[last - 3]},
                           {y[last], y[last - 1], y[last - 2], y[last - 3]});
  for (std::size_t i = 1; i < last; ++i) {
    const double left = x[i] - x[i - 1];
    const double right = x[i + 1] - x[i];
    const double load = 3 * (right * (y[i] - y[i - 1]) / left + left * (y[i + 1] - y[i]) / right);
    const double pivot = 2 * (left + right) - right * upper[i - 1];
    upper[i] = left / pivot;
    slopes[i] = (load - right * slopes[i - 1]) / pivot;
  }
  for (std::size_t i = last - 1; i > 0; --i) slopes[i] -= upper[i] * slopes[i + 1];
  return slopes;
}

std::vector<double> pack(const std::vector<double>& x, const std::vector<double>& y,
                         const std::vector<double>& slopes, std::size_t intervals) {
  const double spacing = (x.back() - x.front()) / static_cast<double>(intervals);
  Point previous{y.front(), slopes.front()};
  const double rise = previous.slope * spacing;
  std::vector<double> packed{x.front(), 1 / spacing, 0, 0, previous.value - rise, rise, 0, 0};
  std::size_t piece = 0;
  for (std::size_t knot = 1; knot <= intervals; ++knot) {
    const double position = x.front() + spacing * static_cast<double>(knot);
    while (piece + 2 < x.size() && x[piece + 1] < position) ++piece;
    const double width = x[piece + 1] - x[piece];
    const Cubic source =
        hermite({y[piece], slopes[piece]}, {y[piece + 1], slopes[piece + 1]}, width);
    const double t = (position - x[piece]) / width;
    const Point next{cubic_at(source.data(), t, 0), cubic_at(source.data(), t, 1) / width};
    const Cubic cell = hermite(previous, next, spacing);
    packed.insert(packed.end(), cell.begin(), cell.end());
    previous = next;
  }
  packed.insert(packed.end(), {previous.value, previous.slope * spacing, 0, 0});
  return packed;
}

/// The median size of the values that are not zero.
double typical_size(std::vector<double> values) {
  std::erase(values, 0.0);
  if (values.empty()) return 1;
  for (double& value : values) value = std::abs(value);
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

Table::Table(std::string name, const std::vector<double>& x, const std::vector<double>& y)
    : name_(std::move(name)) {
  const std::vector<double> slopes = spline_slopes(x, y);
  const double typical = typical_size(y);
  // Evenly spaced points are their own grid. For others it is halved until it passes through them.
  for (std::size_t intervals = x.size() - 1;; intervals *= 2) {
    packed_ = pack(x, y, slopes, intervals);
    misfit_ = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double error = std::abs((*this)(x[i]) - y[i]) / (std::abs(y[i]) + typical);
      misfit_ = std::max(misfit_, std::isfinite(error) ? error : HUGE_VAL);
    }
    if (misfit_ <= tolerated_misfit || 2 * intervals > finest_grid) break;
  }
  for (const double number : packed_) hash_ = mix_hash(hash_, std::bit_cast<std::uint64_t>(number));
}

double Table::operator()(double x, int order) const {
  const double scale = packed_[1];
  const double u = (x - packed_[0]) * scale + 1;
  const double cell = std::fmin(std::fmax(std::floor(u), 0), static_cast<double>(knots()));
  double value = cubic_at(&packed_[4 + 4 * static_cast<std::size_t>(cell)], u - cell, order);
  for (int i = 0; i < order; ++i) value *= scale;
  return value;
}

Expr look_up(const std::shared_ptr<const Table>& table, const Expr& x, int order) {
  if (order > 3) return {};
  if (is_constant(x)) return (*table)(x.node().value, order);
  Node node;
  node.kind = Kind::table;
  node.table = table;
  node.value = order;
  node.operands = {x};
  return intern(std::move(node));
}

}  // namespace beadwork::formula
