// Places a layout's strips on work-items, and its paths in memory.
#pragma once

#include <vector>

#include "engine/cost.hpp"

namespace beadwork::engine {

/// Completes a layout that has its load, lanes, blocks and period of measuring, with one of these
/// strips. A CPU takes the first; a GPU, whatever should be fastest.
Layout place(const Model& model, const Costs& costs, const device::Info& device, Layout layout,
             const std::vector<int>& strips);

}  // namespace beadwork::engine
