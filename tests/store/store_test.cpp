#include "store/store.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <thread>

#include "base/errors.hpp"
#include "store/files.hpp"
#include "store/samples.hpp"

namespace beadwork::store {
namespace {

using samples::Folder;

TEST_CASE("a run comes back field for field") {
  const Folder folder;
  const result::Point saved = samples::point();
  save(folder / "run.h5", {.points = {saved}});
  CHECK(content(folder / "run.h5") == Content::study);
  const result::Study study = load(folder / "run.h5", true);
  CHECK_FALSE(study.scan);
  REQUIRE(study.points.size() == 1);
  const result::Point& got = study.points[0];

  const auto scalars = [](const result::Point& p) {
    return std::tie(p.status, p.stopped_by, p.warnings, p.seed, p.slices, p.walkers, p.ranks,
                    p.sweeps, p.warmup_sweeps, p.continuum, p.action, p.precision, p.units,
                    p.config, p.attachments, p.warmup_energy.step, p.warmup_energy.value, p.state);
  };
  const auto observable = [](const result::Observable& o) {
    return std::tie(o.name, o.unit, o.estimate.mean, o.estimate.error, o.time_step_error, o.note,
                    o.trajectory.step, o.trajectory.value);
  };
  const auto curve = [](const result::Curve& c) {
    return std::tie(c.name, c.unit, c.value, c.error, c.outside, c.axes.back().label,
                    c.axes.back().unit, c.axes.back().points);
  };
  const auto stage = [](const result::Stage& s) {
    return std::tie(s.slices, s.time_step, s.sweeps, s.energy.mean, s.energy.error);
  };
  const auto block = [](const result::BlockError& b) { return std::tie(b.sweeps, b.error); };
  const auto paths = [](const result::Snapshots& s) {
    return std::tie(s.slices, s.dimensions, s.labels, s.box, s.positions);
  };
  const auto speed = [](const result::Performance& p) {
    return std::tie(p.device, p.earlier_devices, p.bead_updates_per_second, p.sampling_seconds,
                    p.total_seconds, p.chunk, p.launches_per_flush, p.queues);
  };
  const auto timing = [](const result::Timing& t) {
    return std::tie(t.name, t.count, t.seconds, t.span_seconds, t.gap_seconds, t.wall_seconds);
  };
  const auto same = [](const auto& a, const auto& b, auto fields) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [&](const auto& x, const auto& y) { return fields(x) == fields(y); });
  };
  CHECK((scalars(got) == scalars(saved)));
  CHECK((paths(got.snapshots) == paths(saved.snapshots)));
  CHECK((speed(got.performance) == speed(saved.performance)));
  CHECK(same(got.observables, saved.observables, observable));
  CHECK(same(got.curves, saved.curves, curve));
  CHECK(same(got.stages, saved.stages, stage));
  CHECK(same(got.blocking, saved.blocking, block));
  CHECK(same(got.performance.profile, saved.performance.profile, timing));
  CHECK(load(folder / "run.h5", false).points[0].state.empty());
  CHECK(folder.names() == std::set<std::string>{"run.h5"});
}

TEST_CASE("a run that has measured nothing yet comes back") {
  const Folder folder;
  result::Study study{.points = {result::Point()}};
  study.points[0].observables = {
      {.name = "a/b", .estimate = {std::numeric_limits<double>::quiet_NaN(), 0}}};
  save(folder / "run.h5", study);
  const result::Point got = load(folder / "run.h5", true).points.at(0);
  CHECK(got.status == result::Status::interrupted);
  CHECK(got.observables.at(0).name == "a/b");
  CHECK(std::isnan(got.observables[0].estimate.mean));
  CHECK(got.warnings.empty());
}

TEST_CASE("long arrays and texts come back, saved from another thread") {
  const Folder folder;
  result::Study study = samples::run();
  std::vector<float> paths(1'000'003);
  std::iota(paths.begin(), paths.end(), 0.0F);
  study.points[0].state["paths"] = paths;
  study.points[0].attachments["table"] = std::string(3'000'000, '7');
  std::thread([&] { save(folder / "run.h5", study); }).join();
  const result::Point got = load(folder / "run.h5", true).points.at(0);
  CHECK((got.state == study.points[0].state));
  CHECK((got.attachments == study.points[0].attachments));
}

TEST_CASE("a scan keeps its points in order") {
  const Folder folder;
  result::Study study = samples::scan(12);
  study.points[10].status = result::Status::unreliable;
  study.extrapolated = {{.name = "energy", .estimate = {3.5, 0.01}}};
  save(folder / "scan.h5", study);
  const result::Study got = load(folder / "scan.h5", false);
  CHECK(got.scan);
  REQUIRE(got.points.size() == 12);
  for (std::size_t index = 0; index < 12; ++index) {
    CHECK(got.points[index].values == study.points[index].values);
    CHECK(got.points[index].status == study.points[index].status);
  }
  CHECK(got.extrapolated.at(0).estimate.mean == 3.5);
}

TEST_CASE("timings come back, and are not taken for a run") {
  const Folder folder;
  save(folder / "sweep.h5", samples::timings());
  CHECK(content(folder / "sweep.h5") == Content::timings);
  const result::Timings got = load_timings(folder / "sweep.h5");
  CHECK(got.device == "A device");
  CHECK(got.config == samples::timings().config);
  CHECK(got.cache_bytes == 50 << 20);
  REQUIRE(got.sweeps.size() == 2);
  CHECK(got.sweeps[0].setting == "chunk");
  CHECK(got.sweeps[0].reference == 8192);
  CHECK(got.sweeps[0].best == 256);
  const result::Candidate& c = got.sweeps[0].candidates.at(2);
  CHECK((std::tie(c.value, c.bead_updates_per_second, c.spread, c.gain, c.working_set_bytes,
                  c.tie) == std::tuple(512, 1.09e10, 2e8, 0.09, 24 << 20, true)));
  CHECK_FALSE(got.sweeps[0].candidates[0].tie);
  CHECK_THROWS_AS(load(folder / "sweep.h5", false), InputError);
  save(folder / "run.h5", samples::run());
  CHECK_THROWS_AS(load_timings(folder / "run.h5"), InputError);
}

TEST_CASE("saving through a link replaces the file behind it") {
  const Folder folder;
  std::filesystem::create_symlink("real.h5", folder / "link.h5");
  save(folder / "link.h5", samples::run());
  CHECK(std::filesystem::is_symlink(folder / "link.h5"));
  CHECK(load(folder / "real.h5", false).points.at(0).walkers == 1024);
}

}  // namespace
}  // namespace beadwork::store
