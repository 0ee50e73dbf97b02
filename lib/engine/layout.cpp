#include "engine/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "engine/placement.hpp"

namespace beadwork::engine {
namespace {

int power_of_two_near(double value, int largest) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<double>(value * 1.41, 1, largest))));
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
int longest_strip(const Model& model, const Costs& costs, const Layout& layout) {
  if (model.particles() > few_particles && (model.coupled() || model.bounded())) return 2;
  if (bead_cost(model, costs) > 400 || model.bounded()) return model.checkerboard ? 2 : 4;
  // A search for the time step has rings of every length, and all of them use one kernel.
  if (!model.config.path.slices) return 4;
  const bool wide = model.checkerboard && layout.block * model.system().dimensions > 3;
  const int strip = model.coordinates() == 1 ? 16 : wide ? 4 : 8;
  return model.doubles || model.fourth_order ? std::max(4, strip / 2) : strip;
}

/// The strips that suit the ring, a CPU's choice first.
std::vector<int> fitting_strips(const Model& model, int longest, int slices) {
  // A bridge should be a few strips, and smoothed estimators are quieter with many on the ring.
  const bool smoothed = model.virial && !model.exchange;
  while (longest > 4 && !model.checkerboard && longest * (smoothed ? 2 * longest - 1 : 8) > slices)
    longest /= 2;
  const auto is_wasteful = [&](int strip) {
    const int swept = swept_slices(model, slices, strip);
    return strip >= 2 * swept || (strip < swept && divide_up(swept, strip) * strip > 1.15 * swept);
  };
  int usual = longest;
  while (usual > 2 && is_wasteful(usual)) usual /= 2;
  std::vector<int> strips = {std::min(usual, slices + slices % 2)};
  if (!model.config.path.slices) return strips;
  // One size more than the longest can save a round of work-items.
  for (int strip = std::min(longest > 2 ? longest + 2 : 2, slices + slices % 2); strip >= 2;
       strip -= 2) {
    const bool overlong = strip > longest && (model.checkerboard || slices % longest == 0);
    if (strip != strips[0] && !overlong) strips.push_back(strip);
  }
  return strips;
}

bool measuring_is_costly(const Model& model) {
  return model.particles() > few_particles && model.coupled();
}

/// Single beads take about slices^2 sweeps to renew a path, and bridges a few.
int measure_period(const Model& model, int slices) {
  if (model.checkerboard) return power_of_two_near(std::max(16, slices), 64);
  return measuring_is_costly(model) || model.config.measure.heat_capacity ? 4 : 2;
}

void choose_periods(const Model& model, const device::Info& device, Layout& layout) {
  const double item_cost = layout.sweep_cost / layout.items();
  layout.walker_seconds =
      layout.sweep_cost / (device.compute_units * (device.gpu ? 1e11 : 4e9 * layout.lanes));
  const double sweep_seconds = layout.walker_seconds * layout.load.walkers * layout.load.ensembles;
  // Emptying the sums must cost little, and a launch cannot be shorter than a block.
  layout.block_sweeps = power_of_two_near(std::min(4e5 / item_cost, 0.05 / sweep_seconds), 4096);
  const auto enough_groups =
      std::bit_floor(static_cast<unsigned>(std::min(layout.groups(), layout.load.walkers / 16)));
  if (measuring_is_costly(model))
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
  const Costs costs = costs_of(model, formulas);
  layout.sweep_cost = bead_cost(model, costs) * model.particles() * load.slices;
  layout.measure_period = measure_period(model, load.slices);
  choose_blocks(model, formulas, layout);
  layout = place(model, costs, device, layout,
                 fitting_strips(model, longest_strip(model, costs, layout), load.slices));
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
