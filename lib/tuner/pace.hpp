// How many sweeps go into a launch and a flush, from how long sweeps have taken.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/batch.hpp"

namespace beadwork::tuner {

/// Long enough to hide the host, short enough to answer a signal.
inline constexpr double flush_seconds = 0.12;
/// Display watchdogs and other users of a GPU need launches to end.
inline constexpr double longest_launch_seconds = 0.08;

struct Stride {
  std::int64_t sweeps_per_launch = 1;
  int launches = 1;

  [[nodiscard]] std::int64_t sweeps() const { return sweeps_per_launch * launches; }
};

/// `sweep_seconds` is empty until a flush has been timed. The flush takes at most about `seconds`,
/// unless a launch of one block of sweeps is longer.
Stride choose_stride(const engine::Model& model, const engine::Layout& layout, int ensembles,
                     std::optional<double> sweep_seconds, double seconds, std::int64_t tick);

/// The work-groups in a chunk of this many walkers, rounded up.
int groups_in_chunk(const engine::Layout& layout, int walkers);

}  // namespace beadwork::tuner
