// What to sample next: how long, and at which time steps.
#pragma once

#include <string>

#include "analysis/analyse.hpp"
#include "sampler/state.hpp"

namespace beadwork::sampler {

/// The fewest sweeps that a run measures when it chooses its own length.
inline constexpr std::int64_t shortest_run = 128;

/// The slices of the first stage.
int first_slices(const engine::Model& model);
/// The stages that it takes to see how the time-step error shrinks.
inline constexpr int first_stages = 3;

/// The slices of the finest of the first stages.
int likely_slices(const engine::Model& model);

/// Whether the run works toward an error, the user's or the default one.
bool seeks_error(const config::Run& run);

/// Whether a run analyses its samples from time to time, and not only at its end.
bool takes_looks(const config::Config& config);

struct Goal {
  const analysis::Quantity* quantity = nullptr;
  double error = 0;
};

/// The goal that is farthest from being met. `effort` is the work so far, in seconds of a typical
/// device of this kind: an unstated goal loosens for systems that take long.
Goal hardest_goal(const engine::Model& model, const analysis::Analysis& analysis, double effort);

struct Plan {
  std::string stop;                   ///< Why to stop, if so.
  bool refine = false;                ///< Add a stage with half the time step.
  std::int64_t fine = 0, coarse = 0;  ///< Ticks for the last two stages to reach.
};

/// For a result that can be trusted.
Plan plan_next(const engine::Model& model, const State& state, const analysis::Analysis& analysis,
               double effort);

/// The next tick from `tick` on at which a bin ends, whatever the bins' length then is.
std::int64_t whole_bins(double tick);

}  // namespace beadwork::sampler
