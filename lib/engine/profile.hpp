// Where the time goes: on the device by its events, and on the host by a stopwatch.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "device/context.hpp"
#include "result/result.hpp"

namespace beadwork::engine {

/// For one thread. The host is in exactly one activity at a time, so their times add up.
class Profile {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Profile(Clock::time_point start = Clock::now()) : start_(start), switched_(start) {}

  /// The host does `name` while this lives. Waiting for a device command has that command's name.
  class Activity {
   public:
    Activity(Profile& profile, const std::string& name);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity() { profile_.switch_to(outer_); }

   private:
    Profile& profile_;
    std::string outer_;
  };

  /// Adds finished commands, and returns the span that they cover.
  device::Interval add(const std::string& name, const device::Events& events);
  /// Waits for one command, and adds it.
  void finish(const std::string& name, const device::Event& event);

  [[nodiscard]] double seconds() const;
  [[nodiscard]] std::vector<result::Timing> rows();

 private:
  struct Row {
    result::Timing timing;
    std::int64_t visits = 0;
    device::Interval span;
  };

  void switch_to(const std::string& name);

  Clock::time_point start_, switched_;
  std::string current_ = "host";
  std::map<std::string, Row> rows_;
};

}  // namespace beadwork::engine
