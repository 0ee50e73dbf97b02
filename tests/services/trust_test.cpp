// Error bars mean what they say, and runs that cannot be trusted say so.
#include "base/errors.hpp"
#include "services/answers.hpp"

namespace beadwork::testing {
namespace {

void check_unreliable(const Settings& settings, const std::string& cause) {
  const result::Point point = services::run(config_of(settings));
  CHECK(point.status == result::Status::unreliable);
  const auto names_cause = [&](const std::string& warning) {
    return warning.find(cause) != std::string::npos;
  };
  CHECK_MESSAGE(std::ranges::any_of(point.warnings, names_cause),
                (point.warnings.empty() ? "no warning" : point.warnings[0]));
}

/// The root mean square of (estimate - exact) / error over seeds 1 to `seeds`, and the alarms.
std::pair<double, int> calibrate(const std::string& name, bool continuum, const Settings& settings,
                                 int seeds) {
  const services::Case& system = services::exact_case(name);
  const double exact = (continuum ? system.continuum : system.finite).numbers.at("energy");
  double squares = 0;
  int alarms = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Settings seeded = settings + Settings{fmt::format("run.seed={}", seed)};
    const result::Point point =
        services::run(continuum ? system.with(seeded) : system.at_its_slices(seeded));
    squares += std::pow(
        (point.observables[0].estimate.mean - exact) / point.observables[0].estimate.error, 2);
    alarms += point.status == result::Status::done ? 0 : 1;
  }
  MESSAGE(fmt::format("{} ({}): rms {:.3f}, {} alarms in {} seeds", name, settings[0],
                      std::sqrt(squares / seeds), alarms, seeds));
  return {std::sqrt(squares / seeds), alarms};
}

const Settings easy = {"run.error=1e-3"};
const Settings slowly_mixing = {"run.moves=checkerboard", "run.walkers=32", "run.error=4e-3"};

TEST_CASE("error bars over 40 seeds") {
  // The root mean square of 40 Gaussians scatters by 0.11.
  for (const auto& [rms, alarms] : {calibrate("quartic", false, easy, 40),
                                    calibrate("double_well", false, slowly_mixing, 40)}) {
    CHECK(std::abs(rms - 1) < 3.5 * 0.112);
    CHECK(alarms == 0);
  }
}

TEST_CASE("error bars over 200 seeds" * doctest::test_suite("validation") * doctest::skip()) {
  int all_alarms = 0;
  for (const auto& [rms, alarms] :
       {calibrate("quartic", false, easy, 200), calibrate("double_well", false, slowly_mixing, 200),
        calibrate("morse", false, {"run.walkers=1", "run.sweeps=20000"}, 200),
        calibrate("ideal_fermions_3", false, {"run.error=0.04"}, 200)}) {
    CHECK(std::abs(rms - 1) < 0.15);
    all_alarms += alarms;
  }
  CHECK(all_alarms < 4);
}

TEST_CASE("continuum error bars over 200 seeds" * doctest::test_suite("validation") *
          doctest::skip()) {
  // The time-step part is a bound, so these may be too large but not too small.
  for (const auto& [rms, alarms] : {calibrate("quartic", true, easy, 200),
                                    calibrate("hooke_atom", true, {"run.error=2e-3"}, 200),
                                    calibrate("step", true, {"run.error=6e-3"}, 200)}) {
    CHECK(rms < 1.15);
    CHECK(alarms <= 1);
  }
}

TEST_CASE("a warm-up that is too short is noticed") {
  check_unreliable({"system.beta=10", "system.external=abs(x)", "path.slices=128",
                    "run.moves=checkerboard", "run.warmup=0", "run.sweeps=300"},
                   "drifts");
}

TEST_CASE("walkers that stay in their wells are noticed") {
  check_unreliable(
      {"system.beta=1", "system.external=30*(x^2-1)^2+0.4*x", "path.slices=16",
       "path.action=primitive", "run.moves=checkerboard", "run.warmup=2000", "run.sweeps=5000"},
      "groups of walkers disagree");
}

TEST_CASE("tunnelling that is too slow for the run is noticed") {
  // Both particles must cross together, which no move offers.
  check_unreliable(
      {"system.particles=2", "system.beta=60", "system.potential=2*x1^2+16*(x2^2-1)^2+2*x1*x2",
       "path.slices=2048", "run.warmup=100", "run.sweeps=300"},
      "groups of walkers disagree");
}

TEST_CASE("too few samples are noticed") {
  check_unreliable(oscillator + Settings{"path.slices=8", "run.walkers=1", "run.sweeps=5"},
                   "too few independent samples");
}

TEST_CASE("a cluster that evaporates is noticed") {
  const Settings cluster = {"system.beta=1", "system.particles=2", "system.dimensions=3",
                            "system.pair=-2*exp(-r^2)", "path.slices=8"};
  check_unreliable(cluster + Settings{"run.sweeps=20000"}, "evaporates");
  // A run with only a time limit looks at its samples on the way.
  CHECK(services::run(config_of(cluster + Settings{"run.time=60"})).stopped_by == "fault");
}

TEST_CASE("a sign lost in noise is noticed, with the time that it would need") {
  check_unreliable(oscillator + Settings{"system.particles=4", "system.statistics=fermions",
                                         "system.beta=6", "path.slices=16", "run.sweeps=500"},
                   "times as long");
}

TEST_CASE("windings that never change are noticed, and give no superfluid fraction") {
  const Settings solid = {"system.beta=2",
                          "system.particles=4",
                          "system.dimensions=2",
                          "system.box=4",
                          "system.statistics=bosons",
                          "system.pair=4000*exp(-r^2)",
                          "path.slices=64",
                          "path.action=primitive",
                          "run.walkers=16",
                          "run.warmup=200",
                          "run.sweeps=200"};
  check_unreliable(solid, "no walker changed");
  CHECK(std::isnan(observable(services::run(config_of(solid)), "superfluid_fraction").mean));
}

TEST_CASE("a proposal that is not a number is rejected and counted") {
  const result::Point point =
      finished(config_of({"system.beta=1", "system.external=sqrt(x)^4+0*log(x)+sqrt(x)",
                          "path.slices=4", "run.sweeps=2000", "observables.outside=x < 0"}));
  CHECK(observable(point, "outside").mean == 0);
  REQUIRE(point.warnings.size() == 1);
  CHECK(point.warnings[0].find("not a number") != std::string::npos);
}

TEST_CASE("a start or a measurement that is not a number ends the run") {
  check_unreliable({"system.beta=1", "system.external=log(-1-x^2)", "path.slices=4"}, "NaN");
  check_unreliable(oscillator + Settings{"path.slices=4", "observables.logarithm=log(x)"}, "NaN");
}

TEST_CASE("an ensemble larger than the device is refused with its size") {
  const Settings huge = {"system.particles=256", "system.dimensions=3", "path.slices=65536",
                         "run.walkers=1e6"};
  CHECK_THROWS_WITH_AS(services::run(config_of(oscillator + huge)),
                       doctest::Contains("GiB of device memory"), InputError);
}

}  // namespace
}  // namespace beadwork::testing
