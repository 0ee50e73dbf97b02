// Places a layout's strips on work-items, and its paths in memory.
#pragma once

#include "engine/layout.hpp"

namespace beadwork::engine {

/// Up to this many particles fit a work-item's registers together.
inline constexpr int few_particles = 4;

inline int divide_up(int count, int part) { return (count + part - 1) / part; }

/// Completes a layout that has its load, lanes, blocks and strip. Returns a number in proportion to
/// the time that a sweep then takes on a GPU.
double place(const Model& model, const device::Info& device, Layout& layout);

}  // namespace beadwork::engine
