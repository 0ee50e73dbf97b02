// What `sweep` measured, as plain data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace beadwork::result {

/// One value of one setting, timed several times.
struct Candidate {
  std::int64_t value = 0;
  double bead_updates_per_second = 0;  ///< The median.
  double spread = 0;                   ///< The standard error of that rate.
  double gain = 0;                     ///< Relative to the reference value; 0.1 is 10% faster.
  std::int64_t working_set_bytes = 0;  ///< The paths that one NDRange touches.
  bool tie = false;                    ///< Within the noise of the best.
};

struct SettingSweep {
  std::string setting;  ///< chunk, launches_per_flush, queues, work_group, walkers, ...
  std::vector<Candidate> candidates;
  std::int64_t reference = 0;  ///< For chunks, one whole NDRange.
  std::int64_t best = 0;
};

struct Timings {
  std::string device, config;
  std::int64_t cache_bytes = 0;
  std::vector<SettingSweep> sweeps;  ///< Chunks first.
  std::int64_t group_walkers = 1;    ///< A chunk is rounded up to a multiple of this.
};

}  // namespace beadwork::result
