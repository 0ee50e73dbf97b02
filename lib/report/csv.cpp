#include "report/csv.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "report/outcome.hpp"

namespace beadwork::report {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

std::string field(const std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string::npos &&
                       std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string safe = formula ? "'" + text : text;
  // Some locales' spreadsheets split at semicolons or tabs.
  if (safe.find_first_of(",;\"\t\r\n") == std::string::npos) return safe;
  return '"' + replace_all(safe, "\"", "\"\"") + '"';
}

std::string field(double number) { return std::isfinite(number) ? fmt::format("{}", number) : ""; }

std::string field(std::int64_t number) { return std::to_string(number); }

Sheet start_sheet(const result::Study& study, const std::vector<std::string>& columns) {
  Sheet sheet{.columns = varied_keys(study)};
  sheet.columns.insert(sheet.columns.end(), columns.begin(), columns.end());
  return sheet;
}

std::vector<Cell>& add_row(Sheet& sheet, const result::Point& point,
                           const std::vector<Cell>& cells) {
  std::vector<Cell>& row = sheet.rows.emplace_back();
  for (const auto& value : point.values) row.emplace_back(value.second);
  row.insert(row.end(), cells.begin(), cells.end());
  return row;
}

Sheet scan_sheet(const result::Study& study) {
  const std::vector<Quantity> columns = quantities(study);
  Sheet sheet = start_sheet(study, {});
  for (const Quantity& column : columns) {
    sheet.columns.insert(sheet.columns.end(), {column.name, column.name + "_error"});
  }
  sheet.columns.insert(sheet.columns.end(),
                       {"slices", "walkers", "sweeps", "units", "status", "warnings"});
  for (const result::Point& point : study.points) {
    std::vector<Cell>& row = add_row(sheet, point, {});
    for (const Quantity& column : columns) {
      const result::Observable* found = find_observable(point, column.name);
      const auto estimate = found == nullptr ? result::Estimate{missing, missing} : found->estimate;
      row.insert(row.end(), {estimate.mean, estimate.error});
    }
    row.insert(row.end(), {std::int64_t{point.slices}, std::int64_t{point.walkers}, point.sweeps,
                           point.units, status_name(point.status), join(point.warnings, " | ")});
  }
  return sheet;
}

}  // namespace

Sheet summary_sheet(const result::Study& study) {
  if (study.scan) return scan_sheet(study);
  Sheet sheet = start_sheet(
      study, {"observable", "mean", "error", "time_step_error", "unit", "note", "status"});
  const result::Point& point = study.points.at(0);
  for (const result::Observable& observable : point.observables) {
    add_row(sheet, point,
            {observable.name, observable.estimate.mean, observable.estimate.error,
             observable.time_step_error.value_or(missing), observable.unit, observable.note,
             status_name(point.status)});
  }
  return sheet;
}

Sheet trajectory_sheet(const result::Study& study) {
  const std::vector<Quantity> columns = quantities(study);
  Sheet sheet = start_sheet(study, {"sweep"});
  for (const Quantity& column : columns) sheet.columns.push_back(column.name);
  for (const result::Point& point : study.points) {
    std::map<std::int64_t, std::vector<double>> by_step;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const result::Observable* observable = find_observable(point, columns[column].name);
      if (observable == nullptr) continue;
      const result::Trajectory& trajectory = observable->trajectory;
      for (std::size_t index = 0; index < trajectory.step.size(); ++index) {
        auto& values =
            by_step.try_emplace(trajectory.step[index], columns.size(), missing).first->second;
        values[column] = trajectory.value[index];
      }
    }
    for (const auto& [step, values] : by_step) {
      std::vector<Cell>& row = add_row(sheet, point, {step});
      row.insert(row.end(), values.begin(), values.end());
    }
  }
  return sheet;
}

Sheet warmup_sheet(const result::Study& study) {
  Sheet sheet = start_sheet(study, {"sweep", "energy"});
  for (const result::Point& point : study.points) {
    const result::Trajectory& warmup = point.warmup_energy;
    for (std::size_t index = 0; index < warmup.step.size(); ++index) {
      add_row(sheet, point, {warmup.step[index], warmup.value[index]});
    }
  }
  return sheet;
}

Sheet curves_sheet(const result::Study& study) {
  Sheet sheet = start_sheet(study, {"curve", "x", "y", "value", "error", "unit", "x_label",
                                    "x_unit", "y_label", "y_unit"});
  const result::Axis no_axis{.points = {missing}};
  for (const result::Point& point : study.points) {
    for (const result::Curve& curve : point.curves) {
      const result::Axis& x = curve.axes.empty() ? no_axis : curve.axes[0];
      const result::Axis& y = curve.axes.size() < 2 ? no_axis : curve.axes[1];
      for (std::size_t index = 0; index < curve.value.size(); ++index) {
        add_row(
            sheet, point,
            {curve.name, x.points.at(index / y.points.size()), y.points[index % y.points.size()],
             curve.value[index], curve.error.empty() ? missing : curve.error[index], curve.unit,
             x.label, x.unit, y.label, y.unit});
      }
    }
  }
  return sheet;
}

Sheet stages_sheet(const result::Study& study) {
  Sheet sheet = start_sheet(study, {"slices", "time_step", "sweeps", "energy", "energy_error"});
  for (const result::Point& point : study.points) {
    for (const result::Stage& stage : point.stages) {
      add_row(sheet, point,
              {std::int64_t{stage.slices}, stage.time_step, stage.sweeps, stage.energy.mean,
               stage.energy.error});
    }
  }
  return sheet;
}

Sheet blocking_sheet(const result::Study& study) {
  Sheet sheet = start_sheet(study, {"block_sweeps", "energy_error"});
  for (const result::Point& point : study.points) {
    for (const result::BlockError& block : point.blocking) {
      add_row(sheet, point, {block.sweeps, block.error});
    }
  }
  return sheet;
}

Sheet timings_sheet(const result::Timings& timings) {
  Sheet sheet{.columns = {"setting", "value", "bead_updates_per_second", "spread", "gain",
                          "working_set_bytes", "cache_bytes", "tie", "best"}};
  for (const result::SettingSweep& sweep : timings.sweeps) {
    for (const result::Candidate& candidate : sweep.candidates) {
      sheet.rows.push_back({sweep.setting, candidate.value, candidate.bead_updates_per_second,
                            candidate.spread, candidate.gain, candidate.working_set_bytes,
                            timings.cache_bytes, std::int64_t{candidate.tie ? 1 : 0},
                            std::int64_t{candidate.value == sweep.best ? 1 : 0}});
    }
  }
  return sheet;
}

std::string to_csv(const Sheet& sheet) {
  std::string text;
  const auto append_line = [&text](const std::vector<Cell>& cells) {
    for (const Cell& cell : cells) {
      if (&cell != cells.data()) text += ',';
      text += std::visit([](const auto& value) { return field(value); }, cell);
    }
    text += '\n';
  };
  append_line({sheet.columns.begin(), sheet.columns.end()});
  for (const std::vector<Cell>& row : sheet.rows) append_line(row);
  return text;
}

}  // namespace beadwork::report
