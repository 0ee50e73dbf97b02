// Units, species, tables, molecules, clusters and liquids.
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

result::Estimate scaled(result::Estimate estimate, double factor) {
  return {estimate.mean * factor, estimate.error * factor};
}

TEST_CASE("one molecule in two systems of units") {
  constexpr double hartree_in_kelvin = 315775.02480, exact = -0.16448997;
  const Settings hydrogen = {
      "system.temperature=300*kelvin", "system.mass=1.00782503*amu/2",
      "system.external=morse(x, 4.7446*eV, 1.9426/angstrom, 0.7416*angstrom)"};
  check_close(observable(finished(config_of(Settings{"system.units=atomic"} + hydrogen)), "energy"),
              {exact, 0}, 1e-5);
  check_close(
      scaled(observable(finished(config_of(Settings{"system.units=kelvin-angstrom"} + hydrogen)),
                        "energy"),
             1 / hartree_in_kelvin),
      {exact, 0}, 1e-5);
}

TEST_CASE("a table gives its formula's answer") {
  const services::Case& system = services::exact_case("gaussian_attractive");
  std::string rows;
  for (int n = 0; n <= 300; ++n)
    rows += fmt::format("{} {}\n", 0.02 * n, -5 * std::exp(-std::pow(0.02 * n, 2)));
  config::Source source = system.source;
  for (const char* setting :
       {"tables.v=rows.txt", "system.pair=v(r)", "run.seed=1", "run.error=4e-3"})
    config::override_setting(source, setting);
  source.attachments.push_back({"rows.txt", rows});
  const result::Point point = finished(config::resolve(source));
  CHECK(services::compare_with_exact(point, system.continuum.numbers) == "");
  CHECK(point.attachments.at("rows.txt") == rows);
}

TEST_CASE("a potential in all coordinates gives its pair potential's answer") {
  const Settings as_one = {"system.pair=0", "system.potential=0.5*(r12^2 + r13^2 + r23^2)"};
  check_case("moshinsky_3_3d", false, 2e-3, as_one);
  CHECK(check_case("moshinsky_3_3d", true, 2e-3, as_one).action == "fourth-order");
}

TEST_CASE("species have their own masses, traps and kinetic energies") {
  const result::Point point =
      finished(config_of({"system.beta=3", "run.error=1e-3"},
                         "[species.light]\ncount = 2\nexternal = 2*x^2\n[species.heavy]\nmass = "
                         "9\nexternal = 0.5*(x - 50)^2\n[pairs]\nlight-light = 0.625*r^2\n"));
  const auto kinetic = [](double frequency) { return frequency / 4 / std::tanh(1.5 * frequency); };
  check_close(observable(point, "kinetic_energy_light"), {kinetic(2) + kinetic(std::sqrt(6.5)), 0},
              2e-3);
  check_close(observable(point, "kinetic_energy_heavy"), {kinetic(1.0 / 3), 0}, 1e-3);
}

const Settings volkov = {"system.particles=3", "system.dimensions=3", "system.mass=1/41.47",
                         "system.temperature=0.25",
                         "system.pair=144.86*exp(-(r/0.82)^2) - 83.34*exp(-(r/1.6)^2)"};

TEST_CASE("three Volkov particles") {
  check_close(
      observable(finished(config_of(volkov + Settings{"run.error=0.04"})), "internal_energy"),
      {-8.4649, 0}, 0.04);
}

TEST_CASE("three Volkov particles, closely" * doctest::test_suite("validation") * doctest::skip()) {
  check_close(
      observable(finished(config_of(volkov + Settings{"run.error=0.006"})), "internal_energy"),
      {-8.4649, 0}, 0.006);
}

const Settings helium = {
    "system.units=kelvin-angstrom", "system.particles=16",  "system.dimensions=3",
    "system.mass=4.005373",         "system.temperature=2", "system.density=0.02186",
    "system.pair=aziz1979(r)",      "system.cutoff=none",   "path.slices=80",
    "path.action=primitive"};

TEST_CASE("sixteen distinguishable helium atoms, against an independent program") {
  const result::Point point =
      finished(config_of(helium + Settings{"run.error=energy_per_particle: 0.02"}));
  check_close(observable(point, "energy_per_particle"), {-3.46, 0.02}, 0.02);
  check_close(scaled(observable(point, "kinetic_energy"), 1.0 / 16), {15.16, 0.02}, 0.03);
  check_close(scaled(observable(point, "potential_energy"), 1.0 / 16), {-18.624, 0.004}, 0.01);
}

TEST_CASE("sixteen helium bosons, against an independent program" *
          doctest::test_suite("validation") * doctest::skip()) {
  const result::Point point = finished(config_of(
      helium + Settings{"system.statistics=bosons",
                        "run.error=energy_per_particle: 0.02, superfluid_fraction: 0.015"}));
  check_close(observable(point, "energy_per_particle"), {-4.73, 0.04}, 0.02);
  check_close(scaled(observable(point, "potential_energy"), 1.0 / 16), {-18.465, 0.005}, 0.01);
  check_close(observable(point, "superfluid_fraction"), {0.70, 0.01}, 0.015);
}

TEST_CASE(
    "a cutoff with its tail correction is close to no cutoff, whether or not pairs are skipped") {
  // A weak potential leaves a hot gas uniform, where the correction is exact but for N (N - 1) /
  // N^2.
  const Settings gas = {"system.beta=0.05", "system.particles=20",       "system.dimensions=3",
                        "system.box=8",     "system.pair=0.1*exp(-r^2)", "path.slices=2",
                        "run.sweeps=5000",  "measure.pressure=true"};
  const result::Point whole = finished(config_of(gas + Settings{"system.cutoff=none"}));
  for (const double cutoff : {1.5, 4.0}) {
    const result::Point cut =
        finished(config_of(gas + Settings{fmt::format("system.cutoff={}", cutoff)}));
    const double beyond = 0.1 * std::pow(std::acos(-1), 1.5) *
                          (std::erfc(cutoff) + 1.1283792 * cutoff * std::exp(-cutoff * cutoff));
    const result::Estimate potential = observable(whole, "potential_energy");
    check_close(observable(cut, "potential_energy"),
                {potential.mean + 10 * beyond / 512, potential.error}, 5e-4);
  }
}

}  // namespace
}  // namespace beadwork::testing
