// The tuner, on made-up flushes.
#include "tuner/tuner.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <functional>
#include <random>

namespace beadwork::tuner {
namespace {

namespace fs = std::filesystem;
using engine::LaunchPlan;
using Speed = std::function<double(const LaunchPlan&)>;

const device::Info gpu{.name = "GPU", .driver = "1", .gpu = true, .compute_units = 100};
const Workload workload{.fingerprint = 1, .groups = 3200, .group_walkers = 2};

struct Folder {
  fs::path path = fs::temp_directory_path() / ("beadwork-tuner-" + std::to_string(getpid()));
  ~Folder() { fs::remove_all(path); }
};

/// Runs flushes, two under way at once, and returns their time over that at speed 1.
double run(Tuner& tuner, int flushes, const Speed& speed, double launch_seconds = 0.04) {
  const Stride stride{100, 3};
  std::deque<LaunchPlan> plans;
  double seconds = 0;
  for (int n = 0; n < flushes; ++n) {
    while (plans.size() < 2) plans.push_back(tuner.plan(stride, workload.groups, launch_seconds));
    engine::Flush flush{.orders = {{.tick = 1 << 30, .sweeps = stride.sweeps()}}, .plan = plans[0]};
    plans.pop_front();
    flush.interval = {seconds, seconds + 0.12 / speed(flush.plan)};
    seconds = flush.interval.end;
    tuner.record(flush);
  }
  return seconds / (0.12 * flushes);
}

double with_sweet_spot(const LaunchPlan& plan) {
  if (plan.chunk_groups == 0) return 1;
  return plan.chunk_groups == 400 && plan.queues == 2 ? 1.1 : 0.9;
}

const LaunchPlan whole{1, 0, 1}, sweet_spot{1, 400, 2};

TEST_CASE("the best chunk is found, and kept for the same kernel, device and driver") {
  const Folder folder;
  Tuner tuner(gpu, {}, workload, folder.path);
  CHECK(tuner.best() == whole);
  run(tuner, 300, with_sweet_spot);
  CHECK(tuner.best() == sweet_spot);

  Tuner later(gpu, {}, workload, folder.path);
  CHECK(run(later, 10, with_sweet_spot) == doctest::Approx(1 / 1.1));
  device::Info updated = gpu;
  updated.driver = "2";
  CHECK(Tuner(updated, {}, workload, folder.path).best() == whole);
  CHECK(Tuner(gpu, {}, {2, 3200, 2}, folder.path).best() == whole);
}

TEST_CASE("trials take under 5% of a run of any length, down to half the speed") {
  for (const double slower : {0.95, 0.8, 0.5}) {
    for (const int flushes : {5, 15, 20, 25, 30, 50, 100, 1000}) {
      Tuner tuner(gpu, {}, workload, {});
      INFO(slower, " ", flushes);
      CHECK(run(tuner, flushes, [&](const LaunchPlan& plan) {
              return plan.chunk_groups == 0 ? 1 : slower;
            }) < 1.05);
      CHECK(tuner.best() == whole);
    }
  }
}

TEST_CASE("noise does not make a slower chunk win") {
  std::mt19937 random(1);
  Tuner tuner(gpu, {}, workload, {});
  // Timings scatter by 4% each way, and the chunks are 5% slower.
  run(tuner, 1000, [&](const LaunchPlan& plan) {
    return (plan.chunk_groups == 0 ? 1 : 0.95) * (0.96 + 0.08 * (random() % 1000) / 1000);
  });
  CHECK(tuner.best() == whole);
}

TEST_CASE("given settings are never departed from") {
  Tuner tuner(gpu, {.chunk = 7, .queues = 1}, workload, {});
  run(tuner, 100, [](const LaunchPlan& plan) {
    CHECK(plan == LaunchPlan{100, 4, 1});
    return 1;
  });
}

TEST_CASE("a damaged or unwritable cache costs only time") {
  const Folder folder;
  Tuner first(gpu, {}, workload, folder.path);
  run(first, 300, with_sweet_spot);
  const fs::path file = *fs::directory_iterator(folder.path);
  for (const char* text :
       {"", "\xff\xfe", "400 2", "400 2 nan\n", "400 2 -1\n7 7 2\n800 1 1e99\n"}) {
    std::ofstream(file) << text;
    Tuner tuner(gpu, {}, workload, folder.path);
    CHECK(tuner.best() == whole);
    run(tuner, 300, with_sweet_spot);
    CHECK(tuner.best() == sweet_spot);
  }
  Tuner homeless(gpu, {}, workload, file / "below a file");
  run(homeless, 300, with_sweet_spot);
  CHECK(homeless.best() == sweet_spot);
}

TEST_CASE("a sweep too long for one launch is cut into chunks, and still tuned") {
  Tuner tuner(gpu, {}, workload, {});
  const double launch_seconds = 0.25;
  const Speed speed = [&](const LaunchPlan& plan) {
    CHECK(plan.chunk_groups > 0);
    CHECK(launch_seconds * plan.chunk_groups / workload.groups < 0.1);
    return with_sweet_spot(plan);
  };
  run(tuner, 400, speed, launch_seconds);
  CHECK(tuner.best() == sweet_spot);
}

TEST_CASE("launches are whole blocks and short, and flushes end in time") {
  engine::Model model;
  model.tallies.count = 10;
  engine::Layout layout;
  layout.block_sweeps = 16;
  CHECK(choose_stride(model, layout, 1, {}, {}, 0).sweeps() == 16);
  for (const std::optional<int> given : {std::optional<int>(), {1}, {8}, {100'000}}) {
    model.config.launch.launches_per_flush = given;
    for (const double sweep : {1e-8, 1e-6, 1e-4, 2e-3}) {
      const Stride stride = choose_stride(model, layout, 1, sweep, {}, 0);
      const auto seconds = [&](std::int64_t sweeps) { return sweep * static_cast<double>(sweeps); };
      CHECK(stride.sweeps_per_launch % 16 == 0);
      CHECK(seconds(stride.sweeps_per_launch) <= 0.1);
      CHECK(seconds(stride.sweeps()) < (given ? 0.7 : 0.15));
      if (given && *given <= 8) CHECK(stride.launches == *given);
      CHECK(seconds(choose_stride(model, layout, 1, sweep, {.left = 0.05}, 0).sweeps()) < 0.07);
    }
  }
}

}  // namespace
}  // namespace beadwork::tuner
