#include "engine/cost.hpp"

#include <algorithm>
#include <cmath>

namespace beadwork::engine {
namespace {

/// Instructions of one work-item for one particle in one sweep.
struct Work {
  double partners = 0;  ///< In loops that read them.
  double other = 0;
};

/// The cost of strips that do not fit the ring, the sweep, or whole blocks of random numbers.
double raggedness(const Model& model, const Layout& layout) {
  const int strip = layout.strip;
  const bool misfit = model.checkerboard ? strip > 2 && strip * layout.block % 4 != 0
                                         : layout.shape.slices % strip != 0;
  return (misfit ? 1.14 : 1) * (layout.shape.swept % strip != 0 ? 1.14 : 1);
}

Work work_of(const Model& model, const Costs& costs, const Layout& layout) {
  const Shape& shape = layout.shape;
  const int axes = model.system().dimensions, particles = model.particles(), strip = layout.strip;
  const int columns = static_cast<int>(shape.columns), team = static_cast<int>(shape.team);
  const double terms = model.fourth_order ? 4.5 : 1.5, pair = terms * costs.pair;
  const double bead = (model.checkerboard ? 28 : 40) * axes + terms * costs.own;
  // A bridge spans about a third of the ring, and its work-items add up each other's sums.
  const double segment = std::min<double>(columns, shape.strips / 3.0);
  const double sums = std::min(segment, FOLDED_COLUMNS + segment / FOLD) * 2.5 * (axes + 0.5);
  // Few particles give a work-item little else to do while it waits at a barrier.
  const double exposed = particles <= few_particles ? 2 : 1;
  const double moves = strip * bead * raggedness(model, layout) +
                       (model.checkerboard ? 80 * exposed : (600 * exposed + sums) / layout.block);
  const double partners = divide_up(particles - layout.block, team) + layout.block - 1;
  const double measuring =
      (strip * (40 * axes + pair * (particles - (layout.measure_block + 1) / 2.0)) + 100 * axes) *
      divide_up(static_cast<int>(shape.strips), columns) / team;
  const double helpers = layout.teams ? std::clamp(layout.items() / 5.0, 1.0, 16.0) : 1;
  const double worm = 0.64 * worm_moves(model) * (moves / particles + strip * pair / helpers);
  return {
      layout.windows() * strip * pair * partners,
      layout.windows() * moves + measuring / layout.measure_period + (model.exchange ? worm : 0)};
}

/// How many more warps it takes to hide the loads of partners that have left the unit's cache.
double waiting(const Model& model, const Costs& costs, const Layout& layout, int groups) {
  if (layout.residence != Residence::global_memory || !model.has_pair) return 0;
  const double slices = model.checkerboard ? 1 : layout.strip * (model.fourth_order ? 1.5 : 1);
  const double bytes = slices * groups * layout.shape.packs * layout.shape.columns *
                       model.coordinates() * model.number_bytes();
  const double cache = 0.75 * static_cast<double>(unit_cache_bytes - groups * layout.local_bytes);
  const double exposure =
      model.checkerboard ? 3 : (model.fourth_order ? 11.5 : 5.3) * std::min(1.0, 16 / costs.pair);
  return exposure * std::clamp(std::log2(bytes / cache), 0.0, 3.0);
}

}  // namespace

Costs costs_of(const Model& model, const Formulas& formulas) {
  const config::System& system = model.system();
  const int distance = system.dimensions * (model.periodic() ? 5 : 2);
  return {formulas.external_cost + formulas.many_body_cost +
              40.0 * static_cast<double>(system.walls.size()),
          (model.has_pair ? formulas.pair_cost + distance : 0) + (system.hard_core > 0 ? 60.0 : 0)};
}

double bead_cost(const Model& model, const Costs& costs) {
  const double terms = costs.own + costs.pair * (model.particles() - 1);
  return 22 * model.system().dimensions + terms * (model.fourth_order ? 5 : 2);
}

double survey_cost(const Model& model, int slices, bool serial) {
  const config::Measure& measure = model.config.measure;
  // An atomic addition takes a lane at a time on a CPU.
  const double count = serial ? 300 : 100, sum = serial ? 500 : 200, particles = model.particles();
  const int points = slices / (model.fourth_order ? 2 : 1);
  return count * (static_cast<double>(measure.densities.size()) * density_slices * particles +
                  (measure.pair_correlation ? particles * particles / 2 : 0) +
                  (model.exchange ? particles * 2 : 0)) +
         static_cast<double>(model.waves.size()) * (25 * particles + sum) +
         static_cast<double>(measure.correlators.size()) *
             (10 * points * particles + model.lags(slices) * (sum + 8.0 * std::min(points, 32)));
}

int groups_on_a_unit(const Layout& layout) {
  const int warps = schedulers * (unit_registers / schedulers / warp / layout.registers);
  const auto by_memory = (unit_cache_bytes - (28 << 10)) / (layout.local_bytes + 1024);
  return std::min({warps / divide_up(layout.group_size(), warp), static_cast<int>(by_memory), 32});
}

double gpu_time(const Model& model, const Costs& costs, int compute_units, const Layout& layout) {
  const int warps = divide_up(layout.group_size(), warp);
  const int room = std::max(1, groups_on_a_unit(layout));
  const double wanted = 1.0 * layout.groups() * layout.load.ensembles / compute_units;
  const int groups = std::min(room, static_cast<int>(std::ceil(wanted)));
  // The busiest scheduler sets most of the time, and it takes over two warps to keep one busy.
  const double mean = 1.0 * groups * warps / schedulers;
  const double load = std::lerp(mean, std::ceil(mean), 0.6);
  const Work work = work_of(model, costs, layout);
  double time = work.other * std::hypot(load, 2) +
                work.partners * std::hypot(load, 2 + waiting(model, costs, layout, groups));
  // However few groups are left for a second wave, it lasts as long as one of them alone.
  const double alone = std::hypot(1.0 * warps / schedulers, 2) / std::hypot(load, 2);
  if (wanted > room) time *= std::max(wanted / room, 1 + alone);
  time *= (1 + 0.011 * warps) / layout.shape.swept;
  if (layout.residence == Residence::global_memory) time *= 1.16;
  time *= 1 + 0.09 * std::log2(layout.windows());
  // Values that find no register go to memory.
  if (layout.registers < 168 && model.particles() > few_particles) time *= 1.07;
  if (layout.registers < 168 && layout.strip > 8 && model.coordinates() > 1) time *= 1.15;
  return time;
}

}  // namespace beadwork::engine
