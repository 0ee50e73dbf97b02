// The wells of the external potential, and the configurations that walkers start from.
#pragma once

#include <vector>

#include "landscape/potential.hpp"

namespace beadwork::landscape {

/// Thrown with the key of a potential that has no lower bound.
struct Bottomless {
  const char* key;
  Vector near{};
};

/// The wells that a particle may be found in, the lowest first. Never empty.
std::vector<Vector> find_wells(const Potential& potential);

/// Low configurations, spread over the wells; the lowest first.
std::vector<Configuration> find_starts(const Potential& potential,
                                       const std::vector<Vector>& wells);

}  // namespace beadwork::landscape
