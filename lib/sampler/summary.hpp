// From the states of one or several runs to a result. None of this needs a device.
#pragma once

#include <optional>
#include <vector>

#include "analysis/analyse.hpp"
#include "sampler/state.hpp"

namespace beadwork::sampler {

using Runs = std::vector<const State*>;

/// As results and configs spell it.
std::string action_name(const engine::Model& model);

/// The measured stages by their slices, up to the first that no run has measured.
std::vector<analysis::Level> levels_of(const Runs& runs);

/// Everything but the packed state and what only the caller knows: the scan's values and the ranks.
result::Point summarise(const engine::Model& model, const analysis::Tail& tail, const Runs& runs);

/// The energy so far, at the finest time step; cheap enough for a progress bar.
std::optional<Estimate> running_energy(const engine::Model& model, const analysis::Tail& tail,
                                       const State& state);

}  // namespace beadwork::sampler
