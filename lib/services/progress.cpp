#include "services/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sampler/plan.hpp"
#include "sampler/summary.hpp"

namespace beadwork::services {
namespace {

Progress progress_of_one(const sampler::Simulation& simulation, double seconds, bool with_energy) {
  const sampler::State& state = simulation.state();
  const config::Run& run = simulation.model().config.run;
  const sampler::Stage& stage = state.stages.back();
  const auto ticks = static_cast<double>(stage.sums.sweeps());
  Progress progress{stage.sampling ? "sampling" : "warm-up", {}, {}, {}};
  if (state.stages.size() > 1) progress.phase += fmt::format(", {} slices", stage.slices);
  if (with_energy)
    progress.energy = sampler::running_energy(simulation.model(), simulation.tail(), state);
  // The nearest of the ends that are set decides.
  const auto consider = [&](double fraction, double spent) {
    if (!(fraction > progress.fraction.value_or(0))) return;
    progress.fraction = std::min(fraction, 1.0);
    progress.seconds_left = spent * (1 / *progress.fraction - 1);
  };
  if (run.seconds) consider(seconds / *run.seconds, seconds);
  if (!stage.sampling) {
    if (run.warmup && !run.seconds)
      consider(ticks / static_cast<double>(*run.warmup + run.sweeps.value_or(0)), seconds);
    return progress;
  }
  if (run.sweeps) consider(ticks / static_cast<double>(*run.sweeps), state.sampling_seconds);
  if (!sampler::seeks_error(run)) return progress;
  const auto goal = std::ranges::find(run.errors, "energy", &config::ErrorGoal::observable);
  consider(goal != run.errors.end() && progress.energy
               ? std::pow(goal->error / progress.energy->error, 2)
               : ticks / static_cast<double>(stage.target),
           state.sampling_seconds);
  return progress;
}

}  // namespace

Progress progress_of(const std::vector<Member>& members, double seconds) {
  if (members.size() == 1) return progress_of_one(*members[0].simulation, seconds, true);
  double done = 0;
  for (const Member& member : members) {
    done += member.simulation->finished()
                ? 1
                : progress_of_one(*member.simulation, seconds, false).fraction.value_or(0);
  }
  const double fraction = done / static_cast<double>(members.size());
  Progress progress{fmt::format("{} points", members.size()), fraction, {}, {}};
  if (fraction > 0) progress.seconds_left = seconds * (1 / fraction - 1);
  return progress;
}

}  // namespace beadwork::services
