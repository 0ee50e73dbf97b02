// Barriers that paths cross only in rare kinks. Exact values are from diagonalising the
// Hamiltonian.
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

void check_energy(const Settings& settings, double exact, double error) {
  const Settings goal = {fmt::format("run.error={}", error)};
  check_close(observable(finished(config_of(settings + goal)), "energy"), {exact, 0}, error);
}

TEST_CASE("a deep double well has its splitting" * doctest::test_suite("validation") *
          doctest::skip()) {
  // Without kinks the energy would be 17 such errors higher.
  const result::Point point = check_case("deep_tunnelling", true, 4e-4,
                                         {"correlators.x=x", "run.error=9e-4, gap_x: 0.002"});
  const double gap = services::exact_case("deep_tunnelling").continuum.gap;
  check_close(observable(point, "gap_x"), {gap, 0}, 0.06 * gap);
}

TEST_CASE("kinks leave a soft axis alone") {
  const double line = services::exact_case("deep_tunnelling").continuum.numbers.at("energy");
  check_energy({"system.dimensions=2", "system.beta=60", "system.external=16*(x^2-1)^2+0.5*y^2"},
               line + 0.5, 1.5e-3);
}

TEST_CASE("a deep double well tunnels beside an oscillator that it pulls on" *
          doctest::test_suite("validation") * doctest::skip()) {
  // Without kinks it would be 0.015 higher.
  check_energy(
      {"system.particles=2", "system.beta=60", "system.potential=2*x1^2+16*(x2^2-1)^2+0.5*x1*x2"},
      6.331474, 2e-3);
}

TEST_CASE("hindered rotors tunnel around their box") {
  // With a fixed winding these would be 0.0013 and 0.018 higher.
  check_energy({"system.box=2*pi", "system.beta=200", "system.external=1-cos(x)"}, 0.4649351, 1e-4);
  check_energy({"system.box=2*pi", "system.beta=60", "system.external=7*(1-cos(3*x))"}, 3.6425524,
               1e-3);
}

TEST_CASE("bosons tunnel too" * doctest::test_suite("validation") * doctest::skip()) {
  // From the one-particle levels. Without kinks it would be 0.035 higher.
  check_energy({"system.particles=2", "system.statistics=bosons", "system.beta=60",
                "system.external=16*(x^2-1)^2"},
               10.712489, 3e-3);
}

}  // namespace
}  // namespace beadwork::testing
