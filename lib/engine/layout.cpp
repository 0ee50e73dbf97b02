#include "engine/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace beadwork::engine {
namespace {

constexpr int few = 4;    ///< Up to this many particles fit a work-item's registers together.
constexpr int warp = 32;  ///< Work-items that a GPU runs in step, and the width of a tile.

int knob(const char* name, int value) {   // KNOB
  const char* text = std::getenv(name);   // KNOB
  return text ? std::atoi(text) : value;  // KNOB
}  // KNOB

int divide_up(int count, int part) { return (count + part - 1) / part; }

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
  const bool plain_pairs = model.has_pair && !model.many_body && formulas.pair_cost < 200 &&
                           (formulas.pair_kinds == 1 || particles <= few);
  if (!plain_pairs) return;
  const bool light = formulas.pair_cost < 20 && !model.doubles;
  layout.measure_block =
      particles <= few
          ? particles
          : knob("BW_MBLOCK", best_block(particles, light && !model.fourth_order ? 4 : 2));
  if (model.fourth_order || model.exchange || model.bounded()) return;
  if (particles <= few) {
    layout.block = model.checkerboard ? particles : 1;
  } else {
    layout.block =
        best_block(particles, (light ? 4 : 2) * (model.checkerboard && !layout.serial ? 2 : 1));
  }
  layout.block = knob("BW_BLOCK", layout.block);
}

int choose_strip(const Model& model, const Formulas& formulas, const device::Info& device,
                 const Layout& layout) {
  const int slices = layout.load.slices, particles = model.particles();
  const bool costly = bead_cost(model, formulas) > 400 || model.bounded();
  if (particles > few && (model.coupled() || model.bounded())) return 2;
  int strip = model.checkerboard ? (model.coordinates() == 1                        ? 16
                                    : layout.block * model.system().dimensions <= 3 ? 8
                                                                                    : 4)
                                 : (model.system().dimensions == 1 && particles == 1 ? 16 : 8);
  if (model.doubles || model.fourth_order) strip = std::max(4, strip / 2);
  if (costly) strip = model.checkerboard ? 2 : 4;
  // A search for the time step has rings of every length, and all of them use one kernel.
  if (!model.config.path.slices) return std::min(strip, 4);
  const double beads = 1.0 * slices * layout.load.walkers * layout.load.ensembles;
  const int least = model.checkerboard && model.coordinates() == 1 ? 8 : 4;
  while (strip > least && ((!model.checkerboard && strip * 8 > slices) || strip > slices ||
                           (!layout.serial && beads / strip < (model.checkerboard ? 200.0 : 100.0) *
                                                                  device.compute_units))) {
    strip /= 2;
  }
  while (strip > 2 && strip < slices && divide_up(slices, strip) * strip > 1.15 * slices)
    strip /= 2;
  // With too few beads to fill a GPU, the time of a sweep is that of one work-item.
  while (strip > 2 && model.checkerboard && !layout.serial &&
         beads / strip < 64.0 * device.compute_units)
    strip /= 2;
  return std::min(strip, slices + slices % 2);
}

void choose_crew(const Model& model, const device::Info& device, Layout& layout) {
  Shape& shape = layout.shape;
  shape.columns = shape.team = 1;
  if (layout.serial) return;
  const int largest = std::min(device.largest_group,
                               model.config.launch.work_group.value_or(knob("BW_ITEMS", 256)));
  const int strips = static_cast<int>(shape.strips);
  shape.columns = divide_up(strips, divide_up(strips, largest));
  if (model.particles() < 8 || !model.has_pair || model.many_body) return;
  const double walkers = 1.0 * layout.load.walkers * layout.load.ensembles;
  while (layout.items() * 2 <= largest &&
         static_cast<int>(shape.team) * 4 * 2 <= model.particles() &&
         walkers * layout.items() < 384.0 * device.compute_units) {
    shape.team *= 2;
  }
  shape.team = knob("BW_TEAM", shape.team);
  layout.teams = shape.team > 1 || model.exchange;
}

