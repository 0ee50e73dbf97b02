#include "report/summary.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "report/format.hpp"
#include "report/outcome.hpp"

namespace beadwork::report {
namespace {

std::string warning_lines(const std::vector<std::string>& warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += "Warning: " + printable(warning) + '\n';
  return text;
}

std::string profile_text(const std::vector<result::Timing>& profile) {
  if (profile.empty()) return "";
  return "\nProfile:\n" + to_text(profile_table(profile));
}

std::string scan_summary(const result::Study& study) {
  std::string text = to_text(scan_table(study));
  if (!study.extrapolated.empty()) {
    text += "\nExtrapolated to zero time step:\n" + to_text(observables_table(study.extrapolated));
  }
  text += '\n' + outcome_text(study) + '\n' + warning_lines(all_warnings(study));
  for (const result::Point& point : study.points) {
    text += profile_text(point.performance.profile);
  }
  return text;
}

}  // namespace

Table observables_table(const std::vector<result::Observable>& observables) {
  Table table{.alignment = "lell"};
  for (const result::Observable& observable : observables) {
    std::vector<std::string> notes;
    if (observable.time_step_error.value_or(0) > 0) {
      notes.push_back(fmt::format("time-step part {:.2g}", *observable.time_step_error));
    }
    if (!observable.note.empty()) notes.push_back(observable.note);
    table.rows.push_back({observable.name, with_error(observable.estimate), observable.unit,
                          notes.empty() ? "" : "(" + join(notes, "; ") + ")"});
  }
  return table;
}

Table scan_table(const result::Study& study) {
  const std::vector<std::string> keys = varied_keys(study);
  const std::vector<Quantity> columns = quantities(study);
  Table table{.alignment = std::string(keys.size(), 'r') + std::string(columns.size(), 'e') + "rl",
              .header = keys};
  for (const Quantity& column : columns)
    table.header.push_back(with_unit(column.name, column.unit));
  table.header.insert(table.header.end(), {"sweeps", "status"});
  for (const result::Point& point : study.points) {
    std::vector<std::string>& row = table.rows.emplace_back();
    for (const auto& value : point.values) row.push_back(fmt::format("{:.8g}", value.second));
    row.resize(keys.size());
    for (const Quantity& column : columns) {
      const result::Observable* observable = find_observable(point, column.name);
      row.push_back(observable == nullptr ? "" : with_error(observable->estimate));
    }
    row.push_back(count_text(point.sweeps));
    row.push_back(status_name(point.status) + (point.stopped_by == "time" ? " (time limit)" : ""));
  }
  return table;
}

Table profile_table(const std::vector<result::Timing>& profile) {
  Table table{
      .alignment = "lrrrrrr",
      .header = {"part", "count", "summed (s)", "span (s)", "gaps (s)", "wall (s)", "share"}};
  double total = 0;
  for (const result::Timing& row : profile) total += row.wall_seconds;
  const auto fixed = [](double seconds) { return fmt::format("{:.4f}", seconds); };
  const auto share = [total](double seconds) {
    return total > 0 ? fmt::format("{:.1f}%", 100 * seconds / total) : "";
  };
  for (const result::Timing& row : profile) {
    const bool on_device = row.span_seconds > 0;
    table.rows.push_back({row.name, row.count > 0 ? count_text(row.count) : "", fixed(row.seconds),
                          on_device ? fixed(row.span_seconds) : "",
                          on_device ? fixed(row.gap_seconds) : "", fixed(row.wall_seconds),
                          share(row.wall_seconds)});
  }
  table.rows.push_back({"total", "", "", "", "", fixed(total), share(total)});
  return table;
}

std::vector<std::string> run_facts(const result::Point& point) {
  std::string ensemble =
      fmt::format("{}, {} after {} of warm-up, seed {}", counted(point.walkers, "walker"),
                  counted(point.sweeps, "sweep"), count_text(point.warmup_sweeps), point.seed);
  if (point.ranks > 1) ensemble += ", " + counted(point.ranks, "rank");

  std::vector<std::string> path{counted(point.slices, "slice")};
  if (point.continuum) path = {"Extrapolated to zero time step from up to " + path.front()};
  if (!point.action.empty()) path.push_back(point.action + " action");
  if (!point.precision.empty()) path.push_back(point.precision + " precision");
  if (!point.units.empty()) path.push_back(point.units + " units");

  const result::Performance& performance = point.performance;
  std::string speed = seconds_text(performance.total_seconds);
  if (performance.bead_updates_per_second > 0) {
    speed += fmt::format(", {} bead updates/s", rate_text(performance.bead_updates_per_second));
  }
  if (!performance.device.empty()) speed += " on " + performance.device;
  if (!performance.earlier_devices.empty()) {
    speed += ", and earlier on " + join(performance.earlier_devices);
  }
  return {ensemble, join(path), speed};
}

std::string summary(const result::Point& point) {
  std::string text = to_text(observables_table(point.observables));
  text += (text.empty() ? "" : "\n") + outcome_text(point) + '\n' + warning_lines(point.warnings);
  for (const std::string& fact : run_facts(point)) text += printable(fact) + '\n';
  return text + profile_text(point.performance.profile);
}

std::string summary(const result::Study& study) {
  return study.scan ? scan_summary(study) : summary(study.points.at(0));
}

}  // namespace beadwork::report
