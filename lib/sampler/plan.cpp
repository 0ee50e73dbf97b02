#include "sampler/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace beadwork::sampler {
namespace {

using engine::Model;

/// Beyond this share of the goal, halving the time step is cheaper than sampling around its error.
constexpr double time_step_share = 0.7;

double default_error(const analysis::Analysis& analysis, double effort) {
  // The kinetic energy gives a scale that no constant in the potential changes.
  const double scale = std::abs(analysis.find("kinetic_energy")->limit.mean);
  return scale * std::clamp(1e-3 * effort / 10, 1e-3, 2e-2);
}

}  // namespace

int first_slices(const Model& model) {
  if (model.config.path.slices) return *model.config.path.slices;
  double frequency = 0;
  for (const auto& motion : model.landscape.motions)
    frequency = std::max(frequency, motion.frequency);
  // A correlator needs several points in its decay time.
  const double step = !model.config.measure.correlators.empty() ? 0.8
                      : model.fourth_order                      ? 2.5
                                                                : 1.0;
  const double slices = model.system().beta * frequency / step;
  return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(slices, 4.0, 16384.0))));
}

int likely_slices(const Model& model) {
  return first_slices(model) << (model.config.path.slices ? 0 : first_stages - 1);
}

bool seeks_error(const config::Run& run) {
  return !run.errors.empty() || (!run.sweeps && !run.seconds);
}

bool takes_looks(const config::Config& config) {
  const config::Run& run = config.run;
  return seeks_error(run) || !config.path.slices || (!run.sweeps && !run.warmup);
}

std::int64_t whole_bins(double tick) {
  const auto ticks = static_cast<std::uint64_t>(
      std::clamp(std::ceil(tick), 1.0, static_cast<double>(endless) / 2));
  const std::uint64_t length = std::max<std::uint64_t>(1, std::bit_floor(ticks) >> 4);
  return static_cast<std::int64_t>((ticks + length - 1) / length * length);
}

Goal hardest_goal(const Model& model, const analysis::Analysis& analysis, double effort) {
  const analysis::Quantity* energy = analysis.quantities.data();
  if (!seeks_error(model.config.run)) return {energy, energy->limit.statistical / std::sqrt(2.0)};
  Goal hardest{energy,
               model.config.run.errors.empty() ? default_error(analysis, effort) : INFINITY};
  for (const config::ErrorGoal& goal : model.config.run.errors) {
    const analysis::Quantity* quantity = analysis.find(goal.observable);
    if (quantity == nullptr || std::isnan(hardest.quantity->error())) continue;
    if (!(quantity->error() / goal.error <= hardest.quantity->error() / hardest.error))
      hardest = {quantity, goal.error};
  }
  return hardest;
}

Plan plan_next(const Model& model, const State& state, const analysis::Analysis& analysis,
               double effort) {
  const std::size_t count = state.stages.size();
  const auto fine = static_cast<double>(state.stages.back().sums.sweeps());
  const auto coarse = static_cast<double>(state.stages[count - (count > 1 ? 2 : 1)].sums.sweeps());
  const auto [quantity, goal] = hardest_goal(model, analysis, effort);
  const stats::Limit& limit = quantity->limit;
  if (!std::isfinite(quantity->error())) {
    if (effort > 60 && !model.config.run.sweeps && !model.config.run.seconds)
      return {"no resolution"};
    return {"", false, whole_bins(4 * fine), whole_bins(4 * coarse)};
  }

  const bool can_refine = count > 1 && 2 * state.stages.back().slices <= state.most_slices;
  const bool met = quantity->error() <= goal;
  const bool too_coarse =
      !limit.converges ||
      (!met && (limit.resolved > time_step_share * goal || limit.statistical < 0.4 * goal));
  if (can_refine && too_coarse) return {"", true};
  // Too few samples make the error itself uncertain, so a run also outlasts its correlations.
  const double least = 10 * analysis.correlation_sweeps.back();
  const bool limited = limit.resolved > goal && limit.statistical < limit.systematic / 3;
  if (seeks_error(model.config.run) && (met || limited) && fine >= least)
    return {met ? "error" : "time step"};

  // Each stage gets sweeps in proportion to its noise, over the square root of its cost.
  const double room = std::pow(goal, 2) - std::pow(std::min(limit.systematic, 0.9 * goal), 2);
  const double fine_noise = (1 + limit.lever) * quantity->levels.back().error * std::sqrt(fine);
  const double coarse_noise =
      count > 1 ? limit.lever * quantity->levels[count - 2].error * std::sqrt(coarse) : 0;
  const double foreseen = fine_noise * fine_noise / fine + coarse_noise * coarse_noise / coarse;
  const double margin = (count > 1 ? 1.15 : 1.08) * std::pow(limit.statistical, 2) / foreseen;
  const double budget = margin * (fine_noise + coarse_noise / std::sqrt(2.0)) / room;
  const double most = seeks_error(model.config.run) && !model.config.run.errors.empty() ? 16 : 4;
  const double next = std::clamp(std::max(least, budget * fine_noise), 1.1 * fine, most * fine);
  const double next_coarse = std::clamp(std::max(next / 8, budget * coarse_noise * std::sqrt(2.0)),
                                        coarse, std::max(coarse, 2 * next));
  return {"", false, whole_bins(next), whole_bins(next_coarse)};
}

}  // namespace beadwork::sampler
