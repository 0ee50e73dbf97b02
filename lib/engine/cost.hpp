// What a sweep costs: in operations, and in time on a GPU. No result depends on these being right.
#pragma once

#include "engine/layout.hpp"

namespace beadwork::engine {

// The make of a GPU's compute unit, which OpenCL does not tell. Others differ in speed only.
inline constexpr int warp = 32;  ///< Work-items that run in step, and the width of a tile.
inline constexpr int schedulers = 4;
inline constexpr int unit_registers = 65536;
inline constexpr int unit_cache_bytes = 256 << 10;  ///< Local memory is taken from it.

/// Rough operations for one value of the potential.
struct Costs {
  double own = 0;   ///< The terms of one bead that are not pairs.
  double pair = 0;  ///< One pair, with its distance.
};

Costs costs_of(const Model& model, const Formulas& formulas);

/// Operations to offer one bead a move.
double bead_cost(const Model& model, const Costs& costs);

/// Operations for the histograms and curves of one walker.
double survey_cost(const Model& model, int slices, bool serial);

/// The work-groups that a GPU's compute unit has room for; 0 if not even one.
int groups_on_a_unit(const Layout& layout);

/// In proportion to the time that a GPU takes for a bead's move. It is fitted to timed layouts of
/// the workloads at many sizes; the one that it prefers is on average 3% slower than the best.
double gpu_time(const Model& model, const Costs& costs, int compute_units, const Layout& layout);

}  // namespace beadwork::engine
