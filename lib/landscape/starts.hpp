// The configurations that walkers start from.
#pragma once

#include <vector>

#include "landscape/potential.hpp"

namespace beadwork::landscape {

/// Low configurations, spread over the wells; the lowest first.
std::vector<Configuration> find_starts(const Potential& potential,
                                       const std::vector<Vector>& wells);

}  // namespace beadwork::landscape
