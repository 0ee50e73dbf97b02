// Times launch settings and problem sizes against each other.
#pragma once

#include <string>
#include <vector>

#include "config/config.hpp"
#include "result/timings.hpp"
#include "services/run.hpp"

namespace beadwork::services {

struct SweptSetting {
  std::string name;
  std::vector<int> values;  ///< Empty for a sensible range.
};

/// The names of the settings that can be swept, `chunk` first.
const std::vector<std::string>& sweepable_settings();

/// Candidates are warmed up, and then timed `repeats` times in turn.
result::Timings sweep(const config::Config& config, const std::string& device,
                      const std::vector<SweptSetting>& settings, int repeats,
                      const OnPhase& on_progress);

}  // namespace beadwork::services
