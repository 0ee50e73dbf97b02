#include "report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/format.hpp"
#include "report/outcome.hpp"
#include "report/summary.hpp"

namespace beadwork::report {
namespace {

/// Neighbours are averaged until the line has no more points than a figure has pixels.
Series thinned(const std::string& name, const result::Trajectory& trajectory) {
  constexpr std::size_t most_points = 600;
  const std::size_t count = trajectory.step.size();
  const std::size_t group = (count + most_points - 1) / most_points;
  Series series{.name = name, .style = count > 1 ? "line" : "points"};
  for (std::size_t first = 0; first < count; first += group) {
    const std::size_t end = std::min(first + group, count);
    series.x.push_back(static_cast<double>(trajectory.step[end - 1]));
    series.y.push_back(
        std::accumulate(&trajectory.value[first], trajectory.value.data() + end, 0.0) /
        static_cast<double>(end - first));
  }
  return series;
}

Figure trajectory_figure(const result::Observable& energy, const result::Point& point,
                         bool with_warmup) {
  Figure figure{.title = with_warmup ? "Energy trajectory" : "Measured sweeps",
                .caption = "The mean over walkers.",
                .x_label = "sweep",
                .y_label = with_unit("energy", energy.unit),
                .series = {thinned("measured", energy.trajectory)},
                .level = energy.estimate,
                .marks_warmup = with_warmup};
  if (with_warmup) {
    figure.series.push_back(thinned("warm-up", point.warmup_energy));
    figure.caption += " It should have settled before the shaded warm-up ends.";
  } else {
    figure.caption += point.continuum ? " The band is the result at zero time step, with its error."
                                      : " The band is the result, with its error.";
  }
  return figure;
}

Figure blocking_figure(const result::Point& point, const std::string& unit) {
  Series series{.name = "error", .style = "joined"};
  for (const result::BlockError& block : point.blocking) {
    series.x.push_back(static_cast<double>(block.sweeps));
    series.y.push_back(block.error);
  }
  return {.title = "Error against block length",
          .caption = "The error levels off once blocks are longer than the correlation time.",
          .x_label = "sweeps in a block",
          .y_label = with_unit("error of the energy", unit),
          .series = {series},
          .log_x = true,
          .from_zero = true};
}

Figure stages_figure(const result::Point& point, const result::Observable& energy) {
  Series measured{.name = "measured", .style = "points"};
  for (const result::Stage& stage : point.stages) {
    measured.x.push_back(stage.time_step);
    measured.y.push_back(stage.energy.mean);
    measured.error.push_back(stage.energy.error);
  }
  Figure figure{.title = "Time-step extrapolation",
                .caption = "The energy at each number of slices.",
                .x_label = "time step",
                .y_label = with_unit("energy", energy.unit),
                .series = {measured}};
  if (point.continuum) {
    figure.level = energy.estimate;
    figure.series.push_back(
        {"extrapolated", "points", {0.0}, {energy.estimate.mean}, {energy.estimate.error}});
  }
  return figure;
}

}  // namespace

Figure curve_figure(const result::Curve& curve) {
  constexpr std::size_t most_marked_points = 40;
  Figure figure{.title = curve.name, .y_label = with_unit(curve.name, curve.unit)};
  if (curve.axes.empty()) return figure;
  const result::Axis& x = curve.axes.front();
  figure.x_label = with_unit(x.label, x.unit);
  if (curve.axes.size() == 1) {
    const bool few = x.points.size() <= most_marked_points;
    figure.series = {{curve.name, few ? "joined" : "line", x.points, curve.value, curve.error}};
    figure.caption = few ? "Bars show one standard error." : "Shading shows one standard error.";
  } else {
    const result::Axis& y = curve.axes[1];
    figure.series = {{figure.y_label, "map", x.points, y.points, {}, curve.value}};
    figure.y_label = with_unit(y.label, y.unit);
    figure.square = true;
  }
  if (curve.outside > 0) {
    figure.caption += fmt::format(" {:.2g}% of the samples fell outside.", 100 * curve.outside);
  }
  return figure;
}

std::vector<Figure> point_figures(const result::Point& point) {
  std::vector<Figure> figures;
  if (const result::Observable* energy = find_observable(point, "energy")) {
    if (!point.warmup_energy.step.empty())
      figures.push_back(trajectory_figure(*energy, point, true));
    if (!energy->trajectory.step.empty())
      figures.push_back(trajectory_figure(*energy, point, false));
    if (!point.blocking.empty()) figures.push_back(blocking_figure(point, energy->unit));
    if (point.stages.size() > 1) figures.push_back(stages_figure(point, *energy));
  }
  for (const result::Curve& curve : point.curves) figures.push_back(curve_figure(curve));
  const std::size_t most_beads = point.values.empty() ? 16'384 : 2'048;
  if (const auto paths = paths_figure(point.snapshots, most_beads)) figures.push_back(*paths);
  return figures;
}

Figure timings_figure(const result::SettingSweep& sweep) {
  Series series{.name = "bead updates per second", .style = "bars"};
  for (const result::Candidate& candidate : sweep.candidates) {
    series.x.push_back(static_cast<double>(candidate.value));
    series.y.push_back(candidate.bead_updates_per_second);
    series.error.push_back(candidate.spread);
  }
  return {.title = "Rate against " + sweep.setting,
          .caption = verdict(sweep),
          .x_label = sweep.setting,
          .y_label = series.name,
          .series = {series},
          .from_zero = true};
}

}  // namespace beadwork::report
