// What the host takes from the paths themselves: ranges for histograms, and snapshots.
#pragma once

#include <array>

#include "sampler/state.hpp"

namespace beadwork::sampler {

/// Upper bounds, so that those of several processes combine by their maximum: of x, y and z, of
/// their negatives, and of the distance from the origin.
using Extents = std::array<double, 7>;

/// Of the beads as the densities see them.
Extents extents_of(const engine::Model& model, int slices, const result::Array& paths);

/// Ranges with a margin around the extents; in a box, the box.
void choose_histograms(const engine::Model& model, const Extents& extents, engine::Steps& steps);

result::Snapshots snapshots_of(const engine::Model& model, const Stage& stage);

}  // namespace beadwork::sampler
