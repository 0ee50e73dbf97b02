#include "tuner/pace.hpp"

#include <algorithm>
#include <cmath>

namespace beadwork::tuner {

Stride choose_stride(const engine::Model& model, const engine::Layout& layout, int ensembles,
                     std::optional<double> sweep_seconds, FlushSeconds seconds, std::int64_t tick) {
  const int block = layout.block_sweeps;
  const std::optional<int> given = model.config.launch.launches_per_flush;
  if (!sweep_seconds) return {block, 1};
  double sweeps = std::min(std::min(seconds.wanted, seconds.left) / *sweep_seconds, 1e9);
  // The output holds every bin that a flush touches, and early in a phase bins are short.
  const double bin_bytes =
      8.0 * LIMBS * model.tallies.count * engine::bin_groups(layout.load.walkers) * ensembles;
  const double most_bins = std::max(2.0, std::min(16e6 * ensembles, 128e6) / bin_bytes);
  if (most_bins < 1 << BIN_BITS)
    sweeps = std::min(sweeps, most_bins * std::max(1.0, static_cast<double>(tick >> BIN_BITS)));
  const int launches = given.value_or(
      static_cast<int>(std::ceil(sweeps * *sweep_seconds / (0.8 * longest_launch_seconds))));
  const double blocks =
      std::min(sweeps / std::max(launches, 1), longest_launch_seconds / *sweep_seconds) / block;
  const std::int64_t each = block * std::max<std::int64_t>(1, std::llround(blocks));
  const double room =
      given ? std::min(std::min(longest_flush_seconds, seconds.left) / *sweep_seconds, 1e9)
            : sweeps;
  const int fitting = std::max(1, static_cast<int>(std::lround(room / static_cast<double>(each))));
  return {each, std::min(given.value_or(fitting), fitting)};
}

int groups_in_chunk(int group_walkers, int walkers) {
  return (walkers + group_walkers - 1) / group_walkers;
}

}  // namespace beadwork::tuner
