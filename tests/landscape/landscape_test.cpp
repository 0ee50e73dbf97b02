#include "landscape/landscape.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "base/errors.hpp"
#include "landscape/potential.hpp"
#include "support/systems.hpp"

namespace beadwork::landscape {
namespace {

using Settings = std::vector<std::string>;
using testing::operator+;

Landscape of(const Settings& settings) {
  return explore(testing::config_of(Settings{"system.beta=4"} + settings));
}
Settings outer(const std::string& formula, int dimensions = 1) {
  return {"system.external=" + formula, "system.dimensions=" + std::to_string(dimensions)};
}
Settings paired(const std::string& formula, const std::string& trap = "0.5*r^2") {
  return {"system.pair=" + formula, "system.external=" + trap, "system.particles=3",
          "system.dimensions=3"};
}

TEST_CASE("tunnelling that matters gets a start with kinks") {
  const Settings cold = {"system.beta=60"};
  CHECK(of(outer("16*(x^2-1)^2") + cold).crossing);
  CHECK_FALSE(of(outer("2*(x^2-1)^2") + cold).crossing);
  CHECK_FALSE(of(outer("100*(x^2-1)^2") + cold).crossing);
  CHECK(of(cold + Settings{"system.particles=2", "system.mass=2", "system.pair=16*((r-3)^2-1)^2"})
            .crossing);

  const Landscape coupled =
      of(cold + Settings{"system.particles=2", "system.potential=2*x1^2+16*(x2^2-1)^2+0.5*x1*x2"});
  CHECK(coupled.crossing);
  CHECK(coupled.own_wells[0].size() == 1);
  REQUIRE(coupled.own_wells[1].size() == 2);
  CHECK(std::abs(coupled.own_wells[1][0][0] - coupled.own_wells[1][1][0]) ==
        doctest::Approx(2).epsilon(0.01));
}

TEST_CASE("no start of a free cluster is in pieces") {
  const auto with = [](const std::string& r) {
    return "144.86*exp(-(" + r + "/0.82)^2) - 83.34*exp(-(" + r + "/1.6)^2)";
  };
  const Settings cluster = {"system.particles=3", "system.dimensions=3", "system.mass=1/41.47",
                            "system.beta=4"};
  for (const std::string& forces :
       {"system.pair=" + with("r"),
        "system.potential=" + with("r12") + "+" + with("r13") + "+" + with("r23")}) {
    INFO(forces);
    for (const auto& start : of(cluster + Settings{forces}).starts) {
      CHECK(distance(start[0], start[1]) < 4);
      CHECK(distance(start[0], start[2]) < 4);
    }
  }
}

TEST_CASE("wells are found wherever they lie") {
  CHECK(of({"system.potential=min(10*x1^2, 10*(x1-50)^2-3)"}).starts[0][0][0] ==
        doctest::Approx(50).epsilon(0.01));
  CHECK(of(outer("0.5*(x-1000)^2")).wells[0][0] == doctest::Approx(1000));
  CHECK(of(outer("-20*exp(-(2*x+700)^2)")).wells[0][0] == doctest::Approx(-350));
  CHECK(of(outer("-20*exp(-(x-300)^2-(y+40)^2)", 2)).wells[0][1] == doctest::Approx(-40));
  CHECK(of(outer("min(x^2, (x-1000)^2)")).wells.size() == 2);
  CHECK(of(outer("5*(x^2-1)^2+5*(y^2-4)^2", 2)).wells.size() == 4);
  CHECK(of(outer("12*(1-exp(-0.5*x))^2")).wells.size() == 1);
  CHECK(of(outer("30*(x^2-1)^2+20*x")).starts.size() == 1);
}

TEST_CASE("the frequency is the oscillator's") {
  CHECK(of(outer("2*x^2")).motions[0].frequency == doctest::Approx(2).epsilon(0.03));
}

TEST_CASE("a potential with no lower bound is refused") {
  for (const Settings& system :
       {outer("-x^2"), outer("x"), outer("x^2-0.001*x^4"), outer("x^2+0.01*x^3"), outer("-1/r", 3),
        outer("x^2+log(abs(x))"), outer("x^2-y^2", 2), paired("-1/r"), paired("-r^2"),
        paired("1e4*exp(-4*r)-1/r^6"), paired("0") + Settings{"system.potential=-1/r12"}}) {
    INFO(system[0]);
    CHECK_THROWS_WITH_AS(of(system), doctest::Contains("no lower bound"), InputError);
  }
}

TEST_CASE("a term that falls without limit is allowed where the total does not") {
  CHECK_NOTHROW(of(paired("-0.1*r^2")));
  CHECK_NOTHROW(of(paired("-r")));
  CHECK_NOTHROW(of(paired("-log(r)")));
  CHECK_NOTHROW(of(paired("-1/r") + Settings{"system.hard_core=0.5"}));
  CHECK_NOTHROW(of(outer("x") + Settings{"system.walls=x>0"}));
  CHECK_NOTHROW(of(outer("-1/sqrt(x^2+0.01)")));
}

TEST_CASE("only seams that paths can reach count") {
  for (const Settings& system :
       {outer("x^4"), outer("1/(1+x^2)+x^2"), outer("x>0 ? x^2 : 2*x^2"), outer("x^2+(x>100)"),
        paired("exp(-r^2)"), paired("lennard_jones(r, 5, 1)"), paired("morse(r, 50, 2, 2)"),
        Settings{"system.units=kelvin-angstrom", "system.mass=4"} + paired("aziz1979(r)")}) {
    INFO(system[0]);
    CHECK(of(system).smoothness == Smoothness::smooth);
  }
  for (const Settings& system :
       {outer("abs(x)"), outer("r", 3), outer("min((x-1)^2, (x+1)^2)"), paired("1/r"),
        paired("exp(-r)"), outer("x^2") + Settings{"system.box=3"}}) {
    INFO(system[0]);
    CHECK(of(system).smoothness == Smoothness::kinked);
  }
  for (const Settings& system :
       {outer("x^2+(x>0.5)"), outer("abs(x)<1 ? 0 : 1e6"), outer("floor(x)^2"),
        outer("x^2+sqrt(x)"), paired("r<1 ? -2 : 0"), outer("x") + Settings{"system.box=3"}}) {
    INFO(system[0]);
    CHECK(of(system).smoothness == Smoothness::broken);
  }
}

TEST_CASE("confinement and free axes") {
  CHECK(of(outer("0.5*r^2", 3)).confined);
  CHECK_FALSE(of(outer("12*(1-exp(-0.5*x))^2")).confined);
  CHECK(of(outer("x^2", 3)).free_axes == 6);
  CHECK(of(paired("r^2", "0")).free_axes == 7);
  CHECK(of(paired("0", "0") + Settings{"system.potential=r12^2+r23^2+z1^2"}).free_axes == 3);
}

}  // namespace
}  // namespace beadwork::landscape
