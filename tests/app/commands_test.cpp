// Commands, their documents and their exit codes.
#include "app/workshop.hpp"

namespace beadwork::test {
namespace {

TEST_CASE("run prints the documented JSON, and show repeats it") {
  const Workshop shop;
  Json run = shop.json("beadwork run well.ini --run.seed 7 --run.walkers=48 --path.slices=auto");
  CHECK(run["status"] == "done");
  CHECK(run["warnings"].empty());
  CHECK(run["seed"] == 7);
  CHECK(run["walkers"] == 48);
  CHECK(run["sweeps"] == 6000);
  CHECK(run["ranks"] == 1);
  CHECK(deviation(run["observables"]["energy"], well_energy) < sigmas);
  for (const char* name : {"energy", "kinetic_energy", "potential_energy", "square"})
    CHECK(run["observables"][name]["error"] > run["observables"][name]["time_step_error"]);
  CHECK(run["performance"]["bead_updates_per_second"] > 0);
  CHECK(run["performance"]["sampling_seconds"] < run["performance"]["total_seconds"]);

  Json shown = shop.json("beadwork show well.h5");
  for (Json* document : {&run, &shown}) document->at("performance").erase("total_seconds");
  CHECK(shown == run);
}

TEST_CASE("a run without a seed stores the one that repeats it") {
  const Workshop shop;
  // An unknown seed may be one of the few whose result is doubted.
  const Outcome first = shop.start("beadwork run well.ini --run.seed=random -o a.h5").wait();
  shop.write("again.ini", shop.expect(0, "beadwork show a.h5 --config").out);
  shop.expect(first.code, "beadwork run again.ini -o b.h5");
  CHECK(shop.difference("a.h5", "b.h5").empty());
}

TEST_CASE("bad input exits 2 with its place and a remedy, and writes nothing") {
  const Workshop shop;
  shop.write("typo.ini", "[system]\nbeta = 1\nexternl = x^2\n");
  shop.write("cold.ini", "[system]\nexternal = x^2\n");
  shop.expect(2, "beadwork run typo.ini", "typo.ini:3");
  shop.expect(2, "beadwork check typo.ini", "external");
  shop.expect(2, "beadwork run cold.ini", "temperature");
  shop.expect(2, "beadwork run absent.ini", "absent.ini");
  shop.expect(2, "beadwork run well.ini --run.walkers=-1", "--run.walkers");
  shop.expect(2, "beadwork run well.ini --system.beta=nan", "--system.beta");
  shop.expect(2, "beadwork run well.ini --system.external=2x", "2*x");
  shop.expect(2, "beadwork run well.ini --resume --force", "give one of them");
  shop.expect(2, "beadwork run well.ini --run.walkers=1e6 --path.slices=65536", "GiB");
  shop.expect(2, "beadwork well.ini", "beadwork run well.ini");
  shop.expect(2, "beadwork", "name a command");
  CHECK(shop.json("beadwork run well.ini --forse", 2)["status"] == "error");
  CHECK(shop.expect(0, "ls -A").out == "cold.ini\ntypo.ini\nwell.ini\n");
}

TEST_CASE("help, version, check and devices") {
  const Workshop shop;
  CHECK(mentions(shop.expect(0, "beadwork --help").out, "scan CONFIG"));
  CHECK(mentions(shop.expect(0, "beadwork run --help").out, "--resume"));
  CHECK(shop.json("beadwork --version").contains("version"));
  CHECK(shop.json("beadwork check well.ini --system.temperature=0.5")["time_step"] == 2.0 / 32);
  const Json devices = shop.json("beadwork devices --device cpu")["devices"];
  CHECK(std::ranges::count_if(devices, [](const Json& each) { return each["default"] == true; }) ==
        1);
  shop.expect(1, "beadwork run well.ini --device abacus", "no such device");
}

TEST_CASE("check says what rules out the virial estimators") {
  const Workshop shop;
  const std::string check = "beadwork check well.ini '--system.external=abs(x)' ";
  CHECK(mentions(shop.expect(0, check + "--path.action=fourth-order").out, "a kink rules out"));
  CHECK(mentions(shop.expect(0, check + "--system.walls=x").out, "wall or core rules out"));
}

TEST_CASE("without a device only the commands that sample fail") {
  const Workshop shop;
  shop.expect(0, "beadwork run well.ini -o a.h5");
  shop.expect(0, "beadwork run well.ini -o b.h5 --run.seed=2");
  for (const char* command : {"run well.ini", "sweep well.ini", "devices"})
    shop.expect(1, no_device + "beadwork " + command, "pocl-opencl-icd");
  CHECK_FALSE(exists(shop / "well.h5"));
  for (const char* command :
       {"check well.ini", "show a.h5", "merge a.h5 b.h5 -o c.h5", "export c.h5", "report c.h5"})
    shop.expect(0, no_device + "beadwork " + command);
  for (const char* part : {"trajectory", "warmup", "curves", "stages", "blocking", "xyz"}) {
    const Outcome exported = shop.expect(0, no_device + "beadwork export a.h5 --what " + part);
    CHECK(std::ranges::count(exported.out, '\n') > 1);
  }
}

TEST_CASE("a result is replaced only with --force") {
  const Workshop shop;
  shop.expect(0, "beadwork run well.ini", "Wrote well.h5");
  const std::string first = shop.read("well.h5");
  shop.expect(2, "beadwork run well.ini -o well.h5", "--resume to continue it or --force");
  shop.expect(2, "beadwork run well.h5", "it is a result file");
  shop.expect(0, "beadwork run well.ini --run.seed=2", "Wrote well-2.h5");
  shop.expect(2, "beadwork run well.ini -o well.h5 --force --run.walkers=1e6 --path.slices=65536");
  CHECK((shop.read("well.h5") == first));
  shop.expect(0, "beadwork run well.ini --run.seed=2 -o well.h5 --force");
  CHECK(shop.difference("well.h5", "well-2.h5").empty());
}

TEST_CASE("a gap that run.error names and the run cannot resolve is explained") {
  const Json run = Workshop().json(
      "beadwork run well.ini --system.beta=0.5 --correlators.x=x '--run.error=gap_x: 0.01'");
  CHECK(mentions(run["warnings"].dump(), "beta times the gap is below 1"));
}

TEST_CASE("an unwritable place is found before the device is looked for") {
  const Workshop shop;
  for (const char* place : {"absent/a.h5", "well.ini/a.h5", "."})
    shop.expect(1, no_device + "beadwork run well.ini -o " + place, "cannot write");
}

TEST_CASE("an unreliable result exits 3, from run and from show") {
  const Workshop shop;
  const Json run = shop.json("beadwork run well.ini --run.walkers=1 --run.sweeps=1", 3);
  CHECK(run["status"] == "unreliable");
  CHECK(shop.json("beadwork show well.h5", 3)["warnings"] == run["warnings"]);
}

TEST_CASE("h5py finds evenly spaced trajectories, whatever the flush length") {
  const Workshop shop;
  shop.expect(0, "beadwork run well.ini -o long.h5");
  shop.expect(0, "MOCK_SLOW=1 beadwork run well.ini -o odd.h5 --run.sweeps=257");
  shop.expect(0,
              "beadwork run well.ini -o short.h5 --run.sweeps=90 --launch.launches_per_flush=50");
  shop.write("read.py", R"(import h5py, numpy
for name in "long", "odd", "short":
    file = h5py.File(name + ".h5")
    for observable in file["observables"].values():
        step, value = observable["step"][:], observable["value"][:]
        assert len(step) == len(value) >= min(100, file.attrs["sweeps"])
        assert (numpy.diff(step) == step[0]).all() and file.attrs["sweeps"] - step[-1] < step[0]
        assert abs(value.mean() - observable.attrs["mean"]) < observable.attrs["error"]
    print(file.attrs["sweeps"], file.attrs["format_version"], len(file["observables"]) >= 4)
)");
  CHECK(shop.expect(0, "python read.py").out == "6000 1 True\n257 1 True\n90 1 True\n");
}

TEST_CASE("the parts of a profile add up to the wall time") {
  const Workshop shop;
  const Json performance = shop.json("beadwork run well.ini --profile")["performance"];
  std::map<std::string, Json> rows;
  double sum = 0;
  for (const Json& row : performance["profile"]) {
    rows[row["name"]] = row;
    sum += row["wall_seconds"].get<double>();
  }
  CHECK(sum == doctest::Approx(performance["total_seconds"].get<double>()).epsilon(1e-9));
  for (const char* name : {"compile", "host", "file", "read sums"}) CHECK(rows.contains(name));
  Json& kernel = rows["kernel sample"];
  CHECK(kernel["count"] >= 10);
  CHECK(kernel["gap_seconds"] < kernel["span_seconds"]);
}

}  // namespace
}  // namespace beadwork::test
