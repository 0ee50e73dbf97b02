// A config as understood: plain values, checked, with units applied.
//
// Lengths and energies stay in the user's units. `beta` is an inverse energy and
// `Particle::inertia` is mass / hbar^2, so that all code past this point has hbar = k_B = 1.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formula/evaluate.hpp"
#include "formula/expression.hpp"

namespace beadwork::config {

enum class Statistics { distinguishable, bosons, fermions };
enum class Action { automatic, primitive, fourth_order };
enum class Moves { automatic, checkerboard };
enum class Precision { automatic, single, double_ };

using Vector = std::array<double, 3>;  ///< Axes past `dimensions` hold zero.

struct Units {
  std::string name = "natural";
  std::string energy, length, mass;  ///< Symbols; empty in natural units.
};

struct Species {
  std::string name;  ///< Empty where the config has no species sections.
  int count = 1;
  Statistics statistics = Statistics::distinguishable;
  formula::Expr external;  ///< In x, y, z, m and parameters; r is written out.
};

struct Particle {
  int species = 0;
  double mass = 1;     ///< As the user gave it: the value of `m` in formulas.
  double inertia = 1;  ///< mass / hbar^2
};

struct Box {
  Vector lengths{};              ///< Lattice starts are centred on the origin.
  std::optional<double> cutoff;  ///< Empty: every nearest image, and no tail correction.
};

struct System {
  Units units;
  int dimensions = 1;
  double beta = 0;
  std::vector<Species> species;
  std::vector<Particle> particles;               ///< Ordered by species.
  std::vector<std::vector<formula::Expr>> pair;  ///< [species][species], in r and parameters.
  formula::Expr potential;                       ///< In x1, y1, ... z<N> and parameters.
  /// Every parameter that a formula names. Its variable is called by its key, such as
  /// `parameters.g` or `species.ion.charge`, and so clashes with no name that lacks a dot.
  formula::Values parameters;
  std::optional<Box> box;
  std::vector<formula::Expr> walls;  ///< In x, y, z and parameters; particles keep each positive.
  double hard_core = 0;              ///< The closest that two particles can come.
  std::vector<Vector> start;         ///< One for each particle, or empty: the program chooses.

  [[nodiscard]] bool has(Statistics statistics) const {
    return std::ranges::count(species, statistics, &Species::statistics) > 0;
  }
};

struct Path {
  std::optional<int> slices;  ///< Empty: the continuum answer.
  Action action = Action::automatic;
};

struct ErrorGoal {
  std::string observable = "energy";
  double error = 0;
};

struct Run {
  std::optional<int> walkers;
  Moves moves = Moves::automatic;
  std::optional<std::int64_t> warmup;
  std::vector<ErrorGoal> errors;  ///< Met when all are.
  std::optional<std::int64_t> sweeps;
  std::optional<double> seconds;
  std::optional<std::uint64_t> seed;
  Precision precision = Precision::automatic;
  std::optional<double> checkpoint_seconds;
};

/// Empty values are tuned, or follow from the config and the device.
struct Launch {
  std::optional<int> chunk, launches_per_flush, queues, work_group, vector_width;
};

struct NamedFormula {
  std::string name;
  formula::Expr value;  ///< Of one particle (as `external`), or of a pair (as `pair`).
};

enum class Density { x, y, z, radial, xy, xz, yz };

struct Measure {
  bool heat_capacity = false, pressure = false, pair_correlation = false, structure_factor = false;
  std::vector<Density> densities;
  int bins = 100;     ///< Along each axis of a histogram.
  int snapshots = 0;  ///< Walkers whose paths the result keeps for viewing.
  std::vector<NamedFormula> observables, pair_observables, correlators;
};

/// One key as typed.
struct Setting {
  std::string key;     ///< `section.key`; lower case but for the user's own names.
  std::string value;   ///< Without quotes and comments.
  std::string origin;  ///< `well.ini:12`, or `--system.beta` for an override.
};

/// A table or start file that the config names.
struct Attachment {
  std::string name, text;
};

/// All that a config was made from; a result file keeps it.
struct Source {
  std::string name;  ///< The file's name, for messages.
  std::vector<Setting> settings;
  std::vector<Attachment> attachments;
};

struct Config {
  System system;
  Path path;
  Run run;
  Launch launch;
  Measure measure;
  Source source;
  std::vector<std::string> warnings;
};

}  // namespace beadwork::config
