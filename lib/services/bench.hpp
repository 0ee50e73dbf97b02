// Built-in workloads beside the device's own limits.
#pragma once

#include <string>
#include <vector>

#include "engine/limits.hpp"
#include "services/run.hpp"

namespace beadwork::services {

struct BenchRow {
  std::string workload;
  int walkers = 0;
  double bead_updates_per_second = 0;
  double philox_share = 0;  ///< Of the device's Philox rate, that these updates use.
  double memory_share = 0;  ///< Of its bandwidth, that the paths' ways to and from it use at least.
  double launch_share = 0;  ///< Of the time, that launching costs.
};

struct Bench {
  std::string device;
  engine::Limits limits;
  std::vector<BenchRow> rows;
};

/// Single-bead moves, with measuring, in single precision.
Bench bench(const std::string& device, const OnPhase& on_progress);

}  // namespace beadwork::services
