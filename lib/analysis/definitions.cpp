#include "analysis/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace beadwork::analysis {
namespace {

using engine::Model;
using Tallies = std::span<const double>;

/// The estimators of the kinetic energy, in the order of kernels/measure/estimators.cl.
enum Estimator { thermodynamic, short_blocks, middle_blocks, whole_ring, plain_virial };

int usual_estimator(const Model& model) { return model.virial ? middle_blocks : thermodynamic; }

double kinetic_sum(const Model& model, Tallies tallies, int estimator) {
  double sum = 0;
  for (std::size_t species = 0; species < model.system().species.size(); ++species) {
    sum += tallies[model.tallies.kinetic + species * model.estimators + estimator];
  }
  return sum;
}

double restored_sum(const Model& model, Tallies tallies) {
  return model.cutoff ? tallies[model.tallies.restored] : 0;
}

/// The other factor of the heat capacity's product.
double quiet_sum(const Model& model, Tallies tallies) {
  return kinetic_sum(model, tallies, usual_estimator(model)) + tallies[model.tallies.potential] +
         restored_sum(model, tallies);
}

class Builder {
 public:
  Builder(const Model& model, const Tail& tail, int slices)
      : model_(model),
        system_(model.system()),
        index_(model.tallies),
        tail_(tail),
        slices_(slices),
        rounding_(model.doubles ? 1e-13 : 3e-7) {
    // The thermodynamic estimator is a small difference of terms that grow with the slices.
    const double links = model.virial ? 0 : 0.5 * model.coordinates() * slices / system_.beta;
    floor_ = rounding_ * (model.landscape.kinetic + std::abs(model.landscape.lowest) + links);
  }

  Definitions build(double reference) {
    add_energies();
    if (model_.config.measure.heat_capacity) add_heat_capacity(reference);
    if (model_.config.measure.pressure) add_pressure();
    if (model_.fermions) {
      add(
          "sign", "", [index = index_](Tallies t) { return t[index.weight] / t[index.closed]; },
          rounding_);
    }
    if (model_.winding || model_.area) add_superfluid_fraction();
    add_users();
    if (model_.virial) add_controls();
    return definitions_;
  }

 private:
  void add(std::string name, std::string unit, stats::Statistic statistic, double floor) {
    definitions_.observables.push_back(
        {std::move(name), std::move(unit), std::move(statistic), floor});
  }

  [[nodiscard]] stats::Statistic kinetic(int estimator) const {
    return [&model = model_, estimator](Tallies t) {
      return kinetic_sum(model, t, estimator) / (t[model.tallies.weight] * model.system().beta);
    };
  }

  [[nodiscard]] stats::Statistic mean_of(int tally, double factor) const {
    return [tally, factor, weight = index_.weight](Tallies t) {
      return factor * t[tally] / t[weight];
    };
  }

  void add_energies() {
    const double beta = system_.beta, count = model_.particles();
    const std::string& unit = system_.units.energy;
    const auto energy = [&model = model_, beta, tail = tail_.energy](Tallies t) {
      return quiet_sum(model, t) / (t[model.tallies.weight] * beta) + tail;
    };
    const auto motion = kinetic(usual_estimator(model_));
    add("energy", unit, energy, floor_);
    add("kinetic_energy", unit, motion, floor_);
    add(
        "potential_energy", unit, [=](Tallies t) { return energy(t) - motion(t); }, floor_);
    const auto named = [&](const config::ErrorGoal& goal) {
      return goal.observable == "energy_per_particle";
    };
    if (count > 1 || std::ranges::any_of(model_.config.run.errors, named)) {
      add(
          "energy_per_particle", unit, [=](Tallies t) { return energy(t) / count; },
          floor_ / count);
    }
    if (model_.cluster) {
      add(
          "internal_energy", unit,
          [=, centre = system_.dimensions / (2 * beta)](Tallies t) { return energy(t) - centre; },
          floor_);
    }
    for (int tally = index_.kinetic + usual_estimator(model_);
         const auto& species : system_.species) {
      if (!species.name.empty())
        add("kinetic_energy_" + species.name, unit, mean_of(tally, 1 / beta), floor_);
      tally += model_.estimators;
    }
  }

