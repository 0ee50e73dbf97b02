#include "landscape/wells.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "formula/node.hpp"
#include "landscape/search.hpp"

namespace beadwork::landscape {
namespace {

/// The numbers in the formulas, and their ratios: a far well is written with one of them.
std::vector<double> landmarks(const config::System& system, const config::Species& species) {
  std::vector<formula::Expr> roots = system.walls;
  roots.push_back(species.external);
  if (system.particles.size() == 1 && !system.potential.is_zero())
    roots.push_back(system.potential);
  std::set<double> numbers = {1};
  for (const auto& part : formula::postorder(roots)) {
    if (numbers.size() >= 24) break;
    const auto& node = part.node();
    if (node.kind == formula::Kind::constant || node.kind == formula::Kind::product) {
      numbers.insert(std::abs(node.value));
    }
    if (system.parameters.contains(node.name))
      numbers.insert(std::abs(system.parameters.at(node.name)));
  }
  std::set<double> marks = {0};
  for (const double top : numbers) {
    for (const double bottom : numbers) {
      if (bottom != 1 && system.dimensions > 1) continue;
      const double ratio = top / bottom;
      if (ratio < 1e9) marks.insert({ratio, -ratio});
    }
  }
  for (std::vector<double> sorted(marks.begin(), marks.end());
       const double high : std::span(sorted).subspan(1)) {
    if (system.dimensions == 1) marks.insert((high + *std::prev(marks.find(high))) / 2);
  }
  return {marks.begin(), marks.end()};
}

/// The lowest crossings of the landmarks, and points scattered at all scales around landmarks.
std::vector<Vector> trailheads(const config::System& system, const Function& energy,
                               const std::vector<double>& marks) {
  const std::vector<double> none = {0};
  std::vector<Spot> grid;
  for (const double x : marks) {
    for (const double y : system.dimensions > 1 ? marks : none) {
      for (const double z : system.dimensions > 2 ? marks : none)
        grid.push_back({{x, y, z}, energy({x, y, z})});
    }
  }
  std::ranges::stable_sort(grid, lower, &Spot::energy);
  std::vector<Vector> points = {Vector{}};
  for (std::size_t n = 0; n < std::min<std::size_t>(grid.size(), 48); ++n)
    points.push_back(grid[n].at);
  Scatter scatter;
  for (int n = 0, tries = 0; n < 160 && tries < 20000; ++tries) {
    const auto pick =
        static_cast<std::size_t>(scatter.uniform() * static_cast<double>(grid.size()));
    const Vector point =
        scatter.near(tries % 2 == 0 ? Vector{} : grid[pick].at,
                     scatter.scale(1e-2, tries % 8 < 6 ? 1e2 : 1e5), system.dimensions);
    if (!std::isfinite(energy(point))) continue;
    points.push_back(point);
    ++n;
  }
  return points;
}

/// Whether nothing higher than a fraction of the temperature lies between two spots.
bool connected(const Function& energy, const Spot& a, const Spot& b, double beta) {
  for (int n = 1; n < 16; ++n) {
    Vector between{};
    for (int axis = 0; axis < 3; ++axis)
      between[axis] = std::lerp(a.at[axis], b.at[axis], n / 16.3);
    if (!(energy(between) < std::max(a.energy, b.energy) + 0.5 / beta)) return false;
  }
  return true;
}

std::vector<Vector> wells_of(const Potential& potential, std::size_t particle) {
  const config::System& system = potential.system();
  const config::Particle& own = system.particles[particle];
  const bool single = system.particles.size() == 1,
             own_term = single && !system.potential.is_zero();
  const Function energy = [&](const Vector& at) {
    return potential.external(particle, at, true) + (own_term ? potential.many_body({at}) : 0);
  };
  // Other terms may hold a particle that its external potential alone would let go.
  const bool alone = single || (system.potential.is_zero() && !has_pairs(system));
  std::vector<Spot> minima;
  for (const Vector& from :
       trailheads(system, energy, landmarks(system, system.species[own.species]))) {
    Spot spot = descend(energy, system.dimensions, from, 1e-2, 200);
    if (bottomless(energy, spot, 1 / system.beta)) {
      if (alone || distance(spot.at, {}) < 1e9)
        throw Bottomless{own_term ? "system.potential" : "system.external", spot.at};
      continue;
    }
    for (int axis = 0; system.box && axis < system.dimensions; ++axis) {
      spot.at[axis] = std::remainder(spot.at[axis], system.box->lengths[axis]);
    }
    if (std::isfinite(spot.energy) && distance(spot.at, {}) < 1e9) minima.push_back(spot);
  }
  // Among equals, those nearest the origin come first.
  std::ranges::stable_sort(minima, {}, [&](const Spot& spot) {
    return std::pair(std::round(spot.energy * system.beta * 1e3), distance(spot.at, {}));
  });

  std::vector<Spot> wells;
  double ceiling = 0;
  for (const Spot& spot : minima) {
    if (wells.size() == most_wells || (!wells.empty() && spot.energy > ceiling)) break;
    const auto same = [&](const Spot& well) { return connected(energy, well, spot, system.beta); };
    if (std::ranges::any_of(wells, same)) continue;
    const Motion motion = motion_at(energy, system.dimensions, spot.at, own.inertia, system.beta);
    if (wells.empty()) ceiling = ceiling_above(spot.energy, motion, system);
    const bool plain = connected(
        energy, spot, {{spot.at[0] * 2, spot.at[1] * 2, spot.at[2] * 2}, spot.energy}, system.beta);
    if (wells.empty() || (motion.frequency > 0 && !(plain && distance(spot.at, {}) > motion.width)))
      wells.push_back(spot);
  }
  std::vector<Vector> positions;
  for (const Spot& well : wells) positions.push_back(well.at);
  if (positions.empty()) positions.emplace_back();
  return positions;
}

}  // namespace

double ceiling_above(double lowest, const Motion& motion, const config::System& system) {
  return lowest + 20 / system.beta + system.dimensions * motion.frequency / 2;
}

std::vector<std::vector<Vector>> find_wells(const Potential& potential) {
  const auto& particles = potential.system().particles;
  std::vector<std::vector<Vector>> wells;
  for (std::size_t n = 0; n < particles.size(); ++n) {
    const bool like_last = n > 0 && particles[n].species == particles[n - 1].species;
    wells.push_back(like_last ? wells.back() : wells_of(potential, n));
  }
  return wells;
}

std::vector<Vector> all_wells(const config::System& system,
                              const std::vector<std::vector<Vector>>& own_wells) {
  std::vector<Vector> wells;
  for (const std::size_t particle : leaders(system)) {
    const double length = std::sqrt(system.beta / system.particles[particle].inertia);
    for (const Vector& well : own_wells[particle]) {
      const auto same = [&](const Vector& known) { return distance(known, well) < 1e-3 * length; };
      if (wells.size() < most_wells && std::ranges::none_of(wells, same)) wells.push_back(well);
    }
  }
  return wells;
}

}  // namespace beadwork::landscape
