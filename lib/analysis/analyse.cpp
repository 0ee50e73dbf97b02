#include "analysis/analyse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/curves.hpp"
#include "analysis/doubts.hpp"
#include "stats/blocking.hpp"

namespace beadwork::analysis {
namespace {

using engine::Model;

stats::Convergence convergence_of(const Model& model, const std::string& name) {
  // An area needs all beads, and the odd ones are right only to second order.
  const bool fourth = model.fourth_order && !(model.area && name == "superfluid_fraction");
  const double best = fourth ? 16 : 4;
  if (model.landscape.smoothness == landscape::Smoothness::broken) return {best, 1.5, false};
  if (model.landscape.smoothness == landscape::Smoothness::kinked || model.bounded())
    return {best, 2, false};
  return {best, fourth ? 4 : 2.5, true};
}

void add_value(Analysis& analysis, std::size_t number, const Definition& definition,
               Estimate value) {
  if (number == analysis.quantities.size())
    analysis.quantities.push_back({definition.name, definition.unit, {}, {}, {}});
  analysis.quantities[number].levels.push_back(value);
}

/// `judged`: whether the result rests on this level, or only takes the order of convergence from
/// it.
void add_level(const Model& model, const Tail& tail, const Level& level, bool judged,
               Analysis& analysis) {
  const double reference = level[0].steps->reference;
  const Definitions definitions = define(model, tail, level[0].slices, reference);
  std::vector<stats::Sums> cells;
  std::vector<Finding> findings;
  double correlation = 0;
  for (const Sample& sample : level) {
    const Health health =
        examine(model, define(model, tail, sample.slices, sample.steps->reference), sample);
    findings.insert(findings.end(), health.findings.begin(), health.findings.end());
    correlation = std::max(correlation, health.correlation_sweeps);
    for (stats::Sums& cell : stats::cells_of(sample.sums->groups.table(), health.blocks)) {
      change_reference(model, sample.steps->reference, reference, cell);
      cells.push_back(std::move(cell));
    }
  }
  const stats::Jackknife jackknife(cells, definitions.control_statistics());
  std::size_t number = 0;
  for (const Definition& definition : definitions.observables) {
    Estimate value = jackknife.estimate(definition.statistic);
    const double floor = definition.floor > 0
                             ? definition.floor
                             : (model.doubles ? 1e-13 : 1e-7) * std::abs(value.mean);
    value.error = std::hypot(value.error * jackknife.student_factor(), floor);
    add_value(analysis, number++, definition, value);
  }
  for (std::size_t n = 0; const Estimate& gap : gaps_of(model, level)) {
    add_value(
        analysis, number++,
        {"gap_" + model.config.measure.correlators[n++].name, model.system().units.energy, {}},
        gap);
  }
  add_doubts(model, level, correlation, analysis.quantities, findings);
  analysis.correlation_sweeps.push_back(correlation);
  for (const Finding& finding : findings) {
    if (!judged && finding.trouble != Trouble::lasting) continue;
    analysis.findings.push_back(finding);
    analysis.finding_levels.push_back(analysis.correlation_sweeps.size() - 1);
  }
}

void take_limit(const Model& model, Quantity& quantity) {
  const auto known = [](const Estimate& value) {
    return std::isfinite(value.mean) && std::isfinite(value.error);
  };
  const auto first =
      std::find_if_not(quantity.levels.rbegin(), quantity.levels.rend(), known).base();
  const std::vector<Estimate> usable(first, quantity.levels.end());
  const Estimate finest = quantity.levels.back();
  quantity.limit =
      usable.size() > 1
          ? stats::extrapolate(usable, convergence_of(model, quantity.name))
          : stats::Limit{finest.mean, quantity.levels.size() == 1 ? finest.error : NAN};
  if (quantity.name.starts_with("gap_") && !std::isfinite(quantity.error())) {
    quantity.limit.mean = NAN;
    quantity.note = "not resolved";
  }
}

/// Extrapolates each point of a curve as the energy was.
void extrapolate_curve(result::Curve& fine, const result::Curve& coarse,
                       const stats::Limit& energy) {
  for (std::size_t n = 0; n < fine.value.size(); ++n) {
    const double change = fine.value[n] - coarse.value[n];
    fine.value[n] += energy.lever * change;
    fine.error[n] = std::hypot((1 + energy.lever) * fine.error[n], energy.lever * coarse.error[n],
                               std::max(energy.share, energy.lever / 2) * change);
  }
}

std::vector<result::Curve> limit_curves(const Model& model, const std::vector<Level>& levels,
                                        const stats::Limit& energy) {
  if (model.curves.words == 0) return {};
  const Level& fine = levels.back();
  const Level& coarse = levels[levels.size() - (levels.size() > 1 ? 2 : 1)];
  Level all = fine;
  all.insert(all.end(), coarse.begin(), coarse.end());
  std::vector<result::Curve> curves = curves_of(model, fine, all, coarse[0].slices);
  if (levels.size() == 1) return curves;
  const std::vector<result::Curve> others = curves_of(model, coarse, all, coarse[0].slices);
  for (std::size_t n = 0; n < curves.size(); ++n) extrapolate_curve(curves[n], others[n], energy);
  return curves;
}

std::int64_t sweeps_of(const Level& level) {
  std::int64_t sweeps = 0;
  for (const Sample& sample : level) sweeps += sample.sums->sweeps();
  return sweeps;
}

/// Gives each observable that the tallies define the runs' trajectories, one after another.
void add_trajectories(const Model& model, const Tail& tail, const Level& level,
                      std::vector<result::Observable>& observables) {
  std::int64_t offset = 0;
  for (const Sample& sample : level) {
    const Definitions definitions = define(model, tail, sample.slices, sample.steps->reference);
    const stats::Table table = sample.sums->groups.table();
    const stats::Jackknife jackknife(
        stats::cells_of(table, std::clamp(256 / table.groups, 1, table.bins)),
        definitions.control_statistics());
    for (std::size_t n = 0; n < definitions.observables.size(); ++n) {
      const auto part = trajectory_of(jackknife.controlled(definitions.observables[n].statistic),
                                      *sample.sums, offset);
      result::Trajectory& whole = observables[n].trajectory;
      whole.step.insert(whole.step.end(), part.step.begin(), part.step.end());
      whole.value.insert(whole.value.end(), part.value.begin(), part.value.end());
    }
    offset += sample.sums->sweeps();
  }
}

}  // namespace

double Quantity::error() const { return std::hypot(limit.statistical, limit.systematic); }

const Quantity* Analysis::find(const std::string& name) const {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  return found == quantities.end() ? nullptr : &*found;
}

Analysis analyse(const Model& model, const Tail& tail, const std::vector<Level>& levels) {
  Analysis analysis;
  for (std::size_t n = 0; n < levels.size(); ++n)
    add_level(model, tail, levels[n], n + 2 >= levels.size(), analysis);
  for (Quantity& quantity : analysis.quantities) take_limit(model, quantity);
  return analysis;
}

result::Trajectory trajectory_of(const stats::Statistic& statistic, const Sums& sums,
                                 std::int64_t offset) {
  const stats::Table table = sums.ensemble.table();
  result::Trajectory trajectory;
  for (int bin = 0; (bin + 1) * table.bin_sweeps <= sums.sweeps(); ++bin) {
    trajectory.step.push_back(offset + (bin + 1) * table.bin_sweeps);
    trajectory.value.push_back(statistic(table.at(bin, 0)));
  }
  return trajectory;
}

void describe(const Model& model, const Tail& tail, const std::vector<Level>& levels,
              const Analysis& analysis, result::Point& point) {
  const Level& finest = levels.back();
  point.slices = finest[0].slices;
  point.sweeps = sweeps_of(finest);
  point.continuum = levels.size() > 1;
  for (const Quantity& quantity : analysis.quantities) {
    result::Observable observable{
        quantity.name, quantity.unit, {quantity.limit.mean, quantity.error()}, {}, {},
        quantity.note};
    if (point.continuum) observable.time_step_error = quantity.limit.systematic;
    point.observables.push_back(std::move(observable));
  }
  add_trajectories(model, tail, finest, point.observables);
  const Quantity& energy = analysis.quantities[0];
  point.curves = limit_curves(model, levels, energy.limit);
  for (std::size_t n = 0; n < levels.size(); ++n) {
    const int slices = levels[n][0].slices;
    point.stages.push_back(
        {slices, model.system().beta / slices, sweeps_of(levels[n]), energy.levels[n]});
  }
  point.blocking = blocking_curve(define(model, tail, point.slices, finest[0].steps->reference),
                                  *finest[0].sums);
}

}  // namespace beadwork::analysis
