#include "analysis/health.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "stats/blocking.hpp"

namespace beadwork::analysis {
namespace {

using stats::Fluctuations;
using stats::Table;

/// One test in 250,000 passes this by chance, and a run makes a few dozen.
constexpr double alarm = 4.6;
constexpr int fewest_cells = 12;

struct Monitor {
  std::string name;
  Fluctuations fluctuations;
};

Fluctuations reported_energy(const Definitions& definitions, const Table& table) {
  const stats::Jackknife jackknife(
      stats::cells_of(table, std::clamp(64 / table.groups, 1, table.bins)),
      definitions.control_statistics());
  const Definition& energy = definitions.observables[0];
  return {table, jackknife.controlled(energy.statistic), energy.floor};
}

/// Each observable as it is measured, and the energy as it is reported.
std::vector<Monitor> monitors_of(const Definitions& definitions, const Table& table) {
  std::vector<Monitor> monitors;
  const std::vector<double> total = table.total();
  for (const Definition& each : definitions.observables) {
    if (each.name == "energy_per_particle" || each.name == "internal_energy") continue;
    const double floor =
        std::max(each.floor, 1e-7 * std::abs(each.statistic(total)) * (each.floor == 0 ? 1 : 0));
    monitors.push_back({each.name, Fluctuations(table, each.statistic, floor)});
  }
  monitors.push_back({definitions.observables[0].name, reported_energy(definitions, table)});
  return monitors;
}

template <class Measure>
std::pair<double, std::string> worst(const std::vector<Monitor>& monitors, Measure measure) {
  std::pair<double, std::string> found;
  for (const Monitor& monitor : monitors) {
    if (const double value = measure(monitor.fluctuations); value > found.first)
      found = {value, monitor.name};
  }
  return found;
}

double correlation_sweeps(const std::vector<Monitor>& monitors, const Table& table) {
  const double bins =
      worst(monitors, [](const auto& each) { return each.correlation_bins(); }).first;
  // Little growth past one bin bounds the correlation time well below a bin.
  return static_cast<double>(table.bin_sweeps) *
         (bins < 2 ? std::max(0.0, 2 * (1 - 1 / bins)) * bins : bins);
}

void check_mixing(const engine::Model& model, const std::vector<Monitor>& monitors,
                  Health& health) {
  const char* remedy = model.checkerboard ? "use moves = auto, or many more sweeps"
                                          : "run much longer, or at a higher temperature";
  const int starts = static_cast<int>(model.landscape.starts.size());
  const auto [memory, remembered] =
      worst(monitors, [&](const auto& each) { return each.memory_of_starts(starts); });
  const auto [spread, spreading] =
      worst(monitors, [](const auto& each) { return each.disagreement(); });
  if (memory > alarm) {
    health.findings.push_back(
        {Trouble::unsettled,
         fmt::format("groups of walkers disagree: those from different starts differ in {}, so "
                     "paths do not cross between the wells; {}, or choose a well with system.start",
                     remembered, remedy)});
  } else if (spread > alarm) {
    health.findings.push_back(
        {Trouble::too_short,
         fmt::format("groups of walkers disagree in {}: each keeps its value for most of the "
                     "run, so there are too few independent samples; {}",
                     spreading, remedy)});
  }
}

void check_estimators(const Definitions& definitions, const Table& table, Health& health) {
  const stats::Jackknife jackknife(stats::cells_of(table, health.blocks));
  for (const Definition& control : definitions.controls) {
    const Estimate value = jackknife.estimate(control.statistic);
    const double deviation = value.mean / std::hypot(value.error, control.floor);
    if (!(stats::as_gaussian(deviation, jackknife.cells() - 1) > alarm)) continue;
    health.findings.push_back(
        {Trouble::unsettled,
         fmt::format(
             "estimators disagree: the {} and block virial energies differ by {:.3g}, or {:.0f} "
             "errors, so the paths are not in equilibrium or the potential has a jump; "
             "lengthen the warm-up, or write a wall with system.walls",
             control.name, value.mean, std::abs(deviation))});
    return;
  }
}

}  // namespace

Health examine(const engine::Model& model, const Definitions& definitions, const Sample& sample) {
  const Table table = sample.sums->groups.table();
  const std::vector<Monitor> monitors = monitors_of(definitions, table);
  Health health;
  health.blocks = std::clamp(256 / table.groups, 1, table.bins);
  for (const Monitor& monitor : monitors)
    health.blocks = std::min(health.blocks, monitor.fluctuations.independent_blocks());
  health.correlation_sweeps = correlation_sweeps(monitors, table);
  if (health.blocks * table.groups < fewest_cells) {
    // Shorter blocks understate the error by a few percent, which beats having none.
    health.blocks = std::min(table.bins, (fewest_cells + table.groups - 1) / table.groups);
    if (health.blocks * table.groups < fewest_cells ||
        static_cast<double>(sample.sums->sweeps()) <
            4 * health.blocks * health.correlation_sweeps) {
      health.findings.push_back(
          {Trouble::too_short,
           "there are too few independent samples for an error bar; use more sweeps or walkers"});
      return health;
    }
  }

  const auto [drift, drifting] = worst(monitors, [&](const auto& each) {
    return std::max(each.drift(table.bins / 8), each.drift(table.bins / 2));
  });
  if (drift > alarm) {
    health.findings.push_back(
        {Trouble::unsettled,
         fmt::format("{} still drifts while it is measured; run for longer, with a longer "
                     "run.warmup or with neither that nor run.sweeps",
                     drifting)});
  }
  // A short run after a long warm-up is sound if the warm-up mixed.
  if (sample.warmup->sweeps() > 2 * sample.sums->sweeps()) {
    const Table warmup = sample.warmup->groups.table();
    check_mixing(model, monitors_of(definitions, warmup.part(warmup.bins / 2, warmup.bins)),
                 health);
  } else {
    check_mixing(model, monitors, health);
  }
  check_estimators(definitions, table, health);
  return health;
}

bool has_settled(const engine::Model& model, const Definitions& definitions, const Sums& warmup) {
  const Table whole = warmup.groups.table(), table = whole.part(whole.bins / 3, whole.bins);
  if (!(std::abs(table.total()[model.tallies.weight]) > 0)) return false;
  const std::vector<Monitor> monitors = monitors_of(definitions, table);
  const int starts = static_cast<int>(model.landscape.starts.size());
  const auto unrest = [&](const Fluctuations& each) {
    return std::max(each.drift(table.bins / 3), each.memory_of_starts(starts));
  };
  return worst(monitors, unrest).first < 3.2 &&
         static_cast<double>(warmup.sweeps()) >=
             (table.groups < 8 ? 40 : 6) * correlation_sweeps(monitors, table);
}

std::vector<result::BlockError> blocking_curve(const Definitions& definitions, const Sums& sums) {
  const Table table = sums.groups.table();
  const Fluctuations energy = reported_energy(definitions, table);
  std::vector<result::BlockError> curve;
  for (int blocks = table.bins; blocks >= 1 && blocks * table.groups >= 4; blocks /= 2) {
    curve.push_back({sums.sweeps() / blocks, std::sqrt(energy.variance(blocks))});
  }
  return curve;
}

}  // namespace beadwork::analysis
