// Densities, correlators, pair correlations and the pressure against exact answers.
#include <numbers>

#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

using std::numbers::pi;

/// The points of a curve at which its one axis lies between two values.
std::pair<std::size_t, std::size_t> between(const result::Curve& found, double low, double high) {
  const auto& points = found.axes[0].points;
  return {std::ranges::lower_bound(points, low) - points.begin(),
          std::ranges::lower_bound(points, high) - points.begin()};
}

TEST_CASE("correlators at finite slices") {
  for (const char* name : {"harmonic_p9", "double_well", "morse"}) {
    const services::Case& system = services::exact_case(name);
    const result::Curve found =
        curve(finished(system.at_its_slices({"run.seed=1", "run.sweeps=30000", "correlators.x=x"})),
              "correlator_x");
    for (std::size_t n = 0; n < system.correlation_slices.size(); ++n) {
      const auto lag = static_cast<std::size_t>(system.correlation_slices[n]);
      check_curve(
          found, [&](std::size_t) { return system.finite.correlation[n]; },
          0.01 * system.finite.correlation[0], lag, lag + 1);
    }
  }
}

TEST_CASE("fitted gaps in the continuum") {
  for (const char* name : {"harmonic_p8", "quartic", "double_well", "morse"}) {
    const services::Case& system = services::exact_case(name);
    const double error = 0.01 * system.continuum.gap;
    const result::Point point = finished(
        system.with({"run.seed=1", fmt::format("run.error=gap_x: {}", error), "correlators.x=x"}));
    check_close(observable(point, "gap_x"), {system.continuum.gap, 0}, error);
  }
}

TEST_CASE("a gap far below the temperature is not resolved") {
  const result::Point point =
      finished(config_of(oscillator + Settings{"system.beta=0.2", "path.slices=16",
                                               "run.sweeps=2000", "correlators.x=x"}));
  CHECK(std::isnan(observable(point, "gap_x").mean));
  CHECK(point.observables.back().note == "not resolved");
}

TEST_CASE("the oscillator's densities along an axis, by radius and on a plane") {
  const result::Point point =
      finished(config_of({"system.beta=2", "system.dimensions=2", "system.external=0.5*r^2",
                          "measure.density=x, r, xy", "measure.bins=40", "run.sweeps=100000"}));
  const double variance = 0.5 / std::tanh(1.0);
  const result::Curve line = curve(point, "density_x"), radial = curve(point, "density_r"),
                      plane = curve(point, "density_xy");
  const auto bin_mean = [&](const result::Axis& axis, std::size_t n) {
    const double width = axis.points[1] - axis.points[0], scale = std::sqrt(2 * variance);
    return (std::erf((axis.points[n] + width / 2) / scale) -
            std::erf((axis.points[n] - width / 2) / scale)) /
           (2 * width);
  };
  const auto [first, end] = between(line, -2, 2);
  check_curve(
      line, [&](std::size_t n) { return bin_mean(line.axes[0], n); }, 3e-3, first, end);
  check_curve(
      radial,
      [&](std::size_t n) {
        const double width = 2 * radial.axes[0].points[0], inner = std::pow(width * n, 2),
                     outer = std::pow(width * (n + 1), 2);
        return (std::exp(-inner / (2 * variance)) - std::exp(-outer / (2 * variance))) /
               (pi * (outer - inner));
      },
      5e-3, 0, between(radial, 0, 2).second);
  const std::size_t columns = plane.axes[1].points.size(), row = between(plane, 0, 1).first;
  check_curve(
      plane,
      [&](std::size_t n) {
        return bin_mean(plane.axes[0], row) * bin_mean(plane.axes[1], n % columns);
      },
      5e-3, row * columns + columns / 2 - 4, row * columns + columns / 2 + 4);
  CHECK(line.outside < 1e-4);
}

