#include "engine/placement.hpp"

#include <algorithm>
#include <cmath>

namespace beadwork::engine {
namespace {

// The make of a GPU's compute unit, which OpenCL does not tell. Others differ in speed only.
constexpr int warp = 32;  ///< Work-items that run in step, and the width of a tile.
constexpr int schedulers = 4;
constexpr int unit_registers = 65536;
constexpr double unit_cache_bytes = 200e3;

/// Loops over many partners run best with few work-items, which have many registers and whose
/// slices stay in the unit's cache.
bool has_many_partners(const Model& model) {
  return model.particles() >= 8 && model.has_pair && !model.many_body;
}

/// The columns whose slices fit a unit's cache.
double cached_columns(const Model& model) {
  return unit_cache_bytes / (model.coordinates() * model.number_bytes());
}

/// Large blocks on a long ring fill a unit without teams, which spares the work that a team
/// repeats.
int partner_warps(const Model& model, const Layout& layout) {
  const double cached = cached_columns(model) / warp;
  const bool long_ring = layout.shape.strips >= 8 * warp;
  return layout.block > 4 && long_ring && cached >= 8 && cached < 12 ? 8 : 12;
}

double all_walkers(const Layout& layout) {
  return 1.0 * layout.load.walkers * layout.load.ensembles;
}

int largest_group(const Model& model, const device::Info& device, int usual) {
  // Other makes of GPU cannot be held to a number of registers, and refuse large groups.
  if (!device.register_limits) usual = std::min(usual, 256);
  return std::min(device.largest_group, model.config.launch.work_group.value_or(usual));
}

void count_slots(const Model& model, Layout& layout) {
  Shape& shape = layout.shape;
  const int slices = layout.load.slices;
  shape.slices = slices;
  shape.strips = divide_up(slices, layout.strip);
  const bool gradients = (model.fourth_order && model.coupled()) || model.exchange;
  shape.slots = shape.strips * layout.strip;
  if (model.periodic() || gradients) shape.slots += LINK_SLOTS;
  if (gradients) shape.slots += slices / 2;
  if (!model.config.measure.correlators.empty())
    shape.slots += divide_up(slices, model.coordinates());
}

void choose_crew(const Model& model, const device::Info& device, Layout& layout) {
  Shape& shape = layout.shape;
  shape.columns = shape.team = 1;
  if (layout.serial) return;
  const int strips = static_cast<int>(shape.strips), largest = largest_group(model, device, 256);
  const auto spread_over = [&](int most) {
    shape.columns = divide_up(strips, divide_up(strips, most));
  };
  spread_over(largest);
  if (!has_many_partners(model)) return;

  const int wanted_items = partner_warps(model, layout) * warp;
  const double columns =
      std::min(cached_columns(model), all_walkers(layout) * shape.columns / device.compute_units);
  // Single beads can go round the ring in windows of any size; a bridge needs its whole segment.
  const int fewest_columns = std::min(static_cast<int>(shape.columns), model.checkerboard ? warp
                                                                       : strips > 256     ? 128
                                                                                          : 64);
  const int most_items = largest_group(model, device, layout.fixed ? wanted_items : 256);
  while (shape.team * columns < 0.9 * wanted_items &&
         (shape.team == 1 ||
          static_cast<int>(shape.team) * (model.checkerboard ? 32 : 8) <= model.particles()) &&
         static_cast<int>(shape.team) * 2 * fewest_columns <= largest) {
    shape.team *= 2;
  }
  const int team = static_cast<int>(shape.team);
  if (layout.items() > most_items)
    spread_over(std::max(fewest_columns,
                         (all_walkers(layout) > 2 * device.compute_units ? 128 : largest) / team));
  layout.teams = team > 1 || model.exchange;
}

/// Sets the pitches and sizes for `packs` packs in a work-group.
void size_memory(const Model& model, int packs, Layout& layout) {
  Shape& shape = layout.shape;
  const int coordinates = model.coordinates(), slots = static_cast<int>(shape.slots);
  const bool local = layout.residence == Residence::local_memory;
  shape.packs = packs;
  layout.tiled =
      !layout.serial && layout.residence == Residence::global_memory && layout.items() > 1;
  layout.padded = local && !layout.serial;
  shape.pitch = slots * coordinates + (layout.padded ? divide_up(slots, layout.strip) : 0);
  if (layout.padded && layout.items() == 1) shape.pitch |= 1U;
  shape.group_pitch =
      layout.tiled ? divide_up(slots * packs, warp) * warp * coordinates : shape.pitch * packs;
  const std::int64_t real_bytes = std::int64_t{layout.lanes} * model.number_bytes();
  const int shared_reals =
      layout.board_rows * layout.group_size() + (model.exchange ? model.particles() * packs : 0);
  layout.group_bytes = real_bytes * shape.group_pitch;
  layout.local_bytes = (local ? layout.group_bytes : 0) + real_bytes * shared_reals;
}

void choose_residence(const Model& model, const device::Info& device, Layout& layout) {
  layout.residence = Residence::local_memory;
  size_memory(model, 1, layout);
  // A GPU needs several hundred work-items on a unit, and they all need their share of its memory.
  const double wanted_bytes =
      all_walkers(layout) / device.compute_units * static_cast<double>(layout.local_bytes);
  const bool crowded = !layout.serial && layout.local_bytes > 600 * layout.items() &&
                       wanted_bytes > unit_cache_bytes;
  if (layout.local_bytes > device.local_bytes || crowded)
    layout.residence = Residence::global_memory;
  const bool one_strip = layout.fixed && layout.shape.slots == static_cast<uint>(layout.strip);
  const bool one_block =
      layout.block == model.particles() && layout.measure_block == model.particles();
  if (one_strip && one_block && !model.shifts && !model.many_body && !model.bounded())
    layout.residence = Residence::registers;
}

int warps_on_a_unit(const device::Info& device, const Layout& layout) {
  return divide_up(layout.groups() * layout.load.ensembles, device.compute_units) *
         divide_up(layout.group_size(), warp);
}

/// The busiest scheduler sets the time; one or two warps do not keep it busy.
double relative_time(const Model& model, const device::Info& device, const Layout& layout) {
  const int warps = divide_up(layout.group_size(), warp), all = warps_on_a_unit(device, layout);
  double turns = std::max(1.8, divide_up(all, schedulers) + 0.3);
  const int room = partner_warps(model, layout);
  if (has_many_partners(model) && all > room)
    turns *= 1.0 * room / std::max(1, room / warps * warps);
  // A unit holds too few work-groups to fill it with single warps, and barriers slow large ones.
  const double crowding = (warps == 1 && all > 32 ? 1.05 : 1) * (1 + 0.005 * warps);
  const int windows =
      divide_up(static_cast<int>(layout.shape.strips), static_cast<int>(layout.shape.columns));
  return turns * crowding * windows *
         (layout.strip + (model.checkerboard ? 1.5 : 4) / model.system().dimensions);
}

int choose_packs(const Model& model, const device::Info& device, Layout layout) {
  const int usual = !layout.fixed              ? 256
                    : has_many_partners(model) ? partner_warps(model, layout) * warp
                                               : 512;
  int best = 1;
  double least = INFINITY;
  for (int packs = 1;
       !layout.serial && packs * layout.items() <= largest_group(model, device, usual); ++packs) {
    size_memory(model, packs, layout);
    if (layout.local_bytes > device.local_bytes) break;
    const double time =
        model.config.launch.work_group ? 1.0 / packs : relative_time(model, device, layout);
    if (time < 0.999 * least) std::tie(best, least) = std::pair(packs, time);
  }
  return best;
}

/// As many as let a compute unit hold all its work-groups at once, but no fewer than the loops
/// need.
int choose_registers(const Model& model, const device::Info& device, const Layout& layout) {
  const auto shared_by = [](int warps) {
    return unit_registers / (warp * schedulers * divide_up(warps, schedulers)) / 8 * 8;
  };
  const int least = has_many_partners(model) ? shared_by(partner_warps(model, layout))
                    : model.coordinates() == 1 && !model.doubles ? 80
                                                                 : 128;
  const int wanted = layout.fixed ? std::max(least, shared_by(warps_on_a_unit(device, layout)))
                                  : std::max(least, 128);
  return std::min({255, wanted, shared_by(divide_up(layout.group_size(), warp))});
}

}  // namespace

double place(const Model& model, const device::Info& device, Layout& layout) {
  const int axes = model.system().dimensions;
  count_slots(model, layout);
  layout.fixed = model.config.path.slices && (!layout.serial || layout.shape.strips == 1);
  layout.owned = layout.serial && !model.checkerboard
                     ? (device.gpu ? 64 : 2048) / (layout.strip * layout.block)
                     : 1;
  choose_crew(model, device, layout);
  layout.team_row = model.checkerboard ? 1 : layout.block * (axes + 1);
  layout.board_rows = std::max(
      2, layout.team_row + (layout.teams ? std::max({axes, layout.strip / 2, layout.block}) : 0));
  choose_residence(model, device, layout);
  size_memory(model, choose_packs(model, device, layout), layout);
  layout.registers = choose_registers(model, device, layout);
  const int group_registers = layout.registers * warp * divide_up(layout.group_size(), warp);
  if (device.gpu)
    layout.resident_groups =
        device.compute_units * std::clamp(unit_registers / group_registers, 1, 32);
  return relative_time(model, device, layout);
}

}  // namespace beadwork::engine
