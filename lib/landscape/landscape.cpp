#include "landscape/landscape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "config/read.hpp"
#include "landscape/crossing.hpp"
#include "landscape/seams.hpp"
#include "landscape/search.hpp"
#include "landscape/starts.hpp"
#include "landscape/wells.hpp"

namespace beadwork::landscape {
namespace {

/// Looks for two particles that fall into each other, and for a system that gains by flying apart.
void require_lower_bound(const Potential& potential, const Configuration& start) {
  const config::System& system = potential.system();
  const double temperature = 1 / system.beta;
  for (const std::size_t first : leaders(system)) {
    for (std::size_t second = first + 1; second < start.size(); ++second) {
      const Function energy = [&](const Vector& at) {
        return potential.pair(first, second, std::abs(at[0]));
      };
      if (bottomless(energy, {}, temperature)) throw Bottomless{"system.pair"};
    }
  }
  if (system.box) return;
  Scatter scatter;
  for (std::size_t n = 0; n < (start.size() > 32 ? 4U : 48U); ++n) {
    // All particles scatter, or one leaves, or all leave together.
    Configuration directions(start.size());
    const Vector common = scatter.near({}, 1, system.dimensions);
    for (std::size_t particle = 0; particle < start.size(); ++particle) {
      if (n % 4 < 2) directions[particle] = scatter.near({}, 1, system.dimensions);
      if (n % 4 == 2 || (n % 4 == 3 && particle == n / 4 % start.size()))
        directions[particle] = common;
    }
    const Function energy = [&](const Vector& reach) {
      Configuration spread = start;
      for (std::size_t particle = 0; particle < start.size(); ++particle) {
        for (int axis = 0; axis < 3; ++axis)
          spread[particle][axis] += reach[0] * directions[particle][axis];
      }
      return potential.total(spread);
    };
    const Vector end{2e12, 0, 0};
    if (bottomless(energy, {end, energy(end)}, temperature)) {
      const bool outer = n % 4 == 2 || !has_pairs(system);
      throw Bottomless{!system.potential.is_zero() ? "system.potential"
                       : outer                     ? "system.external"
                                                   : "system.pair",
                       end};
    }
  }
}

/// Measures each particle's motion, and steps it off any edge or special point that it sits on.
void settle(const Potential& potential, Landscape& landscape) {
  const config::System& system = potential.system();
  const std::size_t count = system.particles.size();
  Scatter scatter;
  for (Configuration& start : landscape.starts) {
    for (std::size_t particle = 0; particle < count; ++particle) {
      const config::Particle& own = system.particles[particle];
      const Function energy = [&](const Vector& at) {
        return potential.around(start, count, particle, at, false);
      };
      // In a large system a few particles of each kind stand for the rest.
      const bool like_last = count > 16 && particle % 16 != 0 &&
                             own.species == system.particles[particle - 1].species &&
                             own.mass == system.particles[particle - 1].mass;
      if (landscape.motions.size() < count) {
        landscape.motions.push_back(
            like_last
                ? landscape.motions.back()
                : motion_at(energy, system.dimensions, start[particle], own.inertia, system.beta));
      }
      const Motion& motion = landscape.motions[particle];
      const double ceiling = energy(start[particle]) + 1 / system.beta + motion.frequency;
      for (int n = 0; n < 20; ++n) {
        const Vector at = scatter.near(start[particle], 0.05 * motion.width, system.dimensions);
        if (!(energy(at) < ceiling)) continue;
        start[particle] = at;
        break;
      }
    }
  }
}

/// Whether the tail of a thermal ring could reach energies that overflow.
bool is_steep(const Potential& potential, const Landscape& landscape) {
  const config::System& system = potential.system();
  const Configuration& start = landscape.starts[0];
  Scatter scatter;
  for (std::size_t n = 0; n < 64; ++n) {
    const std::size_t particle = n % start.size();
    const Motion& motion = landscape.motions[particle];
    const Vector at = scatter.near(start[particle], 7 * motion.width, system.dimensions);
    const double rise = potential.around(start, start.size(), particle, at, false) -
                        potential.around(start, start.size(), particle, start[particle], false);
    if (!(rise < 1e3 * (1 / system.beta + motion.frequency))) return true;
  }
  return false;
}

bool is_confined(const Potential& potential, const Landscape& landscape) {
  const config::System& system = potential.system();
  if (system.box) return false;
  for (std::size_t particle = 0; particle < system.particles.size(); ++particle) {
    const Motion& motion = landscape.motions[particle];
    const double level = potential.external(particle, landscape.starts[0][particle]);
    for (int direction = 0; direction < 27; ++direction) {
      const Vector way{direction % 3 - 1.0, system.dimensions > 1 ? direction / 3 % 3 - 1.0 : 0,
                       system.dimensions > 2 ? std::floor(direction / 9.0) - 1 : 0};
      if (distance(way, {}) == 0) continue;
      const auto rise = [&](double reach) {
        return potential.external(particle, {way[0] * reach, way[1] * reach, way[2] * reach}) -
               level;
      };
      const double far = 1e6 * (motion.width + distance(landscape.centre, {}));
      if (!(rise(far) > 1e3 * (1 / system.beta + motion.frequency))) return false;
    }
  }
  return true;
}

unsigned free_axes(const Potential& potential, const Landscape& landscape) {
  const config::System& system = potential.system();
  if (system.box) return 0;
  std::vector<formula::Expr> anchored = system.walls;
  for (const auto& species : system.species) anchored.push_back(species.external);
  unsigned axes = 0;
  Scatter scatter;
  for (int axis = 0; axis < system.dimensions; ++axis) {
    const std::string name = axis_names(3)[axis];
    bool free = std::ranges::none_of(
        anchored, [&](const auto& formula) { return variables(formula).contains(name); });
    for (int n = 0; n < 8 && free; ++n) {
      Configuration probe = landscape.starts[0];
      for (Vector& at : probe) at = scatter.near(at, landscape.motions[0].width, system.dimensions);
      const double before = potential.many_body(probe),
                   step = landscape.motions[0].width * std::pow(3, n);
      for (Vector& at : probe) at[axis] += step;
      free = std::abs(potential.many_body(probe) - before) <=
             1e-9 * (std::abs(before) + landscape.kinetic);
    }
    if (free) axes |= 1U << axis;
  }
  return axes;
}

void summarise(const Potential& potential, Landscape& landscape) {
  const config::System& system = potential.system();
  const Configuration& start = landscape.starts[0];
  landscape.lowest = potential.total(start);
  for (const Motion& motion : landscape.motions) {
    landscape.kinetic += system.dimensions * std::hypot(0.5 / system.beta, motion.frequency / 4);
  }
  for (const Vector& at : start) {
    for (int axis = 0; axis < 3; ++axis)
      landscape.centre[axis] += at[axis] / static_cast<double>(start.size());
  }
  for (const Vector& at : start)
    landscape.radius = std::max(landscape.radius, distance(at, landscape.centre));
}

/// `minima` are the starts before they were stepped aside.
void add_crossing(const Potential& potential, const std::vector<Configuration>& minima,
                  Landscape& landscape) {
  const std::optional<Configuration> crossing = find_crossing(potential, minima, landscape);
  if (!crossing) return;
  landscape.crossing = crossing;
  landscape.starts.push_back(landscape.starts[0]);
  const auto particle = carrier(potential.system(), minima[0], *crossing);
  if (particle && landscape.free_axes == 0 && landscape.own_wells[*particle].size() == 1)
    landscape.own_wells[*particle] = {minima[0][*particle], (*crossing)[*particle]};
}

}  // namespace

Landscape explore(const config::Config& config) try {
  const Potential potential(config.system);
  Landscape landscape;
  landscape.own_wells = find_wells(potential);
  landscape.wells = all_wells(config.system, landscape.own_wells);
  const std::vector<Configuration> minima = find_starts(potential, landscape.wells);
  landscape.starts = minima;
  require_lower_bound(potential, landscape.starts[0]);
  settle(potential, landscape);
  summarise(potential, landscape);
  if (landscape.lowest == INFINITY) {
    throw InputError(fmt::format(
        "{}: no start was found that keeps clear of the walls, the hard cores and infinite "
        "potentials; check that they leave room, or give positions with system.start",
        config::origin(config, "system.start")));
  }
  landscape.confined = is_confined(potential, landscape);
  landscape.free_axes = free_axes(potential, landscape);
  landscape.rugged = is_steep(potential, landscape);
  inspect_seams(potential, landscape);
  add_crossing(potential, minima, landscape);
  return landscape;
} catch (const Bottomless& fall) {
  const bool outward = distance(fall.near, {}) > 1e9;
  throw InputError(fmt::format(
      "{}: the potential has no lower bound: it falls without limit {}, so paths would {}; {}",
      config::origin(config, fall.key), outward ? "far from the origin" : "at a point",
      outward ? "run away" : "collapse there",
      outward ? "check the signs, or add a confining term or walls"
              : "soften the attraction, as in -1/sqrt(r^2 + a^2), or set system.hard_core"));
}

}  // namespace beadwork::landscape
