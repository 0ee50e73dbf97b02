#include "sampler/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "config/read.hpp"
#include "sampler/paths.hpp"
#include "sampler/plan.hpp"
#include "stats/blocking.hpp"

namespace beadwork::sampler {
namespace {

using analysis::Analysis;
using analysis::Level;
using engine::Model;

/// A stage that the clock cut short may know less than the one before it.
Analysis best_analysis(const Model& model, const analysis::Tail& tail, const Runs& runs,
                       std::vector<Level>& levels) {
  Analysis whole = analysis::analyse(model, tail, levels);
  if (levels.size() <= first_stages ||
      (runs.size() == 1 && runs[0]->stopped_by != "time" && !runs[0]->stopped_by.empty()))
    return whole;
  const std::vector<Level> fewer(levels.begin(), levels.end() - 1);
  Analysis part = analysis::analyse(model, tail, fewer);
  if (!part.findings.empty() ||
      (whole.findings.empty() && whole.quantities[0].error() <= part.quantities[0].error()))
    return whole;
  levels = fewer;
  return part;
}

void add_once(std::vector<std::string>& texts, const std::string& text) {
  if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
}

/// The reasons not to trust the result.
std::vector<std::string> objections(const Model& model, const Analysis& analysis,
                                    std::size_t levels) {
  std::vector<std::string> reasons;
  for (const auto& finding : analysis.findings) add_once(reasons, finding.text);
  if (!model.config.path.slices && levels < first_stages) {
    reasons.emplace_back(
        "the run ended before the time-step error was measured; give it more time, or set "
        "path.slices");
  } else if (!analysis.quantities[0].limit.converges) {
    reasons.emplace_back(
        "the energy does not converge as the time step shrinks: the paths may be collapsing, or "
        "the run "
        "ended at too few slices; check the potential at short distances, or run longer");
  }
  if (reasons.empty() && !std::isfinite(analysis.quantities[0].error())) {
    reasons.emplace_back("there are too few samples for an error bar; use more sweeps or walkers");
  }
  return reasons;
}

void add_remarks(const Model& model, const Runs& runs, result::Point& point) {
  double rejected = 0;
  for (const State* run : runs) {
    for (const Stage& stage : run->stages)
      rejected += stage.measured().ensemble.total(model.tallies.not_a_number);
  }
  if (rejected > 0) {
    point.warnings.push_back(
        fmt::format("proposals rejected because their action was not a number (NaN): {:.0f}; where "
                    "a formula is undefined or overflows, it acts as a hard wall",
                    rejected));
  }
  if (point.stopped_by == "time step") {
    point.warnings.emplace_back(
        "the time-step error shrinks too slowly to reach the error asked for; write any wall with "
        "system.walls, or smooth the potential");
  }
  for (const config::ErrorGoal& goal : model.config.run.errors) {
    const auto found =
        std::ranges::find(point.observables, goal.observable, &result::Observable::name);
    if (point.status != result::Status::done) break;
    if (found != point.observables.end() && std::isfinite(found->estimate.error)) continue;
    point.warnings.push_back(fmt::format(
        "run.error names {}, which this run could not measure{}", goal.observable,
        goal.observable.starts_with("gap_")
            ? ": a gap is not resolved if beta times the gap is below 1, or if its correlator is "
              "too noisy; lower the temperature, or use more walkers or sweeps"
            : ""));
  }
  for (const result::Curve& curve : point.curves) {
    const bool by_design = model.periodic() && curve.axes[0].label == "r";
    if (!by_design && curve.outside > 1e-4) {
      point.warnings.push_back(fmt::format("{:.2g}% of the samples of {} lie outside its range",
                                           100 * curve.outside, curve.name));
    }
  }
  point.warnings.insert(point.warnings.end(), model.config.warnings.begin(),
                        model.config.warnings.end());
}

void add_facts(const Model& model, const Runs& runs, result::Point& point) {
  const State& first = *runs[0];
  config::Source source = model.config.source;
  config::override_setting(source, fmt::format("run.seed={}", first.seed));
  config::override_setting(source, fmt::format("run.walkers={}", first.walkers));
  point.config = config::to_ini(source);
  for (const auto& attachment : source.attachments)
    point.attachments[attachment.name] = attachment.text;
  point.seed = first.seed;
  point.stopped_by = runs.size() == 1 ? first.stopped_by : "";
  point.action = action_name(model);
  point.precision = model.doubles ? "double" : "single";
  point.units = model.system().units.name;
  point.walkers = first.walkers;
  result::Performance& performance = point.performance;
  double updates = 0;
  for (const State* run : runs) {
    performance.sampling_seconds += run->sampling_seconds;
    performance.total_seconds += run->total_seconds;
    updates += run->bead_updates;
    for (const auto& device : run->devices) add_once(performance.earlier_devices, device);
  }
  performance.bead_updates_per_second = updates > 0 ? updates / performance.sampling_seconds : 0;
  if (!runs.back()->devices.empty()) performance.device = runs.back()->devices.back();
  std::erase(performance.earlier_devices, performance.device);
}

}  // namespace

std::string action_name(const Model& model) {
  return model.fourth_order ? "fourth-order" : "primitive";
}

std::vector<Level> levels_of(const Runs& runs) {
  std::map<int, Level> by_slices;
  for (const State* run : runs) {
    for (const Stage& stage : run->stages) {
      if (!stage.sampling || stage.measured().sweeps() == 0) break;
      by_slices[stage.slices].push_back(
          {stage.slices, &stage.steps, &stage.measured(), &stage.warmup});
    }
  }
  std::vector<Level> levels;
  for (auto& entry : by_slices) levels.push_back(std::move(entry.second));
  return levels;
}

result::Point summarise(const Model& model, const analysis::Tail& tail, const Runs& runs) {
  const State& first = *runs[0];
  result::Point point;
  add_facts(model, runs, point);
  for (const State* run : runs) {
    if (!run->fault.empty()) add_once(point.warnings, run->fault);
  }
  std::vector<Level> levels = point.warnings.empty() ? levels_of(runs) : std::vector<Level>();
  point.slices = first.stages.back().slices;
  if (levels.empty()) {
    for (const auto& definition : analysis::define(model, tail, point.slices, 0).observables) {
      point.observables.push_back({definition.name, definition.unit, {NAN, NAN}, {}, {}, {}});
    }
    if (point.warnings.empty())
      point.warnings.emplace_back(
          "the run ended in its warm-up, before anything was measured; give it more time, or "
          "resume it");
  } else {
    const Analysis analysis = best_analysis(model, tail, runs, levels);
    analysis::describe(model, tail, levels, analysis, point);
    point.warnings = objections(model, analysis, levels.size());
  }
  const bool running =
      runs.size() == 1 && (first.stopped_by.empty() || first.stopped_by == "signal");
  point.status = running                  ? result::Status::interrupted
                 : point.warnings.empty() ? result::Status::done
                                          : result::Status::unreliable;
  if (point.stopped_by == "setbacks") point.stopped_by = "fault";
  add_remarks(model, runs, point);

  const auto shown = std::ranges::find(first.stages, point.slices, &Stage::slices);
  const Stage& stage = shown == first.stages.end() ? first.stages.back() : *shown;
  const analysis::Sums& warmup = stage.sampling ? stage.warmup : stage.sums;
  point.warmup_sweeps = stage.sampling ? stage.before : stage.sums.sweeps();
  point.warmup_energy = analysis::trajectory_of(
      analysis::define(model, tail, stage.slices, 0).observables[0].statistic, warmup,
      -warmup.sweeps());
  point.snapshots = snapshots_of(model, stage);
  return point;
}

std::optional<Estimate> running_energy(const Model& model, const analysis::Tail& tail,
                                       const State& state) {
  const std::vector<Level> levels = levels_of({&state});
  if (levels.empty()) return {};
  const analysis::Sample& sample = levels.back()[0];
  const analysis::Definitions definitions = analysis::define(model, tail, sample.slices, 0);
  const stats::Table table = sample.sums->groups.table();
  const stats::Jackknife jackknife(
      stats::cells_of(table, std::clamp(64 / table.groups, 1, table.bins)),
      definitions.control_statistics());
  return jackknife.estimate(definitions.observables[0].statistic);
}

}  // namespace beadwork::sampler
