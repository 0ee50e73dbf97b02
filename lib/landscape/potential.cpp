#include "landscape/potential.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace beadwork::landscape {
namespace {

constexpr double forbidden = std::numeric_limits<double>::infinity();

double confinement(double inertia, double gap) { return 1 / (8 * inertia * gap * gap); }

}  // namespace

std::vector<std::string> axis_names(int dimensions) {
  std::vector<std::string> names = {"x", "y", "z"};
  names.resize(static_cast<std::size_t>(dimensions));
  return names;
}

std::vector<std::string> coordinate_names(const config::System& system) {
  std::vector<std::string> names;
  for (std::size_t particle = 1; particle <= system.particles.size(); ++particle) {
    for (const auto& axis : axis_names(system.dimensions)) {
      names.push_back(axis + std::to_string(particle));
    }
  }
  return names;
}

std::vector<std::size_t> leaders(const config::System& system) {
  std::vector<std::size_t> firsts;
  std::size_t first = 0;
  for (const config::Species& species : system.species) {
    firsts.push_back(first);
    first += species.count;
  }
  return firsts;
}

bool has_pairs(const config::System& system) {
  return system.particles.size() > 1 && std::ranges::any_of(system.pair, [](const auto& row) {
           return !std::ranges::all_of(row, &formula::Expr::is_zero);
         });
}

double distance(const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis)
    sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
  return std::sqrt(sum);
}

double weighted_distance(const config::System& system, const Configuration& a,
                         const Configuration& b) {
  double squares = 0;
  for (std::size_t n = 0; n < a.size(); ++n)
    squares += system.particles[n].inertia * std::pow(distance(a[n], b[n]), 2);
  return std::sqrt(squares);
}

Potential::Potential(const config::System& system)
    : system_(system),
      many_body_({system.potential}, coordinate_names(system), system.parameters),
      walls_(system.walls, {"x", "y", "z"}, system.parameters),
      has_pairs_(has_pairs(system)) {
  for (std::size_t species = 0; species < system.species.size(); ++species) {
    external_.emplace_back(std::vector{system.species[species].external},
                           std::vector<std::string>{"x", "y", "z", "m"}, system.parameters);
    for (const auto& formula : system.pair[species]) {
      pair_.emplace_back(std::vector{formula}, std::vector<std::string>{"r"}, system.parameters);
    }
  }
}

Vector Potential::nearest_image(Vector position) const {
  if (!system_.box) return position;
  for (int axis = 0; axis < system_.dimensions; ++axis) {
    const double length = system_.box->lengths[axis];
    position[axis] -= length * std::nearbyint(position[axis] / length);
  }
  return position;
}

double Potential::external(std::size_t particle, const Vector& at, bool soft) const {
  const config::Particle& own = system_.particles[particle];
  const Vector inside = nearest_image(at);
  double energy = external_[own.species](std::array{inside[0], inside[1], inside[2], own.mass})[0];
  if (system_.walls.empty()) return energy;
  for (const double gap : walls_(inside)) {
    if (!(gap > 0)) return forbidden;
    if (soft) energy += confinement(own.inertia, gap);
  }
  return energy;
}

double Potential::pair(std::size_t first, std::size_t second, double separation, bool soft) const {
  const config::Particle& own = system_.particles[first];
  double energy = 0;
  if (system_.hard_core > 0) {
    if (separation <= system_.hard_core) return forbidden;
    if (soft) energy = confinement(own.inertia, separation - system_.hard_core);
  }
  if (!has_pairs_ || (system_.box && separation >= system_.box->cutoff.value_or(forbidden))) {
    return energy;
  }
  const std::size_t kind = own.species * system_.species.size() + system_.particles[second].species;
  return energy + pair_[kind](std::array{separation})[0];
}

double Potential::many_body(const Configuration& positions) const {
  if (system_.potential.is_zero()) return 0;
  std::vector<double> flat;
  for (const Vector& position : positions) {
    flat.insert(flat.end(), position.begin(), position.begin() + system_.dimensions);
  }
  return many_body_(flat)[0];
}

double Potential::around(const Configuration& positions, std::size_t present, std::size_t particle,
                         const Vector& at, bool soft) const {
  double energy = external(particle, at, soft);
  for (std::size_t other = 0; other < present && (has_pairs_ || system_.hard_core > 0); ++other) {
    if (other == particle) continue;
    const Vector& there = positions[other];
    const Vector apart = nearest_image({at[0] - there[0], at[1] - there[1], at[2] - there[2]});
    energy += pair(particle, other, distance(apart, {}), soft);
  }
  if (present < positions.size() || system_.potential.is_zero()) return energy;
  Configuration moved = positions;
  moved[particle] = at;
  return energy + many_body(moved);
}

double Potential::total(const Configuration& positions) const {
  double energy = many_body(positions);
  for (std::size_t particle = 0; particle < positions.size(); ++particle) {
    energy += around(positions, particle, particle, positions[particle], false);
  }
  return energy;
}

}  // namespace beadwork::landscape
