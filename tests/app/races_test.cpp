// The kernels under Oclgrind, which reports races and stray accesses but still exits with 0.
#include <fmt/core.h>

#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

void check_clean(const std::string& workload, const std::string& settings) {
  const std::string command = fmt::format(
      "oclgrind --data-races --uniform-writes '{}' run '{}/data/workloads/{}.ini' --run.seed=1 "
      "--run.walkers=2 --run.warmup=2 --run.sweeps=2 --launch.vector_width=1 "
      "--launch.work_group=16 {}",
      BEADWORK_PROGRAM, BEADWORK_SOURCE_DIR, workload, settings);
  const Outcome outcome = Workshop().start(command).wait();
  const std::string output = outcome.err + outcome.out;
  INFO(workload, " ", settings, "\n", output.substr(0, 2000));
  CHECK(output.find("on Oclgrind Simulator") != std::string::npos);
  // Every report names the kernel in which it arose.
  CHECK(output.find("Kernel:") == std::string::npos);
}

const std::string single_beads = "--run.moves=checkerboard ";

TEST_CASE("Oclgrind: single beads") {
  check_clean("oscillator", single_beads + "--path.slices=64");
  check_clean("trio", single_beads + "--path.slices=13");
  check_clean("oscillator", single_beads + "--path.slices=211");
  check_clean("crowd", single_beads + "--system.particles=11 --path.slices=7");
  check_clean("crowd",
              single_beads + "--system.particles=8 --path.slices=8 --path.action=fourth-order");
}

TEST_CASE("Oclgrind: windows in global memory") {
  check_clean("trio", single_beads + "--path.slices=1021 --run.sweeps=1");
  check_clean("trio", "--path.slices=1021 --run.sweeps=1");
  check_clean("crowd", single_beads +
                           "--system.particles=10 --path.slices=301 --run.warmup=0 --run.sweeps=1");
}

TEST_CASE("Oclgrind: bridges, shifts and every observable") {
  check_clean("oscillator", "--path.slices=64 '--system.external=(x^2-4)^2'");
  check_clean(
      "crowd",
      "--system.particles=9 --path.slices=7 --measure.heat_capacity=true --measure.density=x,xy "
      "--measure.bins=8 "
      "--measure.pair_correlation=true --correlators.x=x --observables.y=y --pair_observables.d=r");
  check_clean("trio",
              "--path.slices=12 --path.action=fourth-order --system.external=0 "
              "--system.potential=r12^2+r23^2");
  check_clean("trio", "--path.slices=10 '--system.walls=r<3' --system.hard_core=0.2");
}

TEST_CASE("Oclgrind: kinks, and the sums of long bridges") {
  check_clean("oscillator", "--path.slices=65 '--system.external=9*(x^2-1)^2' --run.sweeps=6");
  check_clean("trio",
              "--path.slices=42 --path.action=fourth-order --system.box=2*pi --system.dimensions=2 "
              "'--system.external=9*(cos(2*x)+cos(y))' --run.sweeps=6");
  check_clean("oscillator", "--path.slices=1022 --system.beta=1 --launch.work_group=64");
}

TEST_CASE("Oclgrind: exchange") {
  check_clean("bosons",
              "--system.particles=3 --path.slices=15 --system.statistics=fermions --run.sweeps=12");
  check_clean("helium",
              "--system.particles=8 --path.slices=24 --measure.pressure=true "
              "--measure.structure_factor=true");
  check_clean("helium",
              "--system.particles=3 --path.slices=9 --path.action=primitive --system.pair=0 "
              "--system.hard_core=1 --run.sweeps=12");
}

}  // namespace
}  // namespace beadwork::test
