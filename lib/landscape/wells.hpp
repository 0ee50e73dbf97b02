// The wells of the external potential; for one particle, those of the whole potential.
#pragma once

#include <vector>

#include "landscape/potential.hpp"

namespace beadwork::landscape {

inline constexpr std::size_t most_wells = 8;

/// Thrown with the key of a potential that has no lower bound.
struct Bottomless {
  const char* key;
  Vector near{};
};

/// The highest level worth starting from, given the lowest and the motion there. A shallower but
/// wider well can be the lower one once zero-point motion is counted.
double ceiling_above(double lowest, const Motion& motion, const config::System& system);

/// For each particle, the wells that it may be found in, the lowest first. None is empty.
std::vector<std::vector<Vector>> find_wells(const Potential& potential);

/// The different places among them.
std::vector<Vector> all_wells(const config::System& system,
                              const std::vector<std::vector<Vector>>& own_wells);

}  // namespace beadwork::landscape
