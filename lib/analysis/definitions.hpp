// Each observable that is a number, as a function of the tallies.
#pragma once

#include <string>
#include <vector>

#include "analysis/sums.hpp"
#include "analysis/tail.hpp"
#include "stats/jackknife.hpp"

namespace beadwork::analysis {

struct Definition {
  std::string name, unit;
  stats::Statistic statistic;
  double floor = 0;  ///< What rounding in the kernels may leave in its mean.
};

struct Definitions {
  std::vector<Definition> observables;  ///< The energy first.
  /// Differences between estimators of the kinetic energy, which are zero in equilibrium.
  std::vector<Definition> controls;

  [[nodiscard]] std::vector<stats::Statistic> control_statistics() const;
};

/// `reference` is that of the heat capacity's product in the tallies.
Definitions define(const engine::Model& model, const Tail& tail, int slices, double reference);

/// The tallies as if their product had been taken about another reference.
void change_reference(const engine::Model& model, double from, double to, stats::Sums& tallies);

/// Beta times the energy, by the thermodynamic estimator and without any correction.
double plain_energy(const engine::Model& model, std::span<const double> tallies);

/// Such as `K/Å^3`; empty in natural units.
std::string per_volume(const config::System& system, const std::string& unit, int dimensions);

}  // namespace beadwork::analysis
