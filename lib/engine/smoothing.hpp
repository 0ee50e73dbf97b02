// The smoother paths that the block virial estimators measure the beads against.
#pragma once

#include <array>

#include "engine/layout.hpp"

namespace beadwork::engine {

/// Any choice gives the right mean. A path's own response to a force, which decays as
/// exp(-frequency * time), gives the least variance.
struct Smoothing {
  uint shift = 0;  ///< A block has 1 << shift strips.

  std::array<double, MAX_TAPS + 1> weights{1};  ///< By distance. They add up to 1 exactly.
};

/// For any level but the last, which is the whole ring.
Smoothing choose_smoothing(const Model& model, const Layout& layout, int level);

}  // namespace beadwork::engine
