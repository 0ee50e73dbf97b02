// Finds the best chunk size and number of queues, on a run's own flushes.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "tuner/pace.hpp"

namespace beadwork::tuner {

/// Where tuning results are kept; empty if the user has no cache folder.
std::filesystem::path cache_folder();

/// What is tuned.
struct Workload {
  std::uint64_t fingerprint = 0;  ///< Of the kernel and the load.
  int groups = 1, group_walkers = 1;
  int resident_groups = 0;  ///< That the device runs at once, if known.
};

/// Now and then a flush tries another setting, right after one with the first setting. Its sweeps
/// count like any others, so a trial costs only the time by which it is slower.
class Tuner {
 public:
  Tuner(const device::Info& device, const config::Launch& given, const Workload& workload,
        const std::filesystem::path& folder);

  /// For a flush of `groups` work-groups whose launches would take `launch_seconds` unchunked.
  engine::LaunchPlan plan(const Stride& stride, int groups, double launch_seconds);
  /// Takes the flushes in the order of their plans.
  void record(const engine::Flush& flush);

  /// The best so far.
  [[nodiscard]] engine::LaunchPlan best() const;

 private:
  struct Candidate {
    int chunk_groups = 0, queues = 1;
    std::vector<double> gains;  ///< Its rate over that of the first candidate.

    [[nodiscard]] double gain() const;
    [[nodiscard]] bool decided() const;
  };

  void load();
  void store() const;

  device::Info device_;
  bool chunk_given_;
  std::filesystem::path file_;
  std::vector<Candidate> candidates_;
  std::deque<bool> stand_ins_;  ///< For each flush under way, whether it counts as the first.
  std::optional<double> reference_rate_;
  int reference_shift_ = 0;
  bool reference_planned_ = false;
  double seconds_ = 0, lost_seconds_ = 0;
};

}  // namespace beadwork::tuner
