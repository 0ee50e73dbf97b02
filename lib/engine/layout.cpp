#include "engine/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "engine/placement.hpp"

namespace beadwork::engine {
namespace {

int power_of_two_near(double value, int largest) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<double>(value * 1.41, 1, largest))));
}

/// Operations to offer one bead a move.
double bead_cost(const Model& model, const Formulas& formulas) {
  const int axes = model.system().dimensions;
  const double pair =
      (model.has_pair ? formulas.pair_cost + axes * (model.periodic() ? 5 : 2) : 0) +
      (model.system().hard_core > 0 ? 60 : 0);
  const double terms = formulas.external_cost + formulas.many_body_cost +
                       pair * (model.particles() - 1) +
                       40.0 * static_cast<double>(model.system().walls.size());
  return 22 * axes + terms * (model.fourth_order ? 5 : 2);
}

/// The block that wastes least where the last one overlaps.
int best_block(int particles, int largest) {
  int best = 1;
  const auto cost = [&](int block) { return divide_up(particles, block) * (block + 0.5); };
  for (int block = 2; block <= std::min(largest, particles); ++block) {
    if (cost(block) <= cost(best)) best = block;
  }
  return best;
}

void choose_blocks(const Model& model, const Formulas& formulas, Layout& layout) {
  const int particles = model.particles();
  const bool few = particles <= few_particles;
  if (!model.has_pair || model.many_body || formulas.pair_cost >= 200 ||
      (formulas.pair_kinds > 1 && !few))
    return;
  const bool light = formulas.pair_cost < 20 && !model.doubles;
  layout.measure_block =
      few ? particles : best_block(particles, light && !model.fourth_order ? 4 : 2);
  if (model.fourth_order || model.exchange || model.bounded()) return;
  const int largest = (light ? 4 : 2) * (model.checkerboard ? 2 : 1);
  layout.block = !few ? best_block(particles, layout.serial ? largest : std::max(largest, 4))
                 : model.checkerboard ? particles
                                      : 1;
}

/// Longer strips share more of their loads and random numbers, until the registers run out.
int longest_strip(const Model& model, const Formulas& formulas, const Layout& layout) {
  if (model.particles() > few_particles && (model.coupled() || model.bounded())) return 2;
  if (bead_cost(model, formulas) > 400 || model.bounded()) return model.checkerboard ? 2 : 4;
  // A search for the time step has rings of every length, and all of them use one kernel.
  if (!model.config.path.slices) return 4;
  const bool wide = model.checkerboard && layout.block * model.system().dimensions > 3;
  const int strip = model.coordinates() == 1 ? 16 : wide ? 4 : 8;
  return model.doubles || model.fourth_order ? std::max(4, strip / 2) : strip;
}

/// The longest strip that suits the ring: it wastes little, and a bridge can be a few of them.
int fitting_strip(const Model& model, int strip, int slices) {
  while (strip > 4 && !model.checkerboard && strip * 8 > slices) strip /= 2;
  while (strip > 2 && (strip >= 2 * slices ||
                       (strip < slices && divide_up(slices, strip) * strip > 1.15 * slices)))
    strip /= 2;
  return std::min(strip, slices + slices % 2);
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

void choose_periods(const Model& model, const device::Info& device, Layout& layout) {
  const double item_cost = layout.sweep_cost / layout.items();
  layout.walker_seconds =
      layout.sweep_cost / (device.compute_units * (device.gpu ? 1e11 : 4e9 * layout.lanes));
  const double sweep_seconds = layout.walker_seconds * layout.load.walkers * layout.load.ensembles;
  // Emptying the sums must cost little, and a launch cannot be shorter than a block.
  layout.block_sweeps = power_of_two_near(std::min(4e5 / item_cost, 0.05 / sweep_seconds), 4096);
  const bool costly = model.particles() > few_particles && model.coupled();
  layout.measure_period = model.checkerboard                             ? 16
                          : costly || model.config.measure.heat_capacity ? 4
                                                                         : 2;
  const auto enough_groups =
      std::bit_floor(static_cast<unsigned>(std::min(layout.groups(), layout.load.walkers / 16)));
  if (costly)
    layout.stagger = std::clamp(static_cast<int>(enough_groups), 1, layout.measure_period);
  if (model.curves.words > 0) {
    const double ratio = survey_cost(model, layout.load.slices, layout.serial) / layout.sweep_cost;
    layout.survey_period =
        power_of_two_near(std::max(10 * ratio, model.checkerboard ? 16.0 : 2.0), 1024);
  }
}

}  // namespace

int native_lanes(const device::Info& device, int number_bytes) {
  const int fitting = device.gpu ? 1 : std::clamp(device.float_lanes * 4 / number_bytes, 2, 16);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(fitting)));
}

Layout choose_layout(const Model& model, const Formulas& formulas, const device::Info& device,
                     const Load& load) {
  const config::Launch& given = model.config.launch;
  Layout layout;
  layout.load = load;
  layout.lanes = given.vector_width.value_or(native_lanes(device, model.number_bytes()));
  layout.serial = layout.lanes > 1 || (!device.gpu && given.work_group.value_or(1) == 1);
  layout.sweep_cost = bead_cost(model, formulas) * model.particles() * load.slices;
  choose_blocks(model, formulas, layout);
  layout.strip = fitting_strip(model, longest_strip(model, formulas, layout), load.slices);
  Layout shorter = layout;
  double time = place(model, device, layout);
  // Shorter strips give a GPU more work-items, if the ensemble does not fill it.
  while (layout.fixed && !layout.serial && shorter.strip > (model.checkerboard ? 2 : 4)) {
    shorter.strip = static_cast<int>(std::bit_ceil(static_cast<unsigned>(shorter.strip)) / 2);
    const double other = place(model, device, shorter);
    if (other < 0.97 * time) std::tie(layout, time) = std::pair(shorter, other);
  }
  choose_periods(model, device, layout);
  return layout;
}

int choose_walkers(const Model& model, const Formulas& formulas, const device::Info& device,
                   int slices, int ensembles, int ranks) {
  const Layout layout = choose_layout(model, formulas, device, {slices, 1 << 20, 1});
  const bool heavy = model.particles() >= 16 && model.coupled();
  double walkers =
      std::max(heavy ? 32.0 : 128.0, 2.0 * device.compute_units * layout.lanes * (heavy ? 0.5 : 1));
  if (!layout.serial) {
    const double filling = 768.0 * device.compute_units / layout.items() / ensembles;
    walkers = std::max(64.0, heavy ? (model.exchange ? 1.0 : 3.0) * device.compute_units
                                   : std::min(filling, 16384.0));
  }
  const double bytes =
      4.0 * static_cast<double>(model.walker_numbers(slices)) * model.number_bytes();
  walkers = std::min(walkers, std::max(1.0, static_cast<double>(device.memory_bytes) / 4 / bytes));
  return static_cast<int>(std::min(1e6, std::floor(walkers) * ranks));
}

}  // namespace beadwork::engine
