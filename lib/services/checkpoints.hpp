// When to save a run, and saving it while the device goes on.
#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "engine/profile.hpp"

namespace beadwork::services {

/// Times are in the profile's seconds. `bytes` is always the size that the paths have by now.
class Checkpoints {
 public:
  /// Without a file nothing is saved. `interval` is the user's; otherwise saves are as frequent as
  /// they can be at about 1% of the time.
  Checkpoints(std::optional<std::filesystem::path> file, std::optional<double> interval,
              engine::Profile& profile);

  /// Throws SystemError if the last save has failed.
  [[nodiscard]] bool due(double bytes);
  /// The time that stopping would take, with a margin.
  [[nodiscard]] double reserve(double bytes) const;

  /// Returns at once. The pause for it began at `paused`.
  void save_in_background(result::Study study, double bytes, double paused);
  /// Starts the next interval, on a rank that leaves saving to another.
  void skip(double bytes, double paused);
  /// Waits for a save in the background, and throws SystemError if that has failed.
  void wait();
  void save(const result::Study& study);

 private:
  /// About how long a save takes.
  [[nodiscard]] double cost(double bytes) const;

  std::optional<std::filesystem::path> file_;
  std::optional<double> interval_;
  engine::Profile& profile_;
  double started_ = 0;                               ///< The current interval.
  double pause_ = 0, writing_ = 0.02, written_ = 0;  ///< Of the last save; `written_` in bytes.
  std::future<double> saving_;
};

}  // namespace beadwork::services
