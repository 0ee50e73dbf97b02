// Runs one system, or a scan of many, from configs to results.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "result/result.hpp"

namespace beadwork::services {

struct Progress {
  std::string phase;
  std::optional<double> fraction, seconds_left;
  std::optional<result::Estimate> energy;
};

/// How services that go through a list of tasks say where they are.
using OnPhase = std::function<void(const std::string& phase, double fraction)>;

struct RunOptions {
  std::string device;  ///< As --device takes it.
  /// Where the result and its checkpoints go. The caller has claimed it with store::Destination.
  std::optional<std::filesystem::path> file;
  bool resume = false;  ///< Go on from `file`, which exists.
  bool profile = false;
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  /// Asked often; once it is true the run saves and returns. It does not wait for a kernel that is
  /// being compiled; see has_abandoned_compiler.
  std::function<bool()> signalled = [] { return false; };
  std::function<void(const Progress&)> on_progress;
};

/// The systems of a run or a scan.
struct Series {
  bool scan = false;
  std::vector<config::Config> configs;
  std::vector<std::vector<std::pair<std::string, double>>> values;  ///< For each, what was varied.
};

/// Under MPI every rank calls this, and the first returns the result. The result has no `state`.
/// Throws InputError and SystemError.
result::Study run(const Series& series, const RunOptions& options = {});
result::Point run(const config::Config& config, const RunOptions& options = {});

}  // namespace beadwork::services
