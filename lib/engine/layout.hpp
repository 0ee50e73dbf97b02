// How a model is laid over a device. A layout decides bits, so it follows from the config and the
// device, and never from a clock.
#pragma once

#include <cstdint>

#include "device/devices.hpp"
#include "engine/formulas.hpp"
#include "engine/interface.hpp"

namespace beadwork::engine {

/// Up to this many particles fit a work-item's registers together.
inline constexpr int few_particles = 4;

inline int divide_up(int count, int part) { return (count + part - 1) / part; }

/// Where a walker's paths are while it is swept.
enum class Residence { registers, local_memory, global_memory };

/// What is to be run.
struct Load {
  int slices = 1;
  int walkers = 1;    ///< In one ensemble.
  int ensembles = 1;  ///< That share launches.
};

struct Layout {
  Load load;
  Shape shape{};
  Residence residence = Residence::local_memory;
  int lanes = 1;                     ///< Walkers in a pack.
  int strip = 2;                     ///< Slices that a work-item holds at once.
  int owned = 1;                     ///< Strips of a segment that one work-item can take.
  int block = 1, measure_block = 1;  ///< Particles that go through their partners together.
  bool serial = false;               ///< One work-item sweeps a whole pack, as suits a CPU.
  bool teams = false, tiled = false, padded = false;
  bool fixed = false;       ///< The shape is compiled in.
  int registers = 0;        ///< For each work-item of a GPU, so that enough of them run at once.
  int resident_groups = 0;  ///< About how many work-groups a GPU runs at once; 0 for a CPU.
  int board_rows = 0, team_row = 0;
  std::int64_t local_bytes = 0;
  std::int64_t group_bytes = 0;  ///< One work-group's part of one path buffer.
  double sweep_cost = 0;         ///< Rough operations for one walker.
  double walker_seconds = 0;  ///< What that would take on a typical device of this kind, if full.
  int block_sweeps = 1;       ///< The most sweeps whose sums go to the bins together.
  int measure_period = 1, survey_period = 1;
  int stagger = 1;  ///< Where measuring is costly, one work-group in this many does it in a sweep.

  [[nodiscard]] uint swept_strips() const { return (shape.swept + strip - 1) / strip; }
  [[nodiscard]] int windows() const {
    return divide_up(static_cast<int>(swept_strips()), static_cast<int>(shape.columns));
  }
  [[nodiscard]] int items() const { return static_cast<int>(shape.columns * shape.team); }
  [[nodiscard]] int group_size() const { return items() * static_cast<int>(shape.packs); }
  [[nodiscard]] int group_walkers() const { return lanes * static_cast<int>(shape.packs); }
  [[nodiscard]] int groups() const { return divide_up(load.walkers, group_walkers()); }
  /// The most slices between the fixed ends of a bridge.
  [[nodiscard]] int longest_segment() const {
    return strip * (serial ? owned : static_cast<int>(shape.columns));
  }
};

/// The walkers that fill one of the device's vectors.
int native_lanes(const device::Info& device, int number_bytes);

Layout choose_layout(const Model& model, const Formulas& formulas, const device::Info& device,
                     const Load& load);

/// Enough walkers to fill the device, and no more: each must be warmed up.
int choose_walkers(const Model& model, const Formulas& formulas, const device::Info& device,
                   int slices, int ensembles, int ranks);

}  // namespace beadwork::engine
