// How one statistic varies over time and between groups: its correlation time, drift and mixing.
#pragma once

#include <vector>

#include "stats/jackknife.hpp"
#include "stats/series.hpp"

namespace beadwork::stats {

/// The sums of each group in `blocks` stretches of time.
std::vector<Sums> cells_of(const Table& table, int blocks);

/// Each bin's pull on a statistic, to first order. The pulls add up to zero.
class Fluctuations {
 public:
  /// Differences in the statistic below `floor` are rounding, and never significant.
  Fluctuations(const Table& table, const Statistic& statistic, double floor);

  /// The squared error that `blocks` stretches of time in each group give.
  [[nodiscard]] double variance(int blocks) const;
  /// The most stretches that are still long against the correlation time; 1 if none is.
  [[nodiscard]] int independent_blocks() const;
  /// Twice the integrated correlation time, in bins; a lower bound if the run is too short.
  [[nodiscard]] double correlation_bins() const;

  // Each of these is in standard deviations of a Gaussian.

  /// How far the bins before `split` differ from the rest.
  [[nodiscard]] double drift(int split) const;
  /// How far the groups of any one start differ from the others. Group g has start g % `starts`.
  [[nodiscard]] double memory_of_starts(int starts) const;
  /// How much more the groups differ than their own changes over time explain, if that is a lot.
  [[nodiscard]] double disagreement() const;

 private:
  [[nodiscard]] double pull(int group, int first, int end) const;

  int bins_, groups_;
  double floor_;
  std::vector<double> running_;  ///< [group][bin + 1]: sums of the pulls before each bin.
};

}  // namespace beadwork::stats
