// Step sizes: their first values, and their adaptation during warm-up.
#pragma once

#include "engine/layout.hpp"
#include "sampler/state.hpp"

namespace beadwork::sampler {

/// A stage before its first sweep.
Stage new_stage(const engine::Model& model, int slices, int walkers);

/// Moves each step toward its best acceptance, from the moves since it was last adapted.
void adapt_steps(const engine::Model& model, const engine::Layout& layout, int walkers,
                 Stage& stage);

}  // namespace beadwork::sampler
