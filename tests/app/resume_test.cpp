// A resumed run equals an unbroken one bit for bit.
#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

const std::string whole = "beadwork run well.ini -o whole.h5 ";
const std::string resume = "beadwork run well.ini -o parts.h5 --resume ";

TEST_CASE("each stop signal saves and exits 75, in the warm-up and in sampling") {
  const Workshop shop;
  shop.expect(0, whole);
  Json stopped = shop.json(signal_at(in_warmup, SIGINT) + resume, 75);
  CHECK(stopped["status"] == "interrupted");
  CHECK(stopped["sweeps"] == 0);
  CHECK(stopped["warmup_sweeps"] > 0);
  CHECK(shop.json("beadwork show parts.h5")["stopped_by"] == "signal");

  stopped = shop.json(signal_at(in_sampling - in_warmup, SIGTERM) + resume, 75);
  CHECK(stopped["sweeps"] > 0);
  const Json later = shop.json(signal_at(1, SIGUSR1) + resume, 75);
  CHECK(later["sweeps"] > stopped["sweeps"]);
  CHECK(later["sweeps"] < 6000);

  const Json done = shop.json(resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
  for (const char* clock : {"sampling_seconds", "total_seconds"})
    CHECK(done["performance"][clock] > later["performance"][clock]);

  const Json again = shop.json(resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
  CHECK(again["performance"]["sampling_seconds"] == done["performance"]["sampling_seconds"]);
}

/// Stops a run every few flushes, until it gets to its end.
void check_stopping_often(const Workshop& shop, const std::string& command, int flushes) {
  shop.expect(0, command + " -o whole.h5");
  int stops = 0;
  for (Outcome outcome;
       (outcome =
            shop.start(signal_at(flushes, SIGTERM) + command + " -o parts.h5 --resume").wait())
           .code != 0;) {
    INFO(outcome.err);
    REQUIRE(outcome.code == 75);
    REQUIRE(++stops < 100);
  }
  CHECK(stops >= 3);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("a run that chooses its slices, warm-up and length resumes from anywhere") {
  const Workshop shop;
  check_stopping_often(shop,
                       "beadwork run well.ini --path.slices=auto --run.warmup=auto "
                       "--run.sweeps=none --run.error=7e-4",
                       7);
  CHECK(shop.json("beadwork show parts.h5")["stages"].size() > 3);  // It added one on its way.
}

TEST_CASE("a run with exchange in a box resumes from anywhere") {
  const Workshop shop;
  check_stopping_often(shop, "beadwork run '" BEADWORK_SOURCE_DIR "/data/fixtures/bosons.ini'", 5);
}

TEST_CASE("a signal does not wait for the compiler, nor reach its handlers") {
  const Workshop shop;
  shop.expect(0, whole);
  const std::string stuck = fmt::format("MOCK_STUCK_BUILD=1 MOCK_SIGNAL={} ", SIGTERM);
  CHECK(shop.json(stuck + resume, 75)["warmup_sweeps"] == 0);
  const Json stopped = shop.json(signal_at(in_sampling, SIGINT) + resume, 75);
  CHECK(shop.json(stuck + resume, 75)["sweeps"] == stopped["sweeps"]);
  shop.expect(0, resume);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

/// Takes parts.h5 some way past where it stopped, and an unbroken run to the same sweep.
void check_going_on(const Workshop& shop, const Json& stopped) {
  const std::string end = fmt::format("--run.sweeps={}", stopped["sweeps"].get<long>() + 1000);
  // Where the clock stopped it is chance, and so is whether the result there is doubted.
  const int code = shop.start(whole + end).wait().code;
  shop.expect(code, resume + end);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("the time limit only picks the sweep at which a run stops") {
  const Workshop shop;
  const Json stopped = shop.start(resume + "--run.sweeps=1e12 --run.time=1s --json").wait().json();
  CHECK(stopped["stopped_by"] == "time");
  CHECK(stopped["status"] != "interrupted");
  check_going_on(shop, stopped);
}

TEST_CASE("after kill -9 a run goes on from its last checkpoint") {
  const Workshop shop;
  Process run = shop.start(resume + "--run.sweeps=1e12 --run.checkpoint=0.01s");
  for (Json shown; !(shown["sweeps"] > 0);) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    REQUIRE(run.is_running());
    if (exists(shop / "parts.h5")) shown = shop.json("beadwork show parts.h5");
  }
  run.signal(SIGKILL);
  CHECK(run.wait().code == 128 + SIGKILL);
  check_going_on(shop, shop.json("beadwork show parts.h5"));
  CHECK(shop.expect(0, "ls -A").out == "parts.h5\nwell.ini\nwhole.h5\n");
}

TEST_CASE("the file is there before the first sweep") {
  const Workshop shop;
  shop.expect(0, whole);
  shop.expect(128 + SIGKILL, signal_at(1, SIGKILL) + resume + "--run.checkpoint=1h");
  CHECK(shop.json("beadwork show parts.h5")["status"] == "interrupted");
  shop.expect(0, "beadwork report parts.h5");
  shop.expect(0, "beadwork export parts.h5", "interrupted");
  shop.expect(0, resume + "--run.seed=random --run.walkers=auto");
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("kills at random moments") {
  const Workshop shop;
  shop.expect(0, "'" BEADWORK_SOURCE_DIR "/scripts/kill-test' 4 beadwork");
}

TEST_CASE("a finished run is extended to the bits of a longer one") {
  const Workshop shop;
  std::string slices;
  SUBCASE("at fixed slices") { slices = "--path.slices=32 "; }
  SUBCASE("with slices = auto") { slices = "--path.slices=auto "; }
  shop.expect(0, whole + slices + "--run.sweeps=3003");
  // 1001 and 1002 end inside the same block of sweeps.
  for (const int sweeps : {1001, 1002, 1024, 3003})
    CHECK(shop.json(fmt::format("{}{}--run.sweeps={}", resume, slices, sweeps))["sweeps"] ==
          sweeps);
  CHECK(shop.difference("whole.h5", "parts.h5") == "");
}

TEST_CASE("a finished run is extended to a smaller error") {
  const Workshop shop;
  const Json rough = shop.json(resume + "--run.sweeps=none --run.error=1e-3");
  const double goal = rough["observables"]["energy"]["error"].get<double>() / 3;
  const Json fine = shop.json(fmt::format("{}--run.sweeps=none --run.error={}", resume, goal));
  CHECK(fine["stopped_by"] == "error");
  CHECK(fine["observables"]["energy"]["error"] <= goal);
  const Json unbroken =
      shop.json(fmt::format("{}--run.sweeps={}", whole, fine["sweeps"].get<long>()));
  CHECK(unbroken["observables"] == fine["observables"]);
  CHECK(unbroken["curves"] == fine["curves"]);
}

TEST_CASE("a change that would alter the result is refused by its key") {
  const Workshop shop;
  shop.expect(75, signal_at(in_sampling, SIGTERM) + resume);
  const std::string before = shop.read("parts.h5");
  for (const std::string change :
       {"system.beta=9", "parameters.k=2", "system.external=x^4", "path.slices=64", "run.seed=2",
        "run.walkers=64", "run.warmup=10", "run.precision=double", "measure.bins=50"})
    shop.expect(2, resume + "--" + change, change.substr(0, change.find('=')) + " differs");
  shop.expect(2, "beadwork scan well.ini --vary system.beta=10 -o parts.h5 --resume", "one run");
  CHECK((shop.read("parts.h5") == before));
}

TEST_CASE("a run goes on with another layout or device, and says so") {
  const Workshop shop;
  const Json exact = shop.json(whole + "--run.seed=2 --run.sweeps=60000")["observables"]["energy"];
  const Json first = shop.json(signal_at(in_sampling, SIGTERM) + resume + "--device cpu", 75);
  const Json second =
      shop.json(signal_at(1, SIGTERM) + resume + "--device cpu --launch.vector_width=1", 75);
  // PoCL's single-threaded driver is a device of another name.
  const Json last = shop.json("POCL_DEVICES=basic " + resume + "--device cpu");
  CHECK(last["performance"]["earlier_devices"] ==
        Json::array({first["performance"]["device"], second["performance"]["device"]}));
  const Json& energy = last["observables"]["energy"];
  CHECK(std::abs(energy["mean"].get<double>() - exact["mean"].get<double>()) <
        sigmas * std::hypot(energy["error"].get<double>(), exact["error"].get<double>()));
}

}  // namespace
}  // namespace beadwork::test
