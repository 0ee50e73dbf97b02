// Places a layout's strips on work-items, and its paths in memory.
#pragma once

#include <vector>

#include "engine/cost.hpp"

namespace beadwork::engine {

/// The slices that a sweep covers with the least waste: single beads need an even number, and
/// bridges can leave out a few that would not fill a strip.
int swept_slices(const Model& model, int slices, int strip);

/// Completes a layout that has its load, lanes, blocks and period of measuring, with one of these
/// strips. A CPU takes the first; a GPU, whatever should be fastest.
Layout place(const Model& model, const Costs& costs, const device::Info& device, Layout layout,
             const std::vector<int>& strips);

}  // namespace beadwork::engine
