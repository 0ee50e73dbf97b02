// From the sums at one or several time steps to observables with errors, and reasons for doubt.
#pragma once

#include <string>
#include <vector>

#include "analysis/health.hpp"
#include "stats/extrapolate.hpp"

namespace beadwork::analysis {

struct Quantity {
  std::string name, unit;
  std::vector<Estimate> levels;  ///< At each time step.
  stats::Limit limit;            ///< With one level, that level.
  std::string note;

  [[nodiscard]] double error() const;
};

struct Analysis {
  std::vector<Quantity> quantities;  ///< The energy first.
  std::vector<Finding> findings;     ///< Any of these makes the result unreliable.
  std::vector<std::size_t> finding_levels;
  std::vector<double> correlation_sweeps;  ///< At each level.

  /// Null if there is none of that name.
  [[nodiscard]] const Quantity* find(const std::string& name) const;
};

/// `levels` have twice the slices of the one before, and measured sweeps in every sample. With more
/// than one, the quantities are extrapolated to zero time step.
Analysis analyse(const engine::Model& model, const Tail& tail, const std::vector<Level>& levels);

/// Fills in the observables, trajectories, curves, stages and blocking of a result.
void describe(const engine::Model& model, const Tail& tail, const std::vector<Level>& levels,
              const Analysis& analysis, result::Point& point);

/// The ensemble's mean of a statistic in each whole bin. Steps count from `offset` + 1.
result::Trajectory trajectory_of(const stats::Statistic& statistic, const Sums& sums,
                                 std::int64_t offset = 0);

}  // namespace beadwork::analysis
