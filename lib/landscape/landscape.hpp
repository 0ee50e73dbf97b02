// What can be learnt about a potential before sampling: its wells, scales and smoothness.
#pragma once

#include <optional>
#include <vector>

#include "config/config.hpp"

namespace beadwork::landscape {

using config::Vector;
using Configuration = std::vector<Vector>;  ///< A position for each particle.

/// From best to worst.
enum class Smoothness {
  smooth,
  kinked,  ///< The force jumps, or diverges as Coulomb's does.
  broken,  ///< The potential jumps, or ends.
};

/// How a particle moves in its well.
struct Motion {
  double width = 0;      ///< About its root mean square excursion along its stiffest axis.
  double frequency = 0;  ///< Of the oscillator with that width.
};

struct Landscape {
  std::vector<Vector> wells;  ///< Of all species; the first one's lowest comes first.
  std::vector<std::vector<Vector>> own_wells;  ///< For each particle.
  std::vector<Configuration> starts;           ///< Groups of walkers take these in turn.
  /// Where the paths of the last start spend half of their ring. Unless kinks come and go, those
  /// walkers keep differing from the rest, and the run notices.
  std::optional<Configuration> crossing;
  std::vector<Motion> motions;  ///< For each particle.
  Smoothness smoothness = Smoothness::smooth;
  bool rugged = false;     ///< A formula has a branch, kink or pole, or a steep side near a start.
  bool confined = false;   ///< The external potential rises without limit in every direction.
  unsigned free_axes = 0;  ///< Bit a: moving all particles along axis a changes nothing.
  double lowest = 0;       ///< The potential at the first start.
  double kinetic = 0;      ///< A rough kinetic energy.
  Vector centre{};         ///< Of the first start.
  double radius = 0;       ///< Of the first start, about its centre.
};

/// Depends on the config alone. Throws InputError if the potential has no lower bound.
Landscape explore(const config::Config& config);

}  // namespace beadwork::landscape