/// Sets the pitches and sizes for `packs` packs in a work-group.
void size_memory(const Model& model, int packs, Layout& layout) {
  Shape& shape = layout.shape;
  const int coordinates = model.coordinates(), slots = static_cast<int>(shape.slots);
  const bool local = layout.residence == Residence::local_memory;
  shape.packs = packs;
  layout.tiled =
      !layout.serial && layout.residence == Residence::global_memory && layout.items() > 1;
  layout.padded = !layout.serial&& local;
  shape.pitch = slots * coordinates + (layout.padded ? divide_up(slots, layout.strip) : 0);
  if (layout.padded && layout.items() == 1) shape.pitch |= 1U;
  shape.group_pitch =
      layout.tiled ? divide_up(slots * packs, warp) * warp * coordinates : shape.pitch * packs;
  const std::int64_t real_bytes = std::int64_t{layout.lanes} * model.number_bytes();
  layout.group_bytes = real_bytes * shape.group_pitch;
  layout.local_bytes = (local ? layout.group_bytes : 0) +
                       real_bytes * (layout.board_rows * layout.group_size() +
                                     (model.exchange ? model.particles() * packs : 0));
}

/// The packs in a work-group that leave the fewest of the GPU's lanes and units idle.
int choose_packs(const Model& model, const device::Info& device, Layout layout) {
  if (layout.serial) return 1;
  const int largest = std::min(device.largest_group, model.config.launch.work_group.value_or(256));
  int best = 1;
  double best_score = 0;
  for (int packs = 1; packs * layout.items() <= largest; ++packs) {
    size_memory(model, packs, layout);
    if (layout.local_bytes > device.local_bytes) break;
    if (model.config.launch.work_group) {
      best = packs;
      continue;
    }
    const int warps = divide_up(layout.group_size(), warp);
    const double rounds =
        std::ceil(1.0 * layout.groups() * layout.load.ensembles / device.compute_units);
    // A unit issues four warps at once, and holds too few work-groups to fill it with single ones.
    const double time = std::max(4.0, rounds * warps) * (warps == 1 && rounds > 32 ? 1.05 : 1) *
                        (1 + 0.005 * warps);
    if (1 / time > best_score * 1.001) std::tie(best, best_score) = std::pair(packs, 1 / time);
  }
  return knob("BW_PACKS", best);
}

void choose_residence(const Model& model, const device::Info& device, Layout& layout) {
  layout.residence = Residence::local_memory;
  size_memory(model, 1, layout);
  // A GPU needs several hundred work-items on a unit, and they all need their share of its memory.
  const double crowding = 1.0 * layout.load.walkers * layout.load.ensembles / device.compute_units;
  const bool crowds = !layout.serial && layout.local_bytes > 600 * layout.items() &&
                      crowding * static_cast<double>(layout.local_bytes) >
                          4.0 * static_cast<double>(device.local_bytes);
  if (layout.local_bytes > device.local_bytes || crowds)
    layout.residence = Residence::global_memory;
  if (layout.fixed && model.checkerboard && !model.shifts &&
      layout.shape.slots == static_cast<uint>(layout.strip) && layout.block == model.particles() &&
      layout.measure_block == model.particles() && !model.many_body && !model.bounded()) {
    layout.residence = Residence::registers;
  }
  layout.residence = static_cast<Residence>(knob("BW_RES", static_cast<int>(layout.residence)));
}

/// As many as let a compute unit hold all its work-groups at once, but no fewer than the loops
/// need.
int choose_registers(const Model& model, const device::Info& device, const Layout& layout) {
  constexpr int unit_registers = 65536;
  const int least = model.coordinates() == 1 && !model.doubles ? 80 : 128;
  if (!layout.fixed) return knob("BW_REGS", 128);
  const int warps = divide_up(layout.groups() * layout.load.ensembles, device.compute_units) *
                    divide_up(layout.group_size(), warp);
  const int most = unit_registers / (warp * divide_up(layout.group_size(), 4 * warp) * 4);
  return knob(
      "BW_REGS",
      std::min(
          {255, most, std::max(least, unit_registers / (warp * divide_up(warps, 4) * 4) / 8 * 8)}));
}

