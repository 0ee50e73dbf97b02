// Errors of functions of sums, from cells of data that are independent of each other.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/estimate.hpp"

namespace beadwork::stats {

using Sums = std::vector<double>;
/// A quantity such as a weighted mean, which does not change when all sums are scaled alike.
using Statistic = std::function<double(std::span<const double>)>;

/// Leaves out one cell at a time. Controls are statistics that are known to be zero, the most
/// useful first: the multiple of them that gives the least variance is subtracted from each
/// estimate.
class Jackknife {
 public:
  explicit Jackknife(const std::vector<Sums>& cells, const std::vector<Statistic>& controls = {});

  /// The error is NaN with fewer than two cells.
  [[nodiscard]] Estimate estimate(const Statistic& statistic) const;
  /// The statistic with the controls subtracted.
  [[nodiscard]] Statistic controlled(const Statistic& statistic) const;
  /// What makes an error that is itself uncertain the root mean square of the true deviation.
  [[nodiscard]] double student_factor() const;
  [[nodiscard]] int cells() const { return static_cast<int>(rest_.size()); }

 private:
  /// A combination of the controls whose replicas are orthogonal to the others', and of length 1.
  struct Direction {
    std::vector<double> weights, replicas;
  };

  /// The values with each cell left out, less their mean.
  [[nodiscard]] std::vector<double> replicas(const Statistic& statistic) const;
  /// Takes the controls out of the replicas, and returns how much of each that took.
  std::vector<double> project_out(std::vector<double>& replicas) const;

  Sums total_;
  std::vector<Sums> rest_;
  std::vector<Statistic> controls_;
  std::vector<Direction> directions_;
};

/// The Gaussian deviate that is as unlikely as Student's `t`.
double as_gaussian(double t, int degrees_of_freedom);

}  // namespace beadwork::stats
