// How far a run has come: a bar that redraws on a terminal, and occasional lines in a log.
#pragma once

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>

#include "result/result.hpp"

namespace beadwork::report {

/// For one thread at a time. Calls are cheap, and most draw nothing.
class Progress {
 public:
  explicit Progress(std::FILE* stream = stderr);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { finish(); }

  /// `phase` is a word or two, such as `warm-up`. What is not known yet is left empty.
  void update(const std::string& phase, std::optional<double> fraction = {},
              std::optional<result::Estimate> energy = {}, std::optional<double> seconds_left = {});

  /// Takes the bar off the screen.
  void finish();

 private:
  [[nodiscard]] bool due(const std::string& phase, double now) const;

  std::FILE* stream_;
  bool terminal_;
  bool bar_drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<double> shown_at_;  ///< Seconds after the start.
  std::string shown_phase_;
};

}  // namespace beadwork::report
