// Tabulated functions: a cubic spline through the points, continued by its tangents at both ends.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

/// The spline on an even grid, so that a lookup needs no search. Host and device read the same
/// numbers, whose layout is in emit.hpp.
class Table {
 public:
  static constexpr std::size_t fewest_points = 4;

  /// `x` rises strictly, and both have the same size of at least `fewest_points`.
  Table(std::string name, const std::vector<double>& x, const std::vector<double>& y);

  /// The spline's derivative of the given order, from 0 to 3.
  [[nodiscard]] double operator()(double x, int order = 0) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<double>& packed() const { return packed_; }
  [[nodiscard]] std::size_t knots() const { return packed_.size() / 4 - 2; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  /// The largest error at one of the points, relative to its value plus the median value's size.
  /// It exceeds 1e-7 only where points are too unevenly spaced for the finest grid.
  [[nodiscard]] double misfit() const { return misfit_; }

  friend bool operator==(const Table& a, const Table& b) {
    return a.name_ == b.name_ && a.packed_ == b.packed_;
  }

 private:
  std::string name_;
  std::vector<double> packed_;
  std::uint64_t hash_ = 0;
  double misfit_ = 0;
};

/// The table's derivative of the given order at `x`.
Expr look_up(const std::shared_ptr<const Table>& table, const Expr& x, int order = 0);

}  // namespace beadwork::formula
