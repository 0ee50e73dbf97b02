#include "sampler/simulation.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "sampler/adapt.hpp"
#include "sampler/plan.hpp"
#include "sampler/summary.hpp"

namespace beadwork::sampler {
namespace {

using analysis::Trouble;

constexpr std::int64_t shortest_warmup = 48;
/// A run that keeps failing its checks gives up after this many doublings, unless it has a limit.
constexpr int most_setbacks = 6;

/// 2, 4, 6, 8, 12, 16, 24, ...
std::int64_t next_round(std::int64_t tick) {
  return tick +
         std::max<std::int64_t>(
             2, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(tick)) / 2));
}

/// Single beads need about slices^2 sweeps to move a path; a winding may take longer still.
std::int64_t longest_warmup(const engine::Model& model, int slices) {
  const std::int64_t usual = model.exchange || model.particles() > 8 ? 1 << 16 : 1 << 14;
  return std::max(usual, model.checkerboard ? std::int64_t{8} * slices * slices : 0);
}

bool has_histograms(const engine::Model& model) {
  return !model.config.measure.densities.empty() || model.config.measure.pair_correlation;
}

}  // namespace

Simulation::Simulation(engine::Model model, engine::Formulas formulas, State state)
    : model_(std::move(model)),
      formulas_(std::move(formulas)),
      tail_(analysis::tail_correction(model_.system())),
      state_(std::move(state)) {
  const config::Run& run = model_.config.run;
  for (Stage& stage : state_.stages) {
    if (stage.completed && stage.completed->sweeps() != run.sweeps) stage.completed.reset();
    ordered_.push_back(stage.measured().sweeps());
    if (stage.sampling && stage.target == endless && takes_looks(model_.config)) {
      stage.target = whole_bins(static_cast<double>(std::max(shortest_run, stage.sums.sweeps())));
    }
  }
  if (state_.stopped_by == "setbacks") state_.setbacks = 0;
  if (state_.stopped_by == "size") state_.fault.clear();  // This device may be larger.
  if (state_.fault.empty()) state_.stopped_by.clear();
  const int stages = model_.config.path.slices ? 1 : first_stages;
  for (int n = static_cast<int>(state_.stages.size()); n < stages; ++n)
    add_stage(first_slices(model_) << n);
}

void Simulation::add_stage(int slices) {
  Stage& stage = state_.stages.emplace_back(new_stage(model_, slices, state_.walkers));
  stage.target = std::min(next_round(0), model_.config.run.warmup.value_or(endless));
  ordered_.push_back(0);
}

engine::Ensemble Simulation::ensemble(std::size_t stage, int place) const {
  return {&model_, &formulas_, place, static_cast<int>(stage), state_.point};
}

std::int64_t Simulation::goal_of(std::size_t stage) const {
  const Stage& own = state_.stages[stage];
  const bool limited = own.sampling && stage + 1 == state_.stages.size();
  return std::min(own.target, limited ? model_.config.run.sweeps.value_or(endless) : endless);
}

std::int64_t Simulation::wanted(std::size_t stage) const {
  return finished() ? 0 : std::max<std::int64_t>(0, goal_of(stage) - ordered_[stage]);
}

engine::Order Simulation::order(std::size_t stage, int place, std::int64_t most,
                                std::int64_t launch, int block) {
  const Stage& own = state_.stages[stage];
  const std::int64_t tick = ordered_[stage], goal = goal_of(stage);
  std::int64_t end =
      std::min(goal, (tick + (tick % block == 0 ? most : std::min(most, launch))) / block * block);
  // Blocks are shorter early in a phase. A run that ends inside one keeps its paths from before it,
  // so that it can be extended to the very bits of a longer run.
  const std::int64_t own_block = std::min<std::int64_t>(
      block, std::int64_t{1} << std::bit_width(static_cast<std::uint64_t>(end) >> BIN_BITS));
  const std::int64_t whole = own.sampling ? end / own_block * own_block : end;
  if (whole > tick) end = whole;
  ordered_[stage] = end;
  return {ensemble(stage, place), own.steps,    own.before + tick, tick, end - tick,
          own.sampling,           whole <= tick};
}

void Simulation::absorb(const engine::Order& order, const engine::Output& output) {
  Stage& stage = state_.stages[order.ensemble.stage];
  analysis::Sums& sums = order.provisional ? stage.completed.emplace(stage.sums) : stage.sums;
  const double before = sums.bead_updates(model_);
  sums.add(model_, state_.walkers, order, output);
  if (stage.sampling) state_.bead_updates += sums.bead_updates(model_) - before;
  if (output.faults[engine::FAULT_NOT_A_NUMBER] > 0) {
    state_.fault =
        std::string(order.sweep == 0 ? "the start or an early measurement" : "a measurement") +
        " is not a number (NaN): a formula is undefined where the paths are; check its roots, "
        "logarithms and "
        "divisions, or keep the paths away with system.walls or system.start";
  } else if (output.faults[engine::FAULT_TOO_LARGE] > 0 && stage.sampling) {
    state_.fault =
        "a measurement is infinite or absurdly large: paths collapse or run away, or a formula "
        "diverges "
        "where they are; check that the potential has a lower bound, or lengthen the warm-up";
  }
  if (!state_.fault.empty()) state_.stopped_by = "fault";
}

