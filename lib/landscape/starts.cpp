#include "landscape/starts.hpp"

#include <algorithm>
#include <cmath>

#include "landscape/search.hpp"
#include "landscape/wells.hpp"

namespace beadwork::landscape {
namespace {

/// Adds the particles one by one, each at the lowest of several places near a well or a particle.
Configuration assemble(const Potential& potential, const std::vector<Vector>& wells,
                       std::size_t number, Scatter& scatter) {
  const config::System& system = potential.system();
  const std::size_t count = system.particles.size();
  Configuration positions(count);
  for (std::size_t particle = 0; particle < count; ++particle) {
    const double length = std::sqrt(system.beta / system.particles[particle].inertia);
    const Vector& well = wells[(number + particle * (number / wells.size())) % wells.size()];
    Spot best{well, NAN};
    for (int n = 0; n < 24 || (n < 4000 && !std::isfinite(best.energy)); ++n) {
      const auto other =
          static_cast<std::size_t>(scatter.uniform() * static_cast<double>(particle));
      const double reach =
          scatter.scale(0.05, n < 24 ? 5 : 500) * std::max(length, system.hard_core);
      const Vector at =
          n == 0 && particle == 0
              ? well
              : scatter.near(
                    n % 2 == 1 && particle > 0 && wells.size() == 1 ? positions[other] : well,
                    reach, system.dimensions);
      const double energy = potential.around(positions, particle, particle, at, true);
      if (lower(energy, best.energy)) best = {at, energy};
      if (count == 1 && std::isfinite(energy)) break;
    }
    positions[particle] = best.at;
  }
  return positions;
}

/// `potential` says nothing until the last particle is there, so the others need another choice.
void gather(const Potential& potential, Configuration& positions, Scatter& scatter) {
  const config::System& system = potential.system();
  const std::size_t count = positions.size();
  for (std::size_t turn = 0; turn < 2 * count; ++turn) {
    const std::size_t particle = turn % count;
    const double length = std::sqrt(system.beta / system.particles[particle].inertia);
    Spot best{positions[particle],
              potential.around(positions, count, particle, positions[particle], true)};
    for (std::size_t n = 0; n < 24; ++n) {
      const Vector at = scatter.near(positions[(particle + 1 + n % (count - 1)) % count],
                                     scatter.scale(0.05, 5) * length, system.dimensions);
      const double energy = potential.around(positions, count, particle, at, true);
      if (lower(energy, best.energy)) best = {at, energy};
    }
    positions[particle] = best.at;
  }
}

/// Reaches wells that `assemble` passes over, as it keeps only the lowest of its tries.
void shake(const Potential& potential, Configuration& positions, Scatter& scatter) {
  const config::System& system = potential.system();
  for (std::size_t particle = 0; particle < positions.size(); ++particle) {
    const double length = std::sqrt(system.beta / system.particles[particle].inertia);
    const Vector at =
        scatter.near(positions[particle], scatter.scale(0.05, 5) * length, system.dimensions);
    if (std::isfinite(potential.around(positions, positions.size(), particle, at, true)))
      positions[particle] = at;
  }
}

/// Whether it costs well over the temperature to take away any few of the particles.
bool holds_together(const Potential& potential, const Configuration& positions) {
  const config::System& system = potential.system();
  const double least = potential.total(positions) + 5 / system.beta;
  const double far = 1e6 * std::sqrt(system.beta / system.particles[0].inertia);
  for (unsigned part = 1; part + 1 < 1U << positions.size(); ++part) {
    Configuration apart = positions;
    for (std::size_t n = 0; n < apart.size(); ++n) apart[n][0] += (part >> n & 1U) * far;
    if (potential.total(apart) < least) return false;
  }
  return true;
}

void relax(const Potential& potential, Configuration& positions) {
  const config::System& system = potential.system();
  const std::size_t count = positions.size();
  const bool thorough = count <= 8 || !system.potential.is_zero();
  for (int pass = 0; pass < (count <= 8 ? 12 : count <= 64 ? 2 : 1); ++pass) {
    for (std::size_t particle = 0; particle < count; ++particle) {
      const Function energy = [&](const Vector& at) {
        return potential.around(positions, count, particle, at, true);
      };
      const double length = std::sqrt(system.beta / system.particles[particle].inertia);
      const Spot spot = descend(energy, system.dimensions, positions[particle], 0.05 * length,
                                thorough ? 150 : 8);
      if (thorough && bottomless(energy, spot, 1 / system.beta)) {
        throw Bottomless{system.potential.is_zero() ? "system.pair" : "system.potential", spot.at};
      }
      // A particle that is only pushed away has no best place.
      if (distance(spot.at, positions[particle]) < 1e3 * length) positions[particle] = spot.at;
    }
  }
}

}  // namespace

std::vector<Configuration> find_starts(const Potential& potential,
                                       const std::vector<Vector>& wells) {
  const config::System& system = potential.system();
  if (!system.start.empty()) return {system.start};
  const std::size_t count = system.particles.size();
  const bool coupled = has_pairs(system) || !system.potential.is_zero();
  const std::size_t tries = coupled && count <= 8 ? most_wells : wells.size();
  const std::size_t shaken = coupled && count > 1 && count <= 8 && !system.box ? tries : 0;
  Scatter scatter;
  std::vector<std::pair<double, Configuration>> found;
  for (std::size_t number = 0; number < tries + shaken; ++number) {
    Configuration positions = assemble(potential, wells, number, scatter);
    if (count > 1 && !system.potential.is_zero()) gather(potential, positions, scatter);
    if (number >= tries) shake(potential, positions, scatter);
    if (count > 1 || coupled) relax(potential, positions);
    found.emplace_back(potential.total(positions), positions);
  }
  std::ranges::stable_sort(found, lower, [](const auto& start) { return start.first; });
  // Starts that are far higher than the best would only have to leave again.
  const Configuration& best = found.front().second;
  const Function energy = [&](const Vector& at) {
    return potential.around(best, count, 0, at, true);
  };
  const Motion motion =
      motion_at(energy, system.dimensions, best[0], system.particles[0].inertia, system.beta);
  const double ceiling = ceiling_above(found.front().first, motion, system);
  // Pieces of a cluster would not find each other again.
  if (shaken > 0 && holds_together(potential, found.front().second)) {
    std::erase_if(found,
                  [&](const auto& start) { return !holds_together(potential, start.second); });
  }
  std::vector<Configuration> starts;
  for (const auto& [level, positions] : found) {
    const auto same = [&, &next = positions](const Configuration& known) {
      return weighted_distance(system, known, next) <
             0.1 * motion.width * std::sqrt(system.particles[0].inertia);
    };
    if (starts.empty() || (level <= ceiling && std::ranges::none_of(starts, same)))
      starts.push_back(positions);
  }
  return starts;
}

}  // namespace beadwork::landscape