  void add_heat_capacity(double reference) {
    add(
        "heat_capacity", system_.units.energy.empty() ? "" : "k_B",
        [&model = model_, reference](Tallies t) {
          const auto& index = model.tallies;
          const double weight = t[index.weight];
          const double means =
              (plain_energy(model, t) - reference) * (quiet_sum(model, t) / weight - reference);
          return (t[index.energy_product] - t[index.heat_slope]) / weight - means;
        },
        10 * floor_ * system_.beta);
  }

  void add_pressure() {
    const double per_volume = 1 / (system_.dimensions * box_volume(system_));
    add(
        "pressure", analysis::per_volume(system_, system_.units.energy, system_.dimensions),
        [=, motion = kinetic(usual_estimator(model_)),
         dilation = mean_of(index_.dilation, 1 / system_.beta), tail = tail_.pressure](Tallies t) {
          return (2 * motion(t) - dilation(t)) * per_volume + tail;
        },
        2 * floor_ * per_volume);
  }

  void add_superfluid_fraction() {
    double inertia = 0;
    for (const auto& particle : system_.particles) inertia += particle.inertia;
    // Straight links miss the area that a path sweeps between beads, and as much of its inertia.
    const double tau = system_.beta / slices_, missed = model_.particles() * tau;
    const stats::Statistic by_area = [=, index = index_, beta = system_.beta,
                                      slices = slices_](Tallies t) {
      const double weight = t[index.weight];
      return (4 * t[index.flow] / beta + missed * weight) /
             (t[index.inertia] / slices + missed * weight);
    };
    if (!system_.has(config::Statistics::bosons)) return;
    add("superfluid_fraction", "",
        model_.area ? by_area
                    : mean_of(index_.flow, 1 / (system_.dimensions * system_.beta * inertia)),
        rounding_);
  }

  void add_users() {
    const config::Measure& measure = model_.config.measure;
    const double count = model_.particles();
    int number = 0;
    for (const auto* list : {&measure.observables, &measure.pair_observables}) {
      const double terms = list == &measure.observables ? count : count * (count - 1) / 2;
      for (const auto& observable : *list) {
        add(observable.name, "",
            mean_of(index_.observables + number, 1 / (terms * model_.scales[number])), 0);
        ++number;
      }
    }
  }

  void add_controls() {
    const double links = 0.5 * model_.coordinates() * slices_ / system_.beta;
    for (const auto& [estimator, name] : {std::pair(plain_virial, "plain virial"),
                                          {whole_ring, "ring virial"},
                                          {short_blocks, "short-block virial"},
                                          {thermodynamic, "thermodynamic"}}) {
      if (estimator == plain_virial && !model_.plain_virial) continue;
      definitions_.controls.push_back({name, "",
                                       [other = kinetic(estimator), usual = kinetic(middle_blocks)](
                                           Tallies t) { return other(t) - usual(t); },
                                       floor_ + rounding_ * links});
    }
  }

  const Model& model_;
  const config::System& system_;
  const engine::TallyIndex& index_;
  Tail tail_;
  int slices_;
  double rounding_, floor_ = 0;
  Definitions definitions_;
};

}  // namespace

std::vector<stats::Statistic> Definitions::control_statistics() const {
  std::vector<stats::Statistic> statistics;
  for (const Definition& control : controls) statistics.push_back(control.statistic);
  return statistics;
}

Definitions define(const Model& model, const Tail& tail, int slices, double reference) {
  return Builder(model, tail, slices).build(reference);
}

double plain_energy(const Model& model, Tallies tallies) {
  return (kinetic_sum(model, tallies, thermodynamic) + tallies[model.tallies.potential]) /
         tallies[model.tallies.weight];
}

void change_reference(const Model& model, double from, double to, stats::Sums& tallies) {
  if (model.tallies.energy_product < 0 || from == to) return;
  const double weight = tallies[model.tallies.weight];
  const double factors = kinetic_sum(model, tallies, thermodynamic) +
                         tallies[model.tallies.potential] + quiet_sum(model, tallies);
  tallies[model.tallies.energy_product] += (from - to) * (factors - (from + to) * weight);
}

std::string per_volume(const config::System& system, const std::string& unit, int dimensions) {
  const std::string& length = system.units.length;
  if (length.empty()) return "";
  return fmt::format("{}/{}{}", unit.empty() ? "1" : unit, length,
                     dimensions > 1 ? fmt::format("^{}", dimensions) : "");
}

}  // namespace beadwork::analysis
