// Reasons for doubt that lie in the physics: evaporation, a lost sign, exchange that never happens.
#pragma once

#include "analysis/analyse.hpp"

namespace beadwork::analysis {

/// Looks at the last level of each quantity, and gives an error to a superfluid fraction of zero.
void add_doubts(const engine::Model& model, const Level& level, double correlation_sweeps,
                std::vector<Quantity>& quantities, std::vector<Finding>& findings);

}  // namespace beadwork::analysis
