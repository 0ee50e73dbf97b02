// How many sweeps go into a launch and a flush, from how long sweeps have taken.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "engine/batch.hpp"

namespace beadwork::tuner {

/// Long enough to hide the host, short enough to answer a signal.
inline constexpr double flush_seconds = 0.12;
/// Display watchdogs and other users of a GPU need launches to end.
inline constexpr double longest_launch_seconds = 0.08;

/// A signal waits for two flushes, so this bounds even those of a given number of launches.
inline constexpr double longest_flush_seconds = 0.6;

struct FlushSeconds {
  double wanted = flush_seconds;
  double left = INFINITY;  ///< Until the run's time limit.
};

struct Stride {
  std::int64_t sweeps_per_launch = 1;
  int launches = 1;

  [[nodiscard]] std::int64_t sweeps() const { return sweeps_per_launch * launches; }
};

/// `sweep_seconds` is empty until a flush has been timed. No flush is shorter than one launch of
/// one block of sweeps.
Stride choose_stride(const engine::Model& model, const engine::Layout& layout, int ensembles,
                     std::optional<double> sweep_seconds, FlushSeconds seconds, std::int64_t tick);

/// The work-groups in a chunk of this many walkers, rounded up.
int groups_in_chunk(int group_walkers, int walkers);

}  // namespace beadwork::tuner