double survey_cost(const Model& model, int slices, bool serial) {
  const config::Measure& measure = model.config.measure;
  // An atomic addition takes a lane at a time on a CPU.
  const double count = serial ? 800 : 150, sum = serial ? 1200 : 400, particles = model.particles();
  const int points = slices / (model.fourth_order ? 2 : 1);
  return count *
             (static_cast<double>(measure.densities.size()) * Model::density_slices() * particles +
              (measure.pair_correlation ? model.pair_slices() * particles * particles / 2 : 0) +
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
  layout.measure_period = knob("BW_MEASURE", model.checkerboard                           ? 16
                                             : model.particles() > few && model.coupled() ? 4
                                                                                          : 2);
  if (model.curves.words > 0) {
    const double ratio = survey_cost(model, layout.load.slices, layout.serial) / layout.sweep_cost;
    layout.survey_period =
        power_of_two_near(std::max(12 * ratio, model.checkerboard ? 16.0 : 2.0), 1024);
  }
}

}  // namespace

int native_lanes(const device::Info& device, int number_bytes) {
  const int fitting = device.gpu ? 1 : std::clamp(device.float_lanes * 4 / number_bytes, 2, 16);
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(fitting)));
}

Layout choose_layout(const Model& model, const Formulas& formulas, const device::Info& device,
                     const Load& load) {
  const int axes = model.system().dimensions;
  Layout layout;
  layout.load = load;
  layout.lanes =
      model.config.launch.vector_width.value_or(native_lanes(device, model.number_bytes()));
  layout.serial =
      layout.lanes > 1 || (!device.gpu && model.config.launch.work_group.value_or(1) == 1);
  layout.sweep_cost = bead_cost(model, formulas) * model.particles() * load.slices;
  choose_blocks(model, formulas, layout);
  layout.strip = knob("BW_STRIP", choose_strip(model, formulas, device, layout));
  layout.owned = layout.serial && !model.checkerboard
                     ? (device.gpu ? 64 : 2048) / (layout.strip * layout.block)
                     : 1;

  Shape& shape = layout.shape;
  shape.slices = load.slices;
  shape.strips = divide_up(load.slices, layout.strip);
  layout.fixed = model.config.path.slices && (!layout.serial || shape.strips == 1);
  const bool gradients = (model.fourth_order && model.coupled()) || model.exchange,
             correlators = !model.config.measure.correlators.empty();
  shape.slots = shape.strips * layout.strip + (model.periodic() || gradients ? LINK_SLOTS : 0) +
                (gradients ? load.slices / 2 : 0) +
                (correlators ? divide_up(load.slices, model.coordinates()) : 0);
  choose_crew(model, device, layout);
  layout.team_row = model.checkerboard ? 1 : layout.block * (axes + 1);
  layout.board_rows = std::max(
      2, layout.team_row + (layout.teams ? std::max({axes, layout.strip / 2, layout.block}) : 0));
  choose_residence(model, device, layout);
  size_memory(model, choose_packs(model, device, layout), layout);
  layout.registers = choose_registers(model, device, layout);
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
    walkers = std::max(
        64.0, heavy ? std::min(filling, (model.exchange ? 1.0 : 2.0) * device.compute_units)
                    : std::min(filling, 16384.0));
  }
  const double bytes =
      4.0 * static_cast<double>(model.walker_numbers(slices)) * model.number_bytes();
  walkers = std::min(walkers, std::max(1.0, static_cast<double>(device.memory_bytes) / 4 / bytes));
  return static_cast<int>(std::min(1e6, std::floor(walkers) * ranks));
}

}  // namespace beadwork::engine
