#include "services/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sampler/plan.hpp"
#include "sampler/summary.hpp"

namespace beadwork::services {
namespace {

/// The first, short flushes say little about the pace.
constexpr double least_seconds = 0.5;

/// The share of the work that is done, or 0 if that is unknown. The nearest end that is set counts.
double fraction_of(const sampler::Simulation& simulation,
                   const std::optional<result::Estimate>& energy) {
  if (simulation.finished()) return 1;
  const config::Run& run = simulation.model().config.run;
  const sampler::Stage& stage = simulation.state().stages.back();
  const auto ticks = static_cast<double>(stage.sums.sweeps());
  double fraction = 0;
  if (run.sweeps && (run.warmup || stage.sampling)) {
    const auto warmup = static_cast<double>(run.warmup.value_or(0));
    fraction =
        (ticks + (stage.sampling ? warmup : 0)) / (warmup + static_cast<double>(*run.sweeps));
  }
  if (stage.sampling && sampler::seeks_error(run)) {
    const auto goal = std::ranges::find(run.errors, "energy", &config::ErrorGoal::observable);
    const double to_decision = ticks / static_cast<double>(stage.target);
    // A run stops only at a decision, however small its error is before that.
    const bool measured = goal != run.errors.end() && energy && energy->error > 0;
    fraction = std::max(
        fraction,
        measured ? std::min(to_decision, std::pow(goal->error / energy->error, 2)) : to_decision);
  }
  return std::min(fraction, 1.0);
}

double mean_fraction(const std::vector<Member>& members) {
  double sum = 0;
  for (const Member& member : members) sum += fraction_of(*member.simulation, {});
  return sum / static_cast<double>(members.size());
}

Progress progress_of(const sampler::Simulation& simulation) {
  const sampler::State& state = simulation.state();
  const sampler::Stage& stage = state.stages.back();
  Progress progress{stage.sampling ? "sampling" : "warm-up", {}, {}, {}};
  if (state.stages.size() > 1) progress.phase += fmt::format(", {} slices", stage.slices);
  progress.energy = sampler::running_energy(simulation.model(), simulation.tail(), state);
  progress.fraction = fraction_of(simulation, progress.energy);
  return progress;
}

}  // namespace

ProgressMeter::ProgressMeter(const std::vector<Member>& members)
    : members_(members), first_fraction_(mean_fraction(members)) {}

Progress ProgressMeter::read(Clocks clocks) const {
  const sampler::Simulation& first = *members_[0].simulation;
  const config::Run& run = first.model().config.run;
  Progress progress =
      members_.size() == 1
          ? progress_of(first)
          : Progress{fmt::format("{} points", members_.size()), mean_fraction(members_), {}, {}};
  const double fraction = *progress.fraction;
  // An error estimate wanders, so its pace is taken over all sampling, earlier runs' included.
  const bool by_error = members_.size() == 1 && sampler::seeks_error(run);
  const double gained = by_error ? fraction : fraction - first_fraction_;
  const double spent = by_error ? first.state().sampling_seconds : clocks.working;
  if (gained > 0 && spent >= least_seconds) progress.seconds_left = spent * (1 - fraction) / gained;
  if (fraction == 0) progress.fraction.reset();
  if (!run.seconds) return progress;
  const double time_left = std::max(0.0, *run.seconds - clocks.wall);
  const bool only_time = !run.sweeps && run.errors.empty();
  if (progress.seconds_left ? time_left < *progress.seconds_left : only_time) {
    progress.seconds_left = time_left;
    progress.fraction = 1 - time_left / *run.seconds;
  }
  return progress;
}

}  // namespace beadwork::services
