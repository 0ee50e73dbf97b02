// The choice of device, the pace of checkpoints and the time left, on made-up devices and clocks.
#include "app/workshop.hpp"
#include "config/read.hpp"
#include "services/checkpoints.hpp"
#include "services/device_choice.hpp"
#include "services/progress.hpp"

namespace beadwork::test {
namespace {

using services::DeviceChoice;

TEST_CASE("runs spread over equal GPUs") {
  const Workshop shop;
  std::vector<device::Info> devices = {{.index = 0, .name = "CPU", .wide_atomics = true}};
  for (int index = 1; index <= 3; ++index) {
    devices.push_back({.index = index,
                       .name = "GPU",
                       .address = std::to_string(index),
                       .gpu = true,
                       .wide_atomics = true});
  }
  const auto choose = [&](const std::string& request) {
    return std::make_unique<DeviceChoice>(device::matching(devices, request), shop / "");
  };
  std::vector<std::unique_ptr<DeviceChoice>> runs;
  std::vector<int> chosen;
  for (const char* request : {"1", "", "gpu", "", "", "cpu", "1"})
    chosen.push_back(runs.emplace_back(choose(request))->info().index);
  CHECK(chosen == std::vector{1, 2, 3, 1, 2, 0, 1});
  runs[1].reset();
  CHECK(choose("")->info().index == 2);
  CHECK(DeviceChoice(device::matching(devices, ""), shop / "absent").info().index == 1);
}

TEST_CASE("checkpoints wait for 80 times their cost, and the time limit leaves room for one") {
  engine::Profile profile(engine::Profile::Clock::now() - std::chrono::hours(1));
  services::Checkpoints checkpoints("unused.h5", {}, profile);
  CHECK(checkpoints.due(1e6));
  // Writing 100 GB takes minutes on any disk.
  CHECK_FALSE(checkpoints.due(1e11));
  CHECK(checkpoints.reserve(1e11) > 300);
  checkpoints.skip(1e6, profile.seconds() - 10);
  CHECK_FALSE(checkpoints.due(1e6));
  CHECK(checkpoints.reserve(1e6) > 10);
  CHECK(services::Checkpoints("unused.h5", 60, profile).due(1e11));
}

TEST_CASE("the time left follows from the work of this invocation") {
  const Workshop shop;
  const auto left = [&](const std::vector<std::string>& overrides, int before, int after) {
    std::vector<services::Task> tasks;
    tasks.push_back(
        {engine::make_model(config::resolve(config::load(shop / "well.ini", overrides))), {}});
    const std::vector<services::Member> members =
        services::form_families(std::move(tasks), {.memory_bytes = 1 << 30}, {}, 1);
    stats::Series& sums = members[0].simulation->state().stages[0].sums.groups;
    sums.add(before, 0, 1, {});
    const services::ProgressMeter meter(members);
    sums.add(after - before, 0, 1, {});
    return meter.read({.wall = 100, .working = 2}).seconds_left.value_or(-1);
  };
  CHECK(left({"run.sweeps=52"}, 0, 10) == doctest::Approx(18));
  CHECK(left({"run.sweeps=52"}, 20, 40) == doctest::Approx(6));
  CHECK(left({"run.sweeps=52", "run.time=105s"}, 0, 10) == doctest::Approx(5));
  CHECK(left({"run.sweeps=none", "run.time=500s"}, 0, 10) == doctest::Approx(400));
  CHECK(left({"run.warmup=auto"}, 0, 10) == -1);
}

}  // namespace
}  // namespace beadwork::test
