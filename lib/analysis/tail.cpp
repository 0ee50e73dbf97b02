#include "analysis/tail.hpp"

#include <cmath>
#include <numbers>

namespace beadwork::analysis {

double box_volume(const config::System& system) {
  const config::Vector lengths = system.box.value_or(config::Box{}).lengths;
  double volume = 1;
  for (int axis = 0; axis < system.dimensions; ++axis) volume *= lengths[axis];
  return volume;
}

double ball_volume(int dimensions, double radius) {
  const double unit = dimensions == 1 ? 2 : std::numbers::pi * (dimensions == 2 ? 1 : 4.0 / 3);
  return unit * std::pow(radius, dimensions);
}

Tail tail_correction(const config::System& system) {
  if (!system.box || !system.box->cutoff || system.particles.size() < 2) return {};
  const double cutoff = *system.box->cutoff, volume = box_volume(system);
  const int axes = system.dimensions;
  Tail tail;
  for (std::size_t a = 0; a < system.species.size(); ++a) {
    for (std::size_t b = 0; b < system.species.size(); ++b) {
      const formula::Evaluator pair({system.pair[a][b]}, {"r"}, system.parameters);
      // The midpoint rule in t, with r = cutoff / t^2, which tames slow decays.
      constexpr int points = 4000;
      double integral = 0;
      for (int n = 0; n < points; ++n) {
        const double t = (n + 0.5) / points, r = cutoff / (t * t), value = pair({&r, 1})[0];
        if (std::isfinite(value))
          integral += value * axes * ball_volume(axes, r) * 2 / (t * points);
      }
      const double pairs = 0.5 * system.species[a].count * system.species[b].count;
      tail.energy += pairs * integral / volume;
      // The virial's integral, by parts.
      tail.pressure += pairs * (integral + pair({&cutoff, 1})[0] * ball_volume(axes, cutoff)) /
                       (volume * volume);
    }
  }
  return tail;
}

}  // namespace beadwork::analysis
