// Bosons and fermions beyond the exact cases: cycles, rotation, mixtures and quantum dots.
#include "base/errors.hpp"
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

/// The partition function of one particle in a unit trap that turns at `spin`, in three dimensions.
double one_particle(double beta, double spin) {
  return 1 / (8 * std::sinh(beta / 2) * std::sinh(beta * (1 + spin) / 2) *
              std::sinh(beta * (1 - spin) / 2));
}

/// Those of 0 to `count` ideal bosons.
std::vector<double> ideal_bosons(int count, double beta, double spin = 0) {
  std::vector<double> z = {1};
  for (int n = 1; n <= count; ++n) {
    double sum = 0;
    for (int cycle = 1; cycle <= n; ++cycle) sum += one_particle(cycle * beta, spin) * z[n - cycle];
    z.push_back(sum / n);
  }
  return z;
}

double boson_energy(int count, double beta) {
  return std::log(ideal_bosons(count, beta - 1e-4).back() /
                  ideal_bosons(count, beta + 1e-4).back()) /
         2e-4;
}

const Settings trap = {"system.dimensions=3", "system.external=0.5*r^2",
                       "system.statistics=bosons"};

TEST_CASE("cycle lengths and the superfluid fraction of the ideal trap") {
  const result::Point point =
      finished(config_of(trap + Settings{"system.particles=8", "system.beta=1",
                                         "run.error=superfluid_fraction: 0.003"}));
  const std::vector<double> z = ideal_bosons(8, 1);
  check_curve(
      curve(point, "cycle_lengths"),
      [&](std::size_t n) { return one_particle(n + 1.0, 0) * z[7 - n] / (8 * z[8]); }, 4e-3);
  // The fraction is the share of the rigid moment of inertia that does not follow a slow rotation.
  const double inertia = 2 * std::log(ideal_bosons(8, 1, 1e-3).back() / z[8]) / 1e-6,
               rigid = 2 * boson_energy(8, 1) / 3;
  check_close(observable(point, "superfluid_fraction"), {1 - inertia / rigid, 0}, 3e-3);
}

TEST_CASE("exchange on a ring that does not fill its strips") {
  // Free particles have no time-step error.
  check_case("box_bosons_8", false, 2e-3, {"path.slices=9"});
}

TEST_CASE("a mixture of bosons exchanges only within each species") {
  const result::Point point = finished(
      config_of(trap + Settings{"system.beta=1.5", "run.error=0.008"},
                "[species.a]\ncount = 3\n[species.b]\ncount = 2\nmass = 4\nexternal = 2*r^2\n"));
  check_close(observable(point, "energy"), {boson_energy(3, 1.5) + boson_energy(2, 1.5), 0}, 0.008);
  check_close(observable(point, "kinetic_energy_a"), {boson_energy(3, 1.5) / 2, 0}, 0.006);
}

TEST_CASE("statistics do not matter for one particle, nor when it is hot") {
  check_close(observable(finished(config_of(oscillator + Settings{"system.statistics=fermions"})),
                         "energy"),
              {0.5000454, 0}, 3e-4);
  const result::Point hot =
      finished(config_of(trap + Settings{"system.particles=3", "system.statistics=fermions",
                                         "system.beta=0.02", "run.error=0.1"}));
  check_close(observable(hot, "energy"), {4.5 / std::tanh(0.01), 0}, 0.1);
  CHECK(observable(hot, "sign").mean > 0.999);
}

TEST_CASE("exchange with pair forces under the fourth-order action, and on very short rings") {
  check_case("ideal_bosons_8", true, 4e-3, {"system.pair=1e-9*r^2"});
  for (const char* slices : {"path.slices=2", "path.slices=3"})
    check_case("box_bosons_8", false, 5e-3, {slices});
  CHECK_THROWS_AS(services::run(services::exact_case("box_bosons_8").with({"path.slices=1"})),
                  InputError);
}

TEST_CASE("bosons with hard cores on a line have the energy of fermions") {
  const Settings rods = {
      "system.beta=1",         "system.particles=2",      "system.statistics=bosons",
      "system.hard_core=1e-4", "system.external=0.5*x^2", "run.error=0.01"};
  check_close(observable(finished(config_of(rods)), "energy"),
              {2 + 1 / std::expm1(1.0) + 2 / std::expm1(2.0), 0}, 0.01);
}

void check_dot(int dimensions, int particles, double beta, int slices, result::Estimate energy,
               result::Estimate sign, double error) {
  const result::Point point = finished(
      config_of({fmt::format("system.dimensions={}", dimensions),
                 fmt::format("system.particles={}", particles), fmt::format("system.beta={}", beta),
                 "system.statistics=fermions", "system.external=0.5*r^2", "system.pair=0.5/r",
                 fmt::format("path.slices={}", slices), fmt::format("run.error={}", error)}));
  check_close(observable(point, "energy"), energy, error);
  check_close(observable(point, "sign"), sign, 3e-3);
}

TEST_CASE("quantum dots, against reweighted paths of the ideal trap") {
  check_dot(2, 3, 1, 16, {8.715, 0.005}, {0.4694, 0.0004}, 0.008);
  check_dot(2, 6, 0.3, 8, {46.46, 0.03}, {0.6543, 0.0003}, 0.02);
  check_dot(3, 6, 0.5, 8, {41.65, 0.02}, {0.7430, 0.0002}, 0.015);
}

}  // namespace
}  // namespace beadwork::testing
