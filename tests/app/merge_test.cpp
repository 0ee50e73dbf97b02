#include <csignal>

#include "app/workshop.hpp"
#include "store/store.hpp"

namespace beadwork::test {
namespace {

double number(const Json& document, const char* field) {
  return document["observables"]["energy"][field];
}

TEST_CASE("merging shrinks the statistical error, and not that of the time step") {
  const Workshop shop;
  std::vector<Json> runs;
  // Each run must resolve the order of its time-step error, or that order's noise is in both parts.
  for (const std::string seed : {"1", "2", "3", "4"}) {
    runs.push_back(shop.json(
        "beadwork run well.ini --path.slices=auto --run.sweeps=128 --run.walkers=8000 --run.seed=" +
        seed + " -o " + seed + ".h5"));
  }
  const Json merged = shop.json("beadwork merge 1.h5 2.h5 3.h5 4.h5");
  CHECK(merged["status"] == "done");
  CHECK(merged["sweeps"] == 4 * 128);
  CHECK(merged["walkers"] == 8000);
  CHECK(deviation(merged["observables"]["energy"], well_energy) < sigmas);
  const auto statistical = [](const Json& each) {
    return std::sqrt(std::pow(number(each, "error"), 2) -
                     std::pow(number(each, "time_step_error"), 2));
  };
  double sampling = 0, time_step = 0;
  for (const Json& run : runs) {
    sampling += statistical(run) / 4;
    time_step += number(run, "time_step_error") / 4;
  }
  // Four runs halve an error. One from 64 groups is itself known to 1/sqrt(2 * 64), or 9%.
  CHECK(std::abs(statistical(merged) / sampling - 0.5) < 0.5 * sigmas * 0.09 / 2);
  CHECK(number(merged, "time_step_error") / time_step > 0.75);
  CHECK(shop.json("beadwork show merged.h5")["observables"] == merged["observables"]);
  shop.expect(0, "beadwork report merged.h5");
}

TEST_CASE("bins of another action than the config now means are neither merged nor resumed") {
  const Workshop shop;
  const std::string run = "beadwork run well.ini --run.sweeps=500 ";
  shop.expect(0, run + "-o a.h5");
  shop.expect(0, run + "-o b.h5 --run.seed=2");
  result::Study study = store::load(shop / "a.h5", true);
  study.points[0].action = "fourth-order";
  store::save(shop / "a.h5", study);
  const std::string reason = "a.h5: it was sampled with the fourth-order action";
  shop.expect(2, run + "-o a.h5 --resume", reason);
  shop.expect(2, "beadwork merge b.h5 a.h5", reason);
}

TEST_CASE("unequal and unfinished runs are weighted by their samples") {
  const Workshop shop;
  const Json small = shop.json("beadwork run well.ini -o small.h5 --run.walkers=20");
  const Json large =
      shop.json(signal_at(in_sampling, SIGTERM) +
                    "beadwork run well.ini -o large.h5 --run.walkers=200 --run.seed=2",
                75);
  shop.expect(75, signal_at(in_warmup, SIGTERM) + "beadwork run well.ini -o none.h5 --run.seed=3");
  const Json merged = shop.json("beadwork merge none.h5 small.h5 large.h5");
  const double sweeps = large["sweeps"], samples = 20 * 6000 + 200 * sweeps;
  CHECK(merged["sweeps"] == 6000 + sweeps);
  CHECK(merged["walkers"] == std::round(samples / (6000 + sweeps)));
  CHECK(number(merged, "error") < std::min(number(small, "error"), number(large, "error")));
}

TEST_CASE("merge refuses other physics, and the same stream twice") {
  const Workshop shop;
  const std::string run = "beadwork run well.ini --run.sweeps=500 ";
  shop.expect(0, run + "-o a.h5");
  shop.expect(0, run + "-o b.h5 --run.seed=2");
  shop.expect(0, run + "-o c.h5 --run.seed=3");
  shop.expect(0, run + "-o warm.h5 --run.seed=4 --system.beta=9");
  shop.expect(2, "beadwork merge a.h5 warm.h5", "system.beta differs");
  shop.expect(2, "beadwork merge a.h5 a.h5", "not independent");
  shop.expect(2, "beadwork merge a.h5 well.ini", "well.ini");
  CHECK_FALSE(exists(shop / "merged.h5"));

  shop.expect(0, "beadwork merge a.h5 b.h5 -o ab.h5");
  shop.expect(2, "beadwork merge c.h5 ab.h5 b.h5", "seed 2");
  shop.expect(2, "beadwork merge a.h5 c.h5 -o ab.h5", "--force");
  shop.expect(2, run + "-o ab.h5 --resume", "merged result cannot be resumed");
  shop.expect(0, "beadwork merge ab.h5 c.h5 -o stepwise.h5");
  shop.expect(0, "beadwork merge a.h5 b.h5 c.h5 -o direct.h5");
  CHECK(shop.difference("stepwise.h5", "direct.h5") == "");
}

TEST_CASE("scans merge point by point") {
  const Workshop shop;
  const std::string scan = "beadwork scan well.ini --run.sweeps=500 --vary path.slices=32,48 ";
  shop.expect(0, scan + "-o a.h5");
  shop.expect(0, scan + "-o b.h5 --run.seed=2");
  shop.expect(0, "beadwork run well.ini --run.sweeps=500 --run.seed=3");
  const Json merged = shop.json("beadwork merge a.h5 b.h5");
  CHECK(merged["points"][1]["values"]["path.slices"] == 48);
  CHECK(merged["points"][1]["sweeps"] == 1000);
  CHECK(deviation(merged["extrapolated"]["energy"], well_energy) < sigmas);
  shop.expect(2, "beadwork merge a.h5 well.h5", "scans with scans");
}

}  // namespace
}  // namespace beadwork::test