void Simulation::decide(const Workbench& workbench) {
  for (bool again = true; again && !finished();) {
    again = false;
    bool all_there = true;
    for (std::size_t number = 0; number < state_.stages.size(); ++number) {
      const Stage& stage = state_.stages[number];
      if (!stage.sampling && stage.sums.sweeps() >= stage.target) decide_warmup(number, workbench);
      all_there = all_there && stage.sampling && stage.measured().sweeps() >= goal_of(number);
    }
    if (!all_there) return;
    decide_sampling(workbench);
    again = true;
  }
}

bool Simulation::needs_extents() const { return has_histograms(model_) && !model_.periodic(); }

void Simulation::decide_warmup(std::size_t number, const Workbench& workbench) {
  Stage& stage = state_.stages[number];
  const std::int64_t ticks = stage.sums.sweeps();
  const std::optional<std::int64_t> given = model_.config.run.warmup;
  if (ticks > 0) adapt_steps(model_, workbench.layout(number), state_.walkers, stage);
  const auto settled = [&] {
    return analysis::has_settled(
        model_, analysis::define(model_, tail_, stage.slices, stage.steps.reference), stage.sums);
  };
  if (given ? ticks >= *given
            : ticks >= longest_warmup(model_, stage.slices) ||
                  (ticks >= shortest_warmup && settled())) {
    begin_sampling(number, workbench);
  } else {
    stage.target = std::min(next_round(ticks), given.value_or(endless));
  }
}

void Simulation::begin_sampling(std::size_t number, const Workbench& workbench) {
  Stage& stage = state_.stages[number];
  const std::int64_t ticks = stage.sums.sweeps();
  if (ticks > 0) {
    const stats::Table table = stage.sums.groups.table();
    const double energy =
        analysis::plain_energy(model_, table.part(table.bins / 2, table.bins).total());
    // The kernel must subtract exactly what the analysis adds back.
    if (std::isfinite(energy)) stage.steps.reference = energy;
  }
  if (!model_.doubles) stage.steps.reference = static_cast<float>(stage.steps.reference);
  stage.steps.dwell_shift =
      std::bit_width(static_cast<std::uint64_t>(std::max<std::int64_t>(ticks / 4, 16)));
  if (has_histograms(model_)) {
    choose_histograms(model_, needs_extents() ? workbench.extents(number) : Extents{}, stage.steps);
  }
  stage.sampling = true;
  stage.before += ticks;
  stage.warmup = std::exchange(stage.sums, analysis::Sums(model_, state_.walkers));
  stage.target = takes_looks(model_.config)
                     ? whole_bins(static_cast<double>(std::max(shortest_run, ticks / 2)))
                     : endless;
  ordered_[number] = 0;
}

void Simulation::decide_sampling(const Workbench& workbench) {
  const config::Run& run = model_.config.run;
  if (state_.stages.back().measured().sweeps() >= run.sweeps.value_or(endless)) {
    state_.stopped_by = "sweeps";
    return;
  }
  const std::size_t top = state_.stages.size() - 1;
  double effort = 0;
  for (const Stage& stage : state_.stages)
    effort += 1.0 * stage.slices * static_cast<double>(stage.before + stage.sums.sweeps());
  effort *= state_.walkers * workbench.layout(top).walker_seconds / state_.stages[top].slices;

  const analysis::Analysis analysis = analysis::analyse(model_, tail_, levels_of({&state_}));
  for (std::size_t n = 0; n < analysis.findings.size(); ++n) {
    const std::size_t number = analysis.finding_levels[n];
    Stage& stage = state_.stages[number];
    const Trouble trouble = analysis.findings[n].trouble;
    const bool hopeless =
        state_.setbacks >= most_setbacks && effort > 2 && !run.sweeps && !run.seconds;
    if (trouble == Trouble::lasting || hopeless) state_.stopped_by = "setbacks";
    if (finished() || stage.target > stage.sums.sweeps()) continue;
    stage.target = whole_bins(2.0 * static_cast<double>(stage.sums.sweeps()));
    if (trouble == Trouble::unsettled && !run.warmup) {
      // What was measured so far becomes warm-up.
      stage.before += stage.sums.sweeps();
      stage.warmup = std::exchange(stage.sums, analysis::Sums(model_, state_.walkers));
      ordered_[number] = 0;
    }
  }
  state_.setbacks = analysis.findings.empty() ? 0 : state_.setbacks + 1;
  if (!analysis.findings.empty()) return;

  const Plan plan = plan_next(model_, state_, analysis, effort);
  state_.stopped_by = plan.stop;
  if (plan.refine) add_stage(2 * state_.stages[top].slices);
  if (plan.refine || finished()) return;
  if (top > 0) state_.stages[top - 1].target = plan.coarse;
  state_.stages[top].target = plan.fine;
}

}  // namespace beadwork::sampler
