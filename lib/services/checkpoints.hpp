// When to save a run, and saving it while the device goes on.
#pragma once

#include <filesystem>
#include <future>
#include <optional>

#include "engine/profile.hpp"

namespace beadwork::services {

class Checkpoints {
 public:
  /// Without a file nothing is saved. `bytes` is about the size of the paths. `interval` is the
  /// user's; otherwise saves are as frequent as they can be at about 1% of the time.
  Checkpoints(std::optional<std::filesystem::path> file, std::optional<double> interval,
              double bytes, engine::Profile& profile);

  /// Throws SystemError if the last save has failed.
  [[nodiscard]] bool due();
  /// About how long a save takes.
  [[nodiscard]] double cost() const { return cost_; }

  /// Returns at once. The pause for it began at `paused`, in the profile's seconds.
  void save_in_background(result::Study study, double paused);
  /// Starts the next interval, on a rank that leaves saving to another.
  void skip() { last_ = profile_.seconds(); }
  void save(const result::Study& study);

 private:
  void wait();

  std::optional<std::filesystem::path> file_;
  std::optional<double> interval_;
  engine::Profile& profile_;
  double cost_, pause_ = 0, last_ = 0;
  std::future<double> saving_;
};

}  // namespace beadwork::services
