// Single-bead moves against exact answers at finite slices.
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

const Settings checkerboard = {"run.moves=checkerboard", "path.action=primitive"};

void check_ring(double beta, int slices, const Settings& more = {}) {
  INFO(slices, " slices");
  const double exact = oscillator_energy(beta, slices), error = 5e-4 * exact;
  const Settings ring = {fmt::format("system.beta={}", beta), fmt::format("path.slices={}", slices),
                         fmt::format("run.error={}", error)};
  check_close(observable(finished(config_of(oscillator + checkerboard + ring + more)), "energy"),
              {exact, 0}, error);
}

TEST_CASE("single beads: one particle") {
  for (const char* name : {"harmonic_p8", "harmonic_p9", "harmonic_p255", "harmonic_p256",
                           "quartic", "double_well", "morse"}) {
    check_case(name, false, 2e-3, checkerboard);
  }
}

TEST_CASE("single beads: several particles") {
  for (const char* name :
       {"moshinsky_3_1d", "moshinsky_3_3d", "unequal_masses", "gaussian_attractive",
        "gaussian_repulsive", "hooke_atom", "moshinsky_64_3d"}) {
    check_case(name, false, 1.5e-3, checkerboard);
  }
}

TEST_CASE("single beads: rings that two colours do not suit") {
  for (const int slices : {1, 2, 3, 13}) check_ring(4, slices);
}

void check_winding_ring(const char* slices) {
  // A free particle has no time-step error, and these levels are 2 n^2.
  const double exact =
      4 * (std::exp(-2) + 4 * std::exp(-8)) / (1 + 2 * (std::exp(-2) + std::exp(-8)));
  const Settings ring = {"system.box=pi", "system.beta=1", slices, "run.error=5e-4"};
  check_close(observable(finished(config_of(checkerboard + ring)), "energy"), {exact, 0}, 5e-4);
}

TEST_CASE("single beads: an odd ring that winds around a box") {
  check_winding_ring("path.slices=9");
}

TEST_CASE("single beads: a ragged ring that winds around a box" *
          doctest::test_suite("validation") * doctest::skip()) {
  check_winding_ring("path.slices=31");
}

TEST_CASE("single beads: a ring larger than local memory") {
  check_ring(10007, 20011, {"run.walkers=32"});
}

TEST_CASE("single beads: windows of a work-group, and double precision") {
  check_ring(50, 101, {"launch.vector_width=1", "launch.work_group=4", "run.walkers=64"});
  check_ring(4, 13, {"run.precision=double"});
}

TEST_CASE("single beads: teams that share a block's partners") {
  const Settings crowd = {"system.particles=11", "system.pair=0.05*r^2", "system.beta=4",
                          "path.slices=6",       "run.walkers=16",       "run.error=0.005"};
  // The coupling leaves the centre of mass alone, and stiffens the other ten modes.
  const double frequency = std::sqrt(1 + 11 * 0.1);
  const double exact =
      oscillator_energy(4, 6) + 10 * frequency * oscillator_energy(4 * frequency, 6);
  check_close(
      observable(finished(config_of(oscillator + checkerboard + crowd + as_on_a_gpu)), "energy"),
      {exact, 0}, 0.005);
}

TEST_CASE("the same seed gives the same bits, and another seed others") {
  const Settings run =
      oscillator + checkerboard + Settings{"path.slices=8", "run.warmup=50", "run.sweeps=500"};
  const double first = observable(finished(config_of(run)), "energy").mean;
  CHECK(observable(finished(config_of(run)), "energy").mean == first);
  CHECK(observable(finished(config_of(run + Settings{"run.seed=2"})), "energy").mean != first);
}

TEST_CASE("long sums of a constant lose nothing in single precision") {
  const Settings run = {"path.slices=8", "run.walkers=16", "run.sweeps=3e6", "run.precision=single",
                        "observables.tenth=x^2 < 1e6 ? 0.1 : 0"};
  // One rounding of 0.1, and one of a block's sum.
  CHECK(std::abs(observable(finished(config_of(oscillator + checkerboard + run)), "tenth").mean -
                 0.1) < 0.1 * 0x1p-23);
}

}  // namespace
}  // namespace beadwork::testing
