#include "engine/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "config/read.hpp"

namespace beadwork::engine {
namespace {

/// A sweep covers `swept` slices.
void count_slots(const Model& model, int strip, int swept, Layout& layout) {
  Shape& shape = layout.shape;
  const int slices = layout.load.slices;
  layout.strip = strip;
  shape.slices = slices;
  shape.swept = swept;
  shape.strips = divide_up(slices, strip);
  const bool gradients = (model.fourth_order && model.coupled()) || model.exchange;
  shape.slots = shape.strips * strip;
  if (model.periodic() || gradients) shape.slots += LINK_SLOTS;
  if (gradients) shape.slots += slices / 2;
  if (!model.config.measure.correlators.empty())
    shape.slots += divide_up(slices, model.coordinates());
  layout.fixed = model.config.path.slices && (!layout.serial || shape.strips == 1);
}

/// Sets the pitches and sizes for `packs` packs in a work-group.
void size_memory(const Model& model, Residence residence, int packs, Layout& layout) {
  Shape& shape = layout.shape;
  const int axes = model.system().dimensions;
  const int coordinates = model.coordinates(), slots = static_cast<int>(shape.slots);
  const bool local = residence == Residence::local_memory;
  layout.residence = residence;
  layout.team_row = model.checkerboard ? 1 : layout.block * (axes + 1);
  layout.board_rows = std::max(
      2, layout.team_row + (layout.teams ? std::max({axes, layout.strip / 2, layout.block}) : 0));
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

/// Where the paths can be kept, the best first.
std::vector<Residence> residences(const Model& model, const Layout& layout) {
  const Shape& shape = layout.shape;
  const bool one_strip = layout.fixed && shape.slots == static_cast<uint>(layout.strip) &&
                         shape.swept == shape.slices && layout.strip * model.coordinates() <= 12;
  const bool one_block =
      layout.block == model.particles() && layout.measure_block == model.particles();
  if (one_strip && one_block && layout.items() == 1 && !model.shifts && !model.many_body &&
      !model.bounded())
    return {Residence::registers};
  return {Residence::local_memory, Residence::global_memory};
}

/// Over 1 where a large ensemble would spend more than a quarter as much again on padding.
double waste(const Model& model, const Layout& layout) {
  const Shape& shape = layout.shape;
  const double padding = shape.strips * layout.strip - shape.slices;
  const double needed = (shape.slots - padding) * model.coordinates() * model.number_bytes();
  const double taken = static_cast<double>(layout.group_bytes) / layout.group_walkers();
  return std::max(1.0, taken / (1.25 * needed + 32e6 / layout.load.walkers));
}

/// For one work-item that sweeps a whole pack.
Layout place_serially(const Model& model, const device::Info& device, Layout layout, int strip) {
  count_slots(model, strip, swept_slices(model, layout.load.slices, strip), layout);
  layout.shape.columns = layout.shape.team = 1;
  if (!model.checkerboard) layout.owned = (device.gpu ? 64 : 2048) / (strip * layout.block);
  for (const Residence residence : residences(model, layout)) {
    size_memory(model, residence, 1, layout);
    if (layout.local_bytes <= device.local_bytes) break;
  }
  if (strip > 2 && waste(model, layout) > 1)
    return place_serially(model, device, layout, strip - 2);
  return layout;
}

/// Tries every sensible way to lay walkers over work-groups, and keeps the one that looks fastest.
class Search {
 public:
  Search(const Model& model, const Costs& costs, const device::Info& device)
      : model_(model),
        costs_(costs),
        device_(device),
        given_(model.config.launch.work_group.has_value()),
        many_partners_(model.particles() >= 8 && model.has_pair && !model.many_body) {
    // Other makes of GPU cannot be held to a number of registers, and refuse large groups.
    const int usual = device.register_limits ? 512 : 256;
    largest_ = std::min(device.largest_group, model.config.launch.work_group.value_or(usual));
  }

  void try_strip(Layout layout, int strip) {
    const int slices = layout.load.slices;
    count_slots(model_, strip, model_.checkerboard ? swept_slices(model_, slices, strip) : slices,
                layout);
    try_columns(layout);
    // Bridges can leave out the few slices that would need one more warp.
    const int whole = slices / strip;
    const int unit = std::clamp(static_cast<int>(std::bit_floor(layout.shape.strips)), 1, warp);
    const int swept = whole / unit * unit * strip;
    if (!layout.fixed || model_.checkerboard || swept == slices || 16 * (slices - swept) > slices)
      return;
    count_slots(model_, strip, swept, layout);
    try_columns(layout);
  }

  [[nodiscard]] const Layout& best() const {
    if (least_ < INFINITY) return best_;
    throw InputError(
        fmt::format("{}: a work-group of {} needs more local memory than {} has; use a smaller one",
                    config::origin(model_.config, "launch.work_group"), largest_, device_.name));
  }

 private:
  void try_columns(Layout layout) {
    const int strips = static_cast<int>(layout.swept_strips());
    const int most = given_ ? largest_ : std::min(largest_, 256);
    // Single beads can go round the ring in windows of any size; a bridge needs its whole segment.
    const int least = !many_partners_ ? most : model_.checkerboard ? warp : 96;
    int windows = divide_up(strips, most);
    do {
      layout.shape.columns = divide_up(strips, windows);
      try_teams(layout);
      windows *= 2;
    } while (divide_up(strips, windows) >= least && windows <= strips);
  }

  void try_teams(Layout layout) {
    const int room = largest_ / static_cast<int>(layout.shape.columns);
    const int most = many_partners_ ? std::min(room, model_.particles() / 2) : 1;
    for (const int team : {1, 2, 3, 4, 6, 8, 12, 16}) {
      if (team > most || (given_ && team == 1 && most > 1)) continue;
      layout.shape.team = team;
      // The stages of a search for the time step then share a kernel.
      layout.teams = many_partners_ && (team > 1 || model_.exchange || !layout.fixed);
      for (const Residence residence : residences(model_, layout)) try_packs(layout, residence);
    }
  }

  [[nodiscard]] bool fits(const Layout& layout) const {
    return layout.group_size() <= largest_ && layout.local_bytes <= device_.local_bytes;
  }

  void try_packs(Layout layout, Residence residence) {
    Layout fuller = layout;
    size_memory(model_, residence, 1, fuller);
    for (int packs = 1; fits(fuller); ++packs) {
      layout = fuller;
      size_memory(model_, residence, packs + 1, fuller);
      // A size of work-group that the user gave is filled as far as local memory allows.
      const bool fills_warps =
          divide_up(fuller.group_size(), warp) > divide_up(layout.group_size(), warp);
      if (!fits(fuller) || (!given_ && (packs <= 8 || fills_warps))) try_registers(layout);
    }
  }

  void try_registers(Layout layout) {
    const int least = model_.coordinates() == 1 && !model_.doubles ? 80 : 128;
    for (const int registers : {255, 168, 128, 96, 80, 64}) {
      layout.registers = registers;
      const bool usual =
          layout.fixed ? registers >= least : registers == (many_partners_ ? 168 : 128);
      if (groups_on_a_unit(layout) == 0 && device_.gpu) continue;
      // Waste and unusual limits are last resorts, as for a large work-group that the user gave.
      const double time = gpu_time(model_, costs_, device_.compute_units, layout) *
                          (usual && waste(model_, layout) <= 1 ? 1 : 100 * waste(model_, layout));
      if (time < 0.999 * least_) std::tie(best_, least_) = std::pair(layout, time);
    }
  }

  const Model& model_;
  const Costs& costs_;
  const device::Info& device_;
  bool given_, many_partners_;
  int largest_;
  Layout best_;
  double least_ = INFINITY;
};

}  // namespace

int swept_slices(const Model& model, int slices, int strip) {
  if (model.checkerboard) return slices == 1 ? 1 : slices - slices % 2;
  return 8 * (slices % strip) <= slices ? slices - slices % strip : slices;
}

Layout place(const Model& model, const Costs& costs, const device::Info& device, Layout layout,
             const std::vector<int>& strips) {
  if (layout.serial) return place_serially(model, device, layout, strips[0]);
  Search search(model, costs, device);
  for (const int strip : strips) search.try_strip(layout, strip);
  layout = search.best();
  if (device.gpu) layout.resident_groups = device.compute_units * groups_on_a_unit(layout);
  return layout;
}

}  // namespace beadwork::engine
