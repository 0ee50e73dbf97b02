#include "services/bench.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/read.hpp"
#include "embedded/embedded.hpp"
#include "services/device_choice.hpp"
#include "services/timing.hpp"

namespace beadwork::services {
namespace {

BenchRow time_workload(const device::Context& context, const engine::Limits& limits,
                       const std::string& name, int walkers) {
  config::Source source =
      config::parse(std::string(embedded_file(fmt::format("data/workloads/{}.ini", name))), name);
  config::override_setting(source, "run.moves=checkerboard");
  config::override_setting(source, fmt::format("run.walkers={}", walkers));
  engine::Profile profile;
  TimedEnsemble ensemble(context, config::resolve(source), profile);
  const engine::Layout& layout = ensemble.layout();
  // Long enough to hold the measurements in their usual proportion, where the time allows.
  tuner::Stride stride = ensemble.stride(0.25);
  const engine::LaunchPlan plan = ensemble.usual_plan(context.info(), stride);
  std::array<double, 3> rates{};
  for (double& rate : rates) rate = ensemble.rate(plan, stride.launches);
  std::ranges::sort(rates);

  const double beads = 1.0 * walkers * layout.load.slices * ensemble.model().particles();
  const double launches = rates[1] / beads / static_cast<double>(stride.sweeps_per_launch);
  constexpr double blocks_for_a_bead = 0.25;
  const auto bytes_for_a_launch =
      static_cast<double>(engine::path_bytes(layout, {0, layout.groups()}));
  return {name,
          walkers,
          rates[1],
          rates[1] * blocks_for_a_bead / limits.philox_blocks_per_second,
          launches * bytes_for_a_launch / limits.bytes_per_second,
          launches * limits.launch_seconds};
}

}  // namespace

Bench bench(const std::string& device, const OnPhase& on_progress) {
  const DeviceChoice choice(device);
  const device::Context context(choice.info());
  const int units = choice.info().compute_units;
  std::vector<std::pair<std::string, int>> workloads = {
      {"short", 1024}, {"oscillator", 1024}, {"trio", 1024}};
  if (choice.info().gpu) {
    workloads.insert(workloads.begin() + 2, {"oscillator", 65536});
    workloads.insert(workloads.end(), {{"crowd", 1024}, {"long-crowd", units >= 64 ? 1024 : 64}});
  } else {
    workloads.insert(workloads.end(), {{"crowd", std::max(256, 16 * units)},
                                       {"long-crowd", std::min(256, 16 * units)}});
  }
  on_progress("limits", 0);
  Bench found{choice.info().name, engine::measure_limits(context), {}};
  for (const auto& [name, walkers] : workloads) {
    on_progress(name, (1.0 + static_cast<double>(found.rows.size())) /
                          (1.0 + static_cast<double>(workloads.size())));
    found.rows.push_back(time_workload(context, found.limits, name, walkers));
  }
  return found;
}

}  // namespace beadwork::services
