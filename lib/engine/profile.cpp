#include "engine/profile.hpp"

#include <algorithm>

namespace beadwork::engine {

Profile::Activity::Activity(Profile& profile, const std::string& name)
    : profile_(profile), outer_(profile.current_) {
  profile.switch_to(name);
  ++profile.rows_[name].visits;
}

void Profile::switch_to(const std::string& name) {
  const auto now = Clock::now();
  rows_[current_].timing.wall_seconds += std::chrono::duration<double>(now - switched_).count();
  switched_ = now;
  current_ = name;
}

device::Interval Profile::add(const std::string& name, const device::Events& events) {
  std::vector<device::Interval> intervals;
  for (const auto& event : events) intervals.push_back(event.interval());
  if (intervals.empty()) return {};
  std::ranges::sort(intervals, {}, &device::Interval::start);
  Row& row = rows_[name];
  for (const auto& interval : intervals) {
    if (row.timing.count++ == 0) row.span = interval;
    row.timing.seconds += interval.end - interval.start;
    row.timing.gap_seconds += std::max(0.0, interval.start - row.span.end);
    row.span.end = std::max(row.span.end, interval.end);
  }
  row.timing.span_seconds = row.span.end - row.span.start;
  return {intervals.front().start, std::ranges::max(intervals, {}, &device::Interval::end).end};
}

void Profile::finish(const std::string& name, const device::Event& event) {
  const Activity waiting(*this, name);
  event.wait();
  add(name, {event});
}

double Profile::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

std::vector<result::Timing> Profile::rows() {
  switch_to(current_);
  std::vector<result::Timing> timings;
  for (const auto& [name, row] : rows_) {
    result::Timing& timing = timings.emplace_back(row.timing);
    timing.name = name;
    if (timing.count > 0) continue;
    timing.count = std::max<std::int64_t>(row.visits, 1);
    timing.seconds = timing.wall_seconds;
  }
  std::ranges::sort(timings, std::greater{}, &result::Timing::wall_seconds);
  return timings;
}

}  // namespace beadwork::engine
