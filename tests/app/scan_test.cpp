#include "services/scan.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <csignal>

#include "app/workshop.hpp"
#include "base/errors.hpp"
#include "config/read.hpp"
#include "services/stored.hpp"

namespace beadwork::test {
namespace {

const std::string scan = "beadwork scan well.ini ";

/// Of the oscillator under the primitive action: its ring's modes are independent.
double primitive_energy(double beta, double k, int slices) {
  const double step = beta / slices;
  double energy = 0;
  for (int mode = 0; mode < slices; ++mode)
    energy += k / (k + std::pow(2 * std::sin(M_PI * mode / slices) / step, 2)) / beta;
  return energy;
}

TEST_CASE("values are lists, ranges in steps and ranges by factors") {
  using Values = std::vector<double>;
  CHECK(services::parse_values("1, 1/2, max(3, 4)", "") == Values{1, 0.5, 4});
  CHECK(services::parse_values("0.1:0.4:0.1", "") == Values{0.1, 0.2, 0.3, 0.4});
  CHECK(services::parse_values("0.3:-0.1:-0.1", "") == Values{0.3, 0.2, 0.1, 0, -0.1});
  CHECK(services::parse_values("1:3,8:64:x2", "") == Values{1, 2, 3, 8, 16, 32, 64});
  for (const char* text : {"", "1,,2", "one", "1:2:0", "2:1", "1:8:x1", "1:1e9", "1:2:3:4"})
    CHECK_THROWS_AS(services::parse_values(text, ""), InputError);
}

TEST_CASE("values may name units") {
  const auto series = [](const std::string& units, const std::string& values) {
    return services::scan_series(config::parse("[system]\nunits = " + units, "a.ini"),
                                 {"system.temperature=" + values});
  };
  const auto configs = series("atomic", "300*kelvin,600*kelvin:900*kelvin:300*kelvin").configs;
  REQUIRE(configs.size() == 3);
  for (int n = 0; n < 3; ++n)
    CHECK(configs[n].system.beta == doctest::Approx(315775.025 / (300 * (n + 1))));
  CHECK_THROWS_WITH_AS(series("natural", "300*kelvin"), doctest::Contains("set system.units"),
                       InputError);
}

TEST_CASE("a config's warnings come once, before anything runs") {
  const Workshop shop;
  const std::string said =
      shop.expect(1, no_device + scan + "--species.A.mass=1 --vary system.mass=1,2",
                  "warning: --system.mass: every species has its own")
          .err;
  CHECK(said.find("warning:") == said.rfind("warning:"));
}

TEST_CASE("one host thread gives the same bits as several") {
  const Workshop shop;
  const std::string command = scan +
                              "--measure.density=none --run.warmup=auto --run.sweeps=none "
                              "--run.error=1e-3 --vary system.beta=4:11 ";
  shop.expect(0, command + "-o several.h5");
  shop.expect(0, fmt::format("taskset -c {} {} -o one.h5", sched_getcpu(), command));
  CHECK(shop.difference("several.h5", "one.h5") == "");
}

TEST_CASE("observables are extrapolated by name") {
  result::Study study{true, {}, {}};
  for (const int slices : {8, 16, 32}) {
    result::Point& point = study.points.emplace_back();
    point.values = {{"path.slices", slices}};
    point.status = result::Status::done;
    point.slices = slices;
    point.observables = {{"a", "", {1, 0.01}}, {"b", "", {5, 0.01}}};
  }
  std::ranges::reverse(study.points[2].observables);
  CHECK(services::extrapolated(study).at(0).estimate.mean == doctest::Approx(1));
}

TEST_CASE("a grid gives every point its exact energy, in shared launches") {
  const Workshop shop;
  const std::string fixed_launches = "--launch.chunk=1e6 --profile ";
  const Json points = shop.json("MOCK_SLOW=1 " + scan + fixed_launches +
                                "--vary system.beta=4:12:4 --vary parameters.k=1,2")["points"];
  REQUIRE(points.size() == 6);
  for (int n = 0; n < 6; ++n) {
    const int beta = 4 + n / 2 * 4, k = 1 + n % 2;
    CHECK(points[n]["values"] == Json{{"system.beta", beta}, {"parameters.k", k}});
    CHECK(points[n]["observables"]["energy"]["error"] < 1e-3);
    CHECK(deviation(points[n]["observables"]["energy"], primitive_energy(beta, k, 32)) < sigmas);
  }
  const auto launches = [](const Json& point) {
    const Json& rows = point["performance"]["profile"];
    return std::find_if(rows.begin(), rows.end(),
                        [](const Json& row) { return row["name"] == "kernel sample"; })
        ->at("count");
  };
  CHECK(launches(points[0]) ==
        launches(shop.json("MOCK_SLOW=1 beadwork run well.ini " + fixed_launches)));
  CHECK(std::ranges::count(shop.expect(0, "beadwork export well-scan.h5").out, '\n') > 6);
  shop.expect(0, "beadwork report well-scan.h5");
}

TEST_CASE("each point has its own stream and stopping rule") {
  const Workshop shop;
  const Json points =
      shop.json(scan + "--run.sweeps=none --vary run.error=1e-3,1e-3,1e-4")["points"];
  CHECK(points[0]["observables"]["energy"] != points[1]["observables"]["energy"]);
  CHECK(points[2]["observables"]["energy"]["error"] <= 1e-4);
  CHECK(points[2]["sweeps"] > points[0]["sweeps"]);
}

TEST_CASE("a scan over the time step is extrapolated") {
  const Workshop shop;
  std::string vary;
  SUBCASE("by slices") { vary = "--vary path.slices=28:60:8"; }
  SUBCASE("by time step") { vary = "--vary path.time_step=10/28,10/36,10/44,10/60"; }
  const Json energy = shop.json(scan + vary)["extrapolated"]["energy"];
  // The finest point alone is 1.7e-3 too low.
  CHECK(energy["error"] < 1e-3);
  CHECK(deviation(energy, well_energy) < sigmas);
  CHECK(mentions(shop.expect(0, "beadwork show well-scan.h5").out, "Extrapolated"));
}

TEST_CASE("one bad point does not lose the rest") {
  const Workshop shop;
  std::string command = scan + "--resume ", reason;
  SUBCASE("a potential without a lower bound") {
    command += "--vary parameters.k=-1,1";
    reason = "bound";
  }
  SUBCASE("too many walkers for the device") {
    command += "--path.slices=40000 --run.warmup=2 --run.sweeps=7 --vary run.walkers=1e6,16";
    reason = "GiB";
  }
  const Json points = shop.json(command, 3)["points"];
  CHECK(points[0]["status"] == "unreliable");
  CHECK(mentions(points[0]["warnings"][0], reason));
  CHECK(points[1]["stopped_by"] == "sweeps");
  CHECK(shop.json(command, 3)["points"][1]["observables"] == points[1]["observables"]);
  shop.expect(0, "beadwork report well-scan.h5");
}

TEST_CASE("a scan resumes bit for bit") {
  const Workshop shop;
  const std::string command = scan + "--vary run.sweeps=100,3000 --vary path.slices=32,36 ";
  const std::string resume = command + "-o parts.h5 --resume ";
  shop.expect(0, command + "-o whole.h5");
  const Json stopped = shop.json(signal_at(23, SIGUSR1) + resume, 75)["points"];
  CHECK(stopped[0]["status"] == "done");
  CHECK(stopped[3]["status"] == "interrupted");
  const std::string stuck = fmt::format("MOCK_STUCK_BUILD=1 MOCK_SIGNAL={} ", SIGTERM);
  CHECK(shop.json(stuck + resume, 75)["points"][0]["status"] == "done");
  shop.expect(0, resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
  shop.expect(2, scan + "--vary system.beta=1:4 -o parts.h5 --resume", "system.beta differs");
  shop.expect(2, scan + "--vary system.beta=1,2 -o parts.h5 --resume", "a scan of 4 points");
}

TEST_CASE("a signal in the second compilation keeps the sweeps of the first kernel") {
  const Workshop shop;
  const std::string command = scan + "--run.sweeps=500 --vary path.slices=32,33 ";
  shop.expect(0, command + "-o whole.h5");
  const std::string resume = command + "-o parts.h5 --resume";
  const Json stopped =
      shop.json(fmt::format("MOCK_STUCK_BUILD=2 MOCK_SIGNAL={} {}", SIGTERM, resume), 75)["points"];
  CHECK(stopped[0]["warmup_sweeps"] != stopped[1]["warmup_sweeps"]);
  shop.expect(0, resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("a bad --vary is refused before anything runs") {
  const Workshop shop;
  shop.expect(2, scan, "--vary");
  shop.expect(2, scan + "--vary system.beta", "no values");
  shop.expect(2, scan + "--vary system.bta=1,2", "beta");
  shop.expect(2, scan + "--vary system.beta=1,-2", "system.beta");
  shop.expect(2, scan + "--vary system.beta=1 --vary system.beta=2", "varied twice");
  shop.expect(2, scan + "--vary system.beta=1 --vary SYSTEM.temperature=2", "varied twice");
  shop.expect(2, scan + "--vary system.beta=1:100 --vary parameters.k=1:100", "4096 points");
}

}  // namespace
}  // namespace beadwork::test
