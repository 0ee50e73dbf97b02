#include "report/outcome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/format.hpp"

namespace beadwork::report {

using result::Status;

Status overall_status(const result::Study& study) {
  Status status = Status::done;
  for (const result::Point& point : study.points) {
    if (point.status == Status::interrupted) return point.status;
    if (point.status == Status::unreliable) status = point.status;
  }
  return status;
}

std::string outcome_text(const result::Point& point) {
  static const std::map<std::string, std::string> reasons{
      {"error", "reached the error asked for"},
      {"sweeps", "made the sweeps asked for"},
      {"time", "stopped at the time limit"},
      {"signal", "stopped by a signal"},
      {"fault", "stopped by a fault"},
      {"size", "too large for the device"},
      {"time step", "stopped at the smallest time step"},
      {"no resolution", "stopped without an error bar"},
      {"merge", "merged from independent runs"}};
  const auto found = reasons.find(point.stopped_by);
  const std::string reason = found == reasons.end() ? "" : found->second;
  if (point.status == Status::interrupted) {
    return fmt::format("Interrupted: {}; --resume goes on from here.",
                       reason.empty() ? "still running, or killed" : reason);
  }
  if (point.status == Status::unreliable) {
    return fmt::format("UNRELIABLE: {}{}the result cannot be trusted; see the warnings.", reason,
                       reason.empty() ? "" : ", and ");
  }
  return reason.empty() ? "Done." : fmt::format("Done: {}.", reason);
}

std::string outcome_text(const result::Study& scan) {
  std::vector<std::string> counts;
  for (const Status status : {Status::done, Status::unreliable, Status::interrupted}) {
    const auto count = std::count_if(scan.points.begin(), scan.points.end(),
                                     [&](const auto& point) { return point.status == status; });
    if (count > 0) counts.push_back(fmt::format("{} {}", count, status_name(status)));
  }
  return fmt::format("{}: {}.", counted(std::ssize(scan.points), "point"), join(counts));
}

std::string values_text(const std::vector<std::pair<std::string, double>>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [key, value] : values) {
    parts.push_back(fmt::format("{} = {:.8g}", key, value));
  }
  return join(parts);
}

const result::Observable* find_observable(const result::Point& point, const std::string& name) {
  for (const result::Observable& observable : point.observables) {
    if (observable.name == name) return &observable;
  }
  return nullptr;
}

std::vector<Quantity> quantities(const result::Study& study) {
  std::vector<Quantity> found;
  for (const result::Point& point : study.points) {
    for (const result::Observable& observable : point.observables) {
      const auto same = [&](const Quantity& known) { return known.name == observable.name; };
      if (std::none_of(found.begin(), found.end(), same)) {
        found.push_back({observable.name, observable.unit});
      }
    }
  }
  return found;
}

std::vector<std::string> varied_keys(const result::Study& study) {
  std::vector<std::string> keys;
  if (study.points.empty()) return keys;
  for (const auto& value : study.points.front().values) keys.push_back(value.first);
  return keys;
}

std::vector<std::string> all_warnings(const result::Study& study) {
  std::vector<std::string> warnings;
  std::map<std::string, std::vector<std::string>> places;
  for (const result::Point& point : study.points) {
    for (const std::string& warning : point.warnings) {
      if (!places.contains(warning)) warnings.push_back(warning);
      places[warning].push_back(values_text(point.values));
    }
  }
  if (!study.scan) return warnings;
  for (std::string& warning : warnings) {
    const std::vector<std::string>& where = places[warning];
    std::string place = join(where, "; ");
    if (where.size() > 3) {
      place = fmt::format("{} of {} points, the first {}", where.size(), study.points.size(),
                          where.front());
    }
    if (where.size() > 1 && where.size() == study.points.size()) place = "every point";
    warning = fmt::format("at {}: {}", place, warning);
  }
  return warnings;
}

}  // namespace beadwork::report
