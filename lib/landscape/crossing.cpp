#include "landscape/crossing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace beadwork::landscape {
namespace {

/// Larger systems would take long to probe, and their starts differ in too many particles.
constexpr std::size_t most_particles = 32;

void match_centres(const config::System& system, unsigned axes, const Configuration& from,
                   Configuration& to) {
  for (int axis = 0; axis < system.dimensions; ++axis) {
    if ((axes >> axis & 1U) == 0) continue;
    double moment = 0, inertia = 0;
    for (std::size_t n = 0; n < from.size(); ++n) {
      moment += system.particles[n].inertia * (to[n][axis] - from[n][axis]);
      inertia += system.particles[n].inertia;
    }
    for (Vector& at : to) at[axis] -= moment / inertia;
  }
}

/// How far tunnelling along the straight line lowers the energy, were the barrier quartic; 0 where
/// bridges do that work.
double tunnelling_gain(const Potential& potential, const Configuration& from,
                       const Configuration& to) {
  constexpr int points = 32;
  const double length = weighted_distance(potential.system(), from, to);
  const double near = potential.total(from), far = potential.total(to);
  double action = 0;
  for (int point = 0; point < points; ++point) {
    Configuration between = from;
    for (std::size_t n = 0; n < from.size(); ++n) {
      for (int axis = 0; axis < 3; ++axis)
        between[n][axis] = std::lerp(from[n][axis], to[n][axis], (point + 0.5) / points);
    }
    const double height = potential.total(between) - std::max(near, far);
    action += std::sqrt(2 * std::max(height, 0.0)) * length / points;
  }
  if (!(action > easy_kink_action && std::isfinite(action))) return 0;
  const double frequency = 6 * action / (length * length);
  const double splitting =
      2 * frequency * std::sqrt(6 * action / std::numbers::pi) * std::exp(-action);
  const double bias = std::abs(far - near), gap = std::hypot(splitting, bias);
  const auto two_levels = [&](double spacing) {
    return spacing / 2 * std::tanh(potential.system().beta * spacing / 2);
  };
  return two_levels(gap) - two_levels(bias);
}

}  // namespace

std::optional<Configuration> find_crossing(const Potential& potential,
                                           const std::vector<Configuration>& starts,
                                           const Landscape& landscape) {
  const config::System& system = potential.system();
  if (system.box || system.particles.size() > most_particles) return {};
  std::optional<Configuration> crossing;
  // A tenth of the error that a run seeks by default.
  double greatest = 1e-4 * landscape.kinetic;
  for (std::size_t n = 1; n < starts.size(); ++n) {
    Configuration to = starts[n];
    match_centres(system, landscape.free_axes, starts[0], to);
    if (const double gain = tunnelling_gain(potential, starts[0], to); gain > greatest) {
      greatest = gain;
      crossing = to;
    }
  }
  return crossing;
}

std::optional<std::size_t> carrier(const config::System& system, const Configuration& from,
                                   const Configuration& to) {
  const double whole = std::pow(weighted_distance(system, from, to), 2);
  for (std::size_t n = 0; n < from.size(); ++n) {
    if (system.particles[n].inertia * std::pow(distance(from[n], to[n]), 2) > 0.6 * whole) return n;
  }
  return {};
}

}  // namespace beadwork::landscape
