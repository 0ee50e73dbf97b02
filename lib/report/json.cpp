#include "report/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/outcome.hpp"

namespace beadwork::report {
namespace {

Json observables_json(const std::vector<result::Observable>& observables) {
  Json all = Json::object();
  for (const result::Observable& observable : observables) {
    Json& entry = all[observable.name];
    entry["mean"] = observable.estimate.mean;
    entry["error"] = observable.estimate.error;
    if (observable.time_step_error) entry["time_step_error"] = *observable.time_step_error;
    entry["unit"] = observable.unit;
    if (!observable.note.empty()) entry["note"] = observable.note;
  }
  return all;
}

Json curves_json(const std::vector<result::Curve>& curves) {
  Json all = Json::object();
  for (const result::Curve& curve : curves) {
    Json axes = Json::array();
    for (const result::Axis& axis : curve.axes) {
      axes.push_back({{"label", axis.label}, {"unit", axis.unit}, {"points", axis.points}});
    }
    all[curve.name] = {{"unit", curve.unit},
                       {"axes", axes},
                       {"value", curve.value},
                       {"error", curve.error},
                       {"outside", curve.outside}};
  }
  return all;
}

Json performance_json(const result::Performance& performance) {
  Json entry{{"device", performance.device},
             {"bead_updates_per_second", performance.bead_updates_per_second},
             {"sampling_seconds", performance.sampling_seconds},
             {"total_seconds", performance.total_seconds},
             {"chunk", performance.chunk},
             {"launches_per_flush", performance.launches_per_flush},
             {"queues", performance.queues},
             {"earlier_devices", performance.earlier_devices}};
  for (const result::Timing& row : performance.profile) {
    entry["profile"].push_back({{"name", row.name},
                                {"count", row.count},
                                {"seconds", row.seconds},
                                {"span_seconds", row.span_seconds},
                                {"gap_seconds", row.gap_seconds},
                                {"wall_seconds", row.wall_seconds}});
  }
  return entry;
}

Json candidates_json(const result::SettingSweep& sweep) {
  Json all = Json::array();
  for (const result::Candidate& candidate : sweep.candidates) {
    all.push_back({{sweep.setting, candidate.value},
                   {"bead_updates_per_second", candidate.bead_updates_per_second},
                   {"spread", candidate.spread},
                   {"gain", candidate.gain},
                   {"working_set_bytes", candidate.working_set_bytes},
                   {"tie", candidate.tie}});
  }
  return all;
}

/// Whole values are written as such, so that a scan over slices gives 64 and not 64.0.
Json varied_value(double value) {
  constexpr double exact_integers = 9e15;
  if (std::abs(value) < exact_integers && value == std::round(value)) return std::llround(value);
  return value;
}

/// As `dump` with an indent, but a list of numbers stays on one line.
void append_indented(std::string& text, const Json& value, std::size_t indent) {
  const auto is_number = [](const Json& item) { return item.is_number(); };
  if (value.is_primitive() || value.empty() ||
      (value.is_array() && std::all_of(value.begin(), value.end(), is_number))) {
    text += json_line(value);
    return;
  }
  text += value.is_array() ? '[' : '{';
  for (auto item = value.begin(); item != value.end(); ++item) {
    text.append(item == value.begin() ? "\n" : ",\n").append(indent + 2, ' ');
    if (value.is_object()) text += json_line(item.key()) + ": ";
    append_indented(text, *item, indent + 2);
  }
  text.append("\n").append(indent, ' ') += value.is_array() ? ']' : '}';
}

}  // namespace

Json document(const result::Point& point) {
  Json entry;
  for (const auto& [key, value] : point.values) entry["values"][key] = varied_value(value);
  entry["status"] = status_name(point.status);
  entry["stopped_by"] = point.stopped_by;
  entry["warnings"] = point.warnings;
  entry["seed"] = point.seed;
  entry["slices"] = point.slices;
  entry["walkers"] = point.walkers;
  entry["sweeps"] = point.sweeps;
  entry["warmup_sweeps"] = point.warmup_sweeps;
  entry["ranks"] = point.ranks;
  entry["continuum"] = point.continuum;
  entry["action"] = point.action;
  entry["precision"] = point.precision;
  entry["units"] = point.units;
  entry["observables"] = observables_json(point.observables);
  entry["curves"] = curves_json(point.curves);
  entry["stages"] = Json::array();
  for (const result::Stage& stage : point.stages) {
    const Json energy{{"mean", stage.energy.mean}, {"error", stage.energy.error}};
    entry["stages"].push_back({{"slices", stage.slices},
                               {"time_step", stage.time_step},
                               {"sweeps", stage.sweeps},
                               {"energy", energy}});
  }
  entry["blocking"] = {{"sweeps", Json::array()}, {"error", Json::array()}};
  for (const result::BlockError& block : point.blocking) {
    entry["blocking"]["sweeps"].push_back(block.sweeps);
    entry["blocking"]["error"].push_back(block.error);
  }
  entry["performance"] = performance_json(point.performance);
  entry["config"] = point.config;
  return entry;
}

Json document(const result::Study& study) {
  if (!study.scan) return document(study.points.at(0));
  Json scan{{"status", status_name(overall_status(study))}, {"points", Json::array()}};
  for (const result::Point& point : study.points) scan["points"].push_back(document(point));
  if (!study.extrapolated.empty()) scan["extrapolated"] = observables_json(study.extrapolated);
  return scan;
}

Json document(const result::Timings& timings) {
  Json all{{"chunks", Json::array()},
           {"best", nullptr},
           {"device", timings.device},
           {"cache_bytes", timings.cache_bytes},
           {"group_walkers", timings.group_walkers},
           {"settings", Json::object()}};
  for (const result::SettingSweep& sweep : timings.sweeps) {
    if (sweep.setting == "chunk") {
      all["chunks"] = candidates_json(sweep);
      all["best"] = sweep.best;
    }
    all["settings"][sweep.setting] = {{"candidates", candidates_json(sweep)},
                                      {"reference", sweep.reference},
                                      {"best", sweep.best}};
  }
  all["config"] = timings.config;
  return all;
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_text(const Json& value) {
  std::string text;
  append_indented(text, value, 0);
  return text + '\n';
}

}  // namespace beadwork::report
