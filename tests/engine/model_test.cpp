// The choices that follow from a config and a device.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/errors.hpp"
#include "engine/batch.hpp"
#include "engine/source.hpp"
#include "support/systems.hpp"

namespace beadwork::engine {
namespace {

using Settings = std::vector<std::string>;
using testing::operator+;

Model of(const Settings& settings) {
  return make_model(
      testing::config_of(Settings{"system.beta=10", "system.external=0.5*r^2"} + settings));
}

const device::Info gpu{
    .gpu = true, .compute_units = 132, .largest_group = 1024, .local_bytes = 48 << 10};
const device::Info cpu{
    .compute_units = 8, .float_lanes = 16, .largest_group = 4096, .local_bytes = 1 << 20};

TEST_CASE("estimators and the action follow from the potential") {
  CHECK((of({}).fourth_order && of({}).plain_virial));
  CHECK_FALSE(of({"path.slices=9"}).fourth_order);
  CHECK_FALSE(of({"system.external=x^2+(x>0)"}).virial);
  CHECK_FALSE(of({"system.external=0"}).plain_virial);
  const Model kinked = of({"system.external=abs(x)"});
  CHECK((kinked.virial && !kinked.fourth_order));
  CHECK_THROWS_AS(of({"system.external=x^2+(x>0)", "path.action=fourth-order"}), InputError);
  CHECK_THROWS_AS(of({"system.particles=2", "system.statistics=bosons", "run.moves=checkerboard"}),
                  InputError);
}

TEST_CASE("double precision is chosen where single would show") {
  CHECK_FALSE(of({}).doubles);
  for (const char* setting :
       {"system.external=1e6+x^2", "system.external=(x-1e4)^2", "run.error=1e-7"})
    CHECK(of({setting}).doubles);
}

TEST_CASE("infinite regions become walls and cores, unless the slices are given") {
  CHECK(of({"system.external=abs(x-3)<1 ? 0 : inf"}).system().walls.size() == 2);
  CHECK(of({"system.external=x>0 && x<1 ? x : inf"}).system().walls.size() == 2);
  CHECK(of({"system.external=x<0 || x>1 ? inf : x"}).system().walls.size() == 2);
  CHECK(of({"system.particles=2", "system.pair=r<0.5 ? inf : 1/r"}).system().hard_core == 0.5);
  CHECK(of({"system.external=x>0 ? x : inf", "path.slices=8"}).system().walls.empty());
}

TEST_CASE("configs that differ only in numbers share a kernel") {
  const auto source = [](const Settings& settings) {
    const Model model =
        of(Settings{"system.external=k*x^2", "parameters.k=1", "path.slices=32"} + settings);
    const Formulas formulas = write_formulas(model);
    return kernel_source(model, formulas, choose_layout(model, formulas, gpu, {32, 1024, 1}));
  };
  CHECK(source({}) == source({"parameters.k=3", "system.beta=2", "system.mass=5"}));
  CHECK(source({"observables.never_compiled=x"}).find("never_compiled") == std::string::npos);
}

TEST_CASE("layouts fit the device, and memory stays within its bound") {
  for (const int particles : {1, 2, 7, 33, 256}) {
    for (const bool plain : {true, false}) {
      const Model model =
          of({fmt::format("system.particles={}", particles), "system.pair=exp(-r^2)",
              "path.slices=3", plain ? "path.action=primitive" : "system.statistics=bosons",
              plain ? "run.moves=checkerboard" : "run.moves=auto"});
      const Formulas formulas = write_formulas(model);
      for (const device::Info& device : {gpu, cpu}) {
        for (const int slices : {1, 2, 3, 8, 9, 18, 31, 64, 257, 4096, 65536}) {
          for (const int walkers : {100, 4001, 1000000}) {
            INFO(particles, " particles, ", slices, " slices, ", walkers, " walkers, plain ", plain,
                 ", GPU ", device.gpu);
            const Layout layout = choose_layout(model, formulas, device, {slices, walkers, 1});
            const double paths = 1.0 * walkers * particles * slices * model.number_bytes();
            CHECK(layout.local_bytes <= device.local_bytes);
            CHECK(layout.group_size() <= device.largest_group);
            if (slices >= 8)
              CHECK(static_cast<double>(path_bytes(layout, {0, layout.groups()})) <=
                    (plain ? 2.5 : 5) * paths + 64e6);
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace beadwork::engine
