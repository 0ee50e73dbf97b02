// A config with every choice of method made. It follows from the config alone, not the device.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "config/config.hpp"
#include "landscape/landscape.hpp"

namespace beadwork::engine {

/// Where each sum lies among a bin's tallies; -1 if it is not taken. Energies are times beta.
struct TallyIndex {
  int weight = -1, closed = -1, potential = -1;
  int kinetic = -1;  ///< [species][estimator]: thermodynamic, block virials, plain virial.
  int restored = -1, dilation = -1, heat_slope = -1, energy_product = -1;
  int flow = -1, inertia = -1, escaped = -1, observables = -1;
  int measured = 0;  ///< Those before this are weighted measurements; the rest are counts.
  int beads_offered = -1, beads_accepted = -1;    ///< [class]
  int shifts_offered = -1, shifts_accepted = -1;  ///< [class], and then shifts of all particles
  int beads_shifted = -1, not_a_number = -1, swaps = -1, closings = -1, rewindings = -1;
  int count = 0;
};

inline constexpr int curve_cells = 32;
inline constexpr int most_lags = 129;
inline constexpr int density_slices = 2;  ///< That one survey looks at; pairs are taken on one.
inline constexpr int most_groups = 64;

/// The layout of one cell of histograms and curves.
struct CurveIndex {
  int correlators = 0, waves = 0, fixed_count = 0;  ///< Among the fixed-point sums.
  int densities = 0, pairs = 0, cycles = 0;         ///< In words from the cell's start.
  int words = 0;                                    ///< Zero if there is nothing to survey.
};

struct Model {
  config::Config config;
  landscape::Landscape landscape;

  bool fourth_order = false, doubles = false, checkerboard = false;
  bool has_pair = false, many_body = false, cutoff = false;
  bool exchange = false, fermions = false;
  bool virial = false;        ///< The action is continuous, so virial estimators are right.
  bool plain_virial = false;  ///< And the system is confined.
  bool cluster = false;       ///< Several particles that only hold each other.
  bool shifts = false, collective = false;  ///< Whole paths move; all of them together do.
  bool tunnels = false;                     ///< Paths are offered kinks between wells.
  bool winding = false, area = false;       ///< How the superfluid fraction is measured.

  std::vector<int> step_class;  ///< Of each particle.
  int classes = 1;
  int estimators = 1;
  TallyIndex tallies;
  CurveIndex curves;

  /// Powers of two that bring each user's formula near 1: observables, pair ones, correlators.
  std::vector<double> scales;
  std::vector<double> correlator_means;  ///< Rough values, scaled.
  std::vector<config::Vector> waves;     ///< Wave vectors over 2 pi, by length.

  [[nodiscard]] const config::System& system() const { return config.system; }
  [[nodiscard]] int particles() const { return static_cast<int>(system().particles.size()); }
  [[nodiscard]] int coordinates() const { return particles() * system().dimensions; }
  [[nodiscard]] bool periodic() const { return system().box.has_value(); }
  [[nodiscard]] bool coupled() const { return has_pair || many_body; }
  [[nodiscard]] bool bounded() const { return !system().walls.empty() || system().hard_core > 0; }
  [[nodiscard]] int number_bytes() const { return doubles ? 8 : 4; }
  /// The numbers that make up one walker's state.
  [[nodiscard]] std::size_t walker_numbers(int slices) const;
  /// Slices between the lags of a correlator, and how many it has.
  [[nodiscard]] int lag_step(int slices) const;
  [[nodiscard]] int lags(int slices) const { return slices / lag_step(slices) / 2 + 1; }
};

/// `doubles` overrides the choice of precision, as a resumed run must. Throws InputError.
Model make_model(config::Config config, std::optional<bool> doubles = {});

/// In one sweep.
int worm_moves(const Model& model);

inline constexpr int radial_axis = 3, no_axis = 4;

/// The two axes of a density.
std::pair<int, int> density_axes(config::Density density);
/// Its bins, and one for all that falls outside.
inline int histogram_words(config::Density density, int bins) {
  return bins * (density_axes(density).second != no_axis ? bins : 1) + 1;
}

}  // namespace beadwork::engine
