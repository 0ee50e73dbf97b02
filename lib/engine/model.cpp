#include "engine/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "config/limits.hpp"
#include "config/read.hpp"
#include "engine/interface.hpp"
#include "engine/probes.hpp"
#include "engine/rewrite.hpp"
#include "landscape/potential.hpp"

namespace beadwork::engine {
namespace {

static_assert(config::limits::observables <= MAX_CORRELATORS);

using config::Statistics;
using landscape::Smoothness;

[[noreturn]] void refuse(const Model& model, const std::string& key, const std::string& text) {
  throw InputError(fmt::format("{}: {}", config::origin(model.config, key), text));
}

void choose_action(Model& model) {
  const config::Path& path = model.config.path;
  const Smoothness smoothness = model.landscape.smoothness;
  const bool broken = smoothness == Smoothness::broken || model.bounded();
  if (path.action == config::Action::fourth_order && broken) {
    refuse(model, "path.action",
           "the fourth-order action needs a potential without jumps, walls or hard cores; use "
           "action = primitive, or leave it to the program");
  }
  const bool suits =
      !broken && smoothness == Smoothness::smooth && path.slices.value_or(2) % 2 == 0;
  model.fourth_order = path.action == config::Action::fourth_order ||
                       (path.action == config::Action::automatic && suits);
  model.virial = !broken && (!model.fourth_order || smoothness == Smoothness::smooth);
  model.plain_virial = model.virial && model.landscape.confined;
  model.estimators = model.virial ? BLOCK_LEVELS + 2 : 1;
}

void choose_moves(Model& model) {
  const config::System& system = model.system();
  for (const auto& species : system.species) {
    if (species.count < 2 || species.statistics == Statistics::distinguishable) continue;
    model.exchange = true;
    model.fermions = model.fermions || species.statistics == Statistics::fermions;
  }
  model.checkerboard = model.config.run.moves == config::Moves::checkerboard;
  if (model.exchange && model.checkerboard) {
    refuse(model, "run.moves",
           "single-bead moves cannot exchange bosons or fermions; use moves = auto");
  }
  if (model.exchange && model.periodic() && model.config.path.slices == 1) {
    refuse(model, "path.slices",
           "on one slice, exchanged particles cannot wind around a box; use at least 2");
  }
  const unsigned free_axes = model.landscape.free_axes;
  if (model.exchange && free_axes != 0 && !model.coupled()) {
    refuse(model, "system.statistics",
           "nothing holds these identical particles together, so they have no equilibrium; add a "
           "trap, walls or a box");
  }
  model.cluster = model.coupled() && free_axes == (1U << system.dimensions) - 1;
  // In a box single beads alone would never change a winding.
  model.shifts = !model.checkerboard || model.periodic();
  const bool anchored = std::ranges::any_of(
      system.species, [](const auto& species) { return !species.external.is_zero(); });
  model.collective = !model.checkerboard && model.coupled() && (anchored || !model.periodic()) &&
                     (!model.many_body || model.cluster);
  const bool several_wells = std::ranges::any_of(
      model.landscape.own_wells, [](const auto& wells) { return wells.size() > 1; });
  model.tunnels = !model.checkerboard && (several_wells || (anchored && model.periodic()));
  model.winding = model.exchange && model.periodic();
  model.area = model.exchange && !model.periodic() && system.dimensions > 1 && !model.cluster;
}

/// Particles of one species and about one mass share their step sizes.
void choose_classes(Model& model) {
  std::map<std::pair<double, int>, int> kinds;
  const auto kind_of = [](const config::Particle& particle) {
    return std::pair(std::round(std::log(particle.inertia)), particle.species);
  };
  for (const auto& particle : model.system().particles) kinds[kind_of(particle)] = 0;
  const int count = static_cast<int>(kinds.size());
  model.classes = std::min(count, MAX_CLASSES);
  for (int number = 0; auto& kind : kinds) kind.second = number++ * model.classes / count;
  for (const auto& particle : model.system().particles)
    model.step_class.push_back(kinds[kind_of(particle)]);
}

/// Whether single precision would show in the result.
bool needs_doubles(const Model& model) {
  const landscape::Landscape& land = model.landscape;
  const config::System& system = model.system();
  double farthest = 0, shortest_link = INFINITY, largest = std::abs(land.lowest);
  for (const auto& start : land.starts) {
    for (const auto& at : start) farthest = std::max(farthest, landscape::distance(at, {}));
  }
  if (system.box) farthest += landscape::distance(system.box->lengths, {});
  for (std::size_t particle = 0; particle < land.motions.size(); ++particle) {
    const auto& motion = land.motions[particle];
    const double slices = model.config.path.slices.value_or(
        16 + static_cast<int>(std::min(1e4, 16 * system.beta * motion.frequency)));
    const double link = std::sqrt(system.beta / (slices * system.particles[particle].inertia));
    farthest = std::max(farthest, motion.width);
    shortest_link = std::min({shortest_link, link, motion.width});
  }
  const landscape::Potential potential(system);
  largest = std::max(largest, std::abs(potential.external(0, land.starts[0][0])));
  const auto too_fine = [&](const config::ErrorGoal& goal) {
    return goal.observable == "energy" && goal.error < 3e-6 * (largest + land.kinetic);
  };
  const bool extreme =
      shortest_link < 1e-8 || farthest > 1e8 || land.kinetic < 1e-12 || land.kinetic > 1e12;
  return extreme || farthest > 2000 * shortest_link || largest > 200 * land.kinetic ||
         std::ranges::any_of(model.config.run.errors, too_fine);
}

TallyIndex index_tallies(const Model& model) {
  const config::Measure& measure = model.config.measure;
  TallyIndex index;
  const auto take = [&](bool wanted, std::size_t count = 1) {
    if (!wanted) return -1;
    return std::exchange(index.count, index.count + static_cast<int>(count));
  };
  index.weight = take(true);
  index.closed = take(model.exchange);
  index.potential = take(true);
  index.kinetic = take(true, model.system().species.size() * model.estimators);
  index.restored = take(model.cutoff);
  index.dilation = take(measure.pressure);
  index.heat_slope = take(measure.heat_capacity);
  index.energy_product = take(measure.heat_capacity);
  index.flow = take(model.winding || model.area);
  index.inertia = take(model.area);
  index.escaped = take(model.cluster);
  index.observables = take(true, measure.observables.size() + measure.pair_observables.size());
  index.measured = index.count;
  index.beads_offered = take(true, model.classes);
  index.beads_accepted = take(true, model.classes);
  index.shifts_offered = take(model.shifts, model.classes + (model.collective ? 1 : 0));
  index.shifts_accepted = take(model.shifts, model.classes + (model.collective ? 1 : 0));
  index.beads_shifted = take(model.shifts);
  index.not_a_number = take(true);
  index.swaps = take(model.exchange);
  index.closings = take(model.exchange);
  index.rewindings = take(model.winding);
  return index;
}

CurveIndex index_curves(const Model& model) {
  const config::Measure& measure = model.config.measure;
  CurveIndex index;
  index.correlators = 1;  // The weight comes first.
  index.waves = index.correlators + static_cast<int>(measure.correlators.size()) * (most_lags + 1);
  index.fixed_count = index.waves + static_cast<int>(model.waves.size());
  index.pairs = index.densities = index.fixed_count * LIMBS;
  for (const auto density : measure.densities)
    index.pairs += histogram_words(density, measure.bins);
  index.cycles = index.pairs + (measure.pair_correlation ? measure.bins + 1 : 0);
  index.words = index.cycles + (model.exchange ? model.particles() : 0);
  if (index.words == LIMBS) index.words = 0;
  return index;
}

}  // namespace

std::pair<int, int> density_axes(config::Density density) {
  if (density <= config::Density::radial) return {static_cast<int>(density), no_axis};
  return {density == config::Density::yz ? 1 : 0, density == config::Density::xy ? 1 : 2};
}

int worm_moves(const Model& model) {
  // In a liquid most of them fail, and they are what sets the time to equilibrium.
  const int moves = model.particles() * (model.has_pair && model.particles() >= 16 ? 2 : 1);
  return 4 * std::clamp(moves / 4, 1, 128);
}

std::size_t Model::walker_numbers(int slices) const {
  return static_cast<std::size_t>(slices + (periodic() || exchange ? LINK_SLOTS : 0)) *
         coordinates();
}

int Model::lag_step(int slices) const {
  const int unit = fourth_order ? 2 : 1, span = 2 * (most_lags - 1) * unit;
  return (slices + span - 1) / span * unit;
}

Model make_model(config::Config config, std::optional<bool> doubles) {
  Model model;
  simplify_system(config);
  model.landscape = landscape::explore(config);
  model.config = std::move(config);
  const config::System& system = model.system();
  model.has_pair = landscape::has_pairs(system);
  model.many_body = !system.potential.is_zero();
  model.cutoff = model.has_pair && system.box && system.box->cutoff;
  choose_action(model);
  choose_moves(model);
  choose_classes(model);
  const config::Precision precision = model.config.run.precision;
  model.doubles = doubles.value_or(precision == config::Precision::automatic
                                       ? needs_doubles(model)
                                       : precision == config::Precision::double_);
  size_up_formulas(model);
  model.waves = choose_waves(model);
  model.tallies = index_tallies(model);
  model.curves = index_curves(model);
  return model;
}

}  // namespace beadwork::engine
