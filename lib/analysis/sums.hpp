// All that one phase of one ensemble has measured.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/batch.hpp"
#include "stats/series.hpp"

namespace beadwork::analysis {

struct Sums {
  stats::Series groups;              ///< For errors.
  stats::Series ensemble;            ///< All groups together, with finer bins, for trajectories.
  std::vector<stats::Fixed> curves;  ///< [cell][fixed-point sums, then counts]; or empty.

  Sums() = default;
  Sums(const engine::Model& model, int walkers);

  void add(const engine::Model& model, int walkers, const engine::Order& order,
           const engine::Output& output);
  [[nodiscard]] std::int64_t sweeps() const { return groups.sweeps(); }
  /// The beads that were proposed and judged.
  [[nodiscard]] double bead_updates(const engine::Model& model) const;
};

/// The numbers in a cell of `Sums::curves`.
int curve_numbers(const engine::Model& model);
/// The place there of the count that the kernel keeps at `word`.
int count_place(const engine::Model& model, int word);

/// One run's measurements at one number of slices.
struct Sample {
  int slices = 0;
  const engine::Steps* steps = nullptr;
  const Sums* sums = nullptr;
  const Sums* warmup = nullptr;
};

/// The samples of independent runs at one number of slices.
using Level = std::vector<Sample>;

}  // namespace beadwork::analysis