TEST_CASE("an ideal gas has no structure, and its pressure is its density times the temperature") {
  const result::Point point = finished(
      config_of({"system.beta=0.5", "system.dimensions=3", "system.particles=6",
                 "system.box=6, 7, 8", "measure.pressure=true", "measure.pair_correlation=true",
                 "measure.structure_factor=true", "measure.bins=12", "run.sweeps=100000"}));
  check_close(observable(point, "pressure"), {6 / (0.5 * 6 * 7 * 8), 0}, 1e-5);
  check_curve(
      curve(point, "pair_correlation"), [](std::size_t) { return 1.0; }, 0.08);
  check_curve(
      curve(point, "structure_factor"), [](std::size_t) { return 1.0; }, 0.02);
}

TEST_CASE("a particle in a small box winds around it") {
  double z = 0, energy = 0;
  for (int n = -9; n <= 9; ++n) {
    const double level = 0.5 * std::pow(pi * n, 2);
    z += std::exp(-0.5 * level);
    energy += level * std::exp(-0.5 * level);
  }
  check_close(observable(finished(config_of({"system.beta=0.5", "system.box=2", "run.error=3e-3"})),
                         "energy"),
              {energy / z, 0}, 3e-3);
}

TEST_CASE("the pressure is consistent with a finite difference in volume") {
  // Maxwell's relation: -dE/dV = d(beta P)/d(beta). It holds at any number of slices.
  for (const char* action : {"primitive", "fourth-order"}) {
    const auto at = [&](double beta, double side) {
      return finished(
          config_of({fmt::format("system.beta={}", beta), "system.dimensions=2",
                     "system.particles=4", fmt::format("system.box={}", side), "system.cutoff=none",
                     "system.pair=8*exp(-r^2)", "measure.pressure=true", "path.slices=8",
                     fmt::format("path.action={}", action), "run.sweeps=30000"}));
    };
    const double step = 0.05, volumes = 3.05 * 3.05 - 2.95 * 2.95;
    const result::Estimate small = observable(at(0.5, 2.95), "energy"),
                           large = observable(at(0.5, 3.05), "energy");
    const result::Estimate cold = observable(at(0.5 + step, 3), "pressure"),
                           hot = observable(at(0.5 - step, 3), "pressure");
    check_close(
        {(0.55 * cold.mean - 0.45 * hot.mean) / (2 * step),
         std::hypot(0.55 * cold.error, 0.45 * hot.error) / (2 * step)},
        {(small.mean - large.mean) / volumes, std::hypot(small.error, large.error) / volumes},
        0.02);
  }
}

TEST_CASE("two hard rods on a ring have the energy and pressure of their two boxes") {
  // The centre of mass is free, with mass 2; the separation, with mass 1/2, has the room between
  // the cores.
  const auto log_z = [](double beta, double length) {
    double centre = 0, apart = 0;
    for (int n = -60; n <= 60; ++n)
      centre += std::exp(-beta * std::pow(2 * pi * n / length, 2) / 4);
    for (int n = 1; n <= 60; ++n) apart += std::exp(-beta * std::pow(pi * n / (length - 2), 2));
    return std::log(centre * apart);
  };
  const result::Point point = finished(
      config_of({"system.beta=1", "system.particles=2", "system.box=8", "system.hard_core=1",
                 "measure.pressure=true", "run.error=energy: 4e-3, pressure: 2e-3"}));
  check_close(observable(point, "energy"), {(log_z(1 - 1e-4, 8) - log_z(1 + 1e-4, 8)) / 2e-4, 0},
              4e-3);
  check_close(observable(point, "pressure"), {(log_z(1, 8 + 1e-4) - log_z(1, 8 - 1e-4)) / 2e-4, 0},
              2e-3);
}

TEST_CASE("a pair observable is an average over pairs") {
  const result::Point point =
      check_case("moshinsky_3_1d", true, 2e-3, {"pair_observables.spring=0.5*r^2"});
  check_close(observable(point, "spring"), {0.7500681 / 3, 0}, 1e-3);
}

}  // namespace
}  // namespace beadwork::testing
