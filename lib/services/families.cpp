#include "services/families.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/parallel.hpp"
#include "config/limits.hpp"
#include "engine/source.hpp"
#include "sampler/plan.hpp"

namespace beadwork::services {
namespace {

/// Equal for tasks that can share launches.
std::string shape_of(const Task& task, const engine::Formulas& formulas, std::uint64_t seed) {
  const config::Config& config = task.model.config;
  const config::Launch& launch = config.launch;
  const auto tables = std::as_bytes(std::span(formulas.tables));
  return fmt::format(
      "{} {} {} {} {} {} {} {} {} {} {} {}", engine::model_definitions(task.model, formulas),
      formulas.source,
      std::hash<std::string_view>{}({reinterpret_cast<const char*>(tables.data()), tables.size()}),
      task.model.doubles, config.path.slices.value_or(0),
      task.state ? task.state->walkers : config.run.walkers.value_or(0),
      task.state ? task.state->seed : config.run.seed.value_or(seed), launch.chunk.value_or(0),
      launch.launches_per_flush.value_or(0), launch.queues.value_or(0),
      launch.work_group.value_or(0), launch.vector_width.value_or(0));
}

/// What the paths of an ensemble take on the device, with room for forces and the coarser stage.
double device_bytes(const engine::Model& model, int slices, int walkers) {
  return 5.0 * static_cast<double>(model.walker_numbers(slices)) * model.number_bytes() * walkers;
}

sampler::State new_state(const engine::Model& model, const device::Info& device, int walkers,
                         int places, std::uint64_t seed) {
  sampler::State state;
  state.seed = model.config.run.seed.value_or(seed);
  state.walkers = walkers;
  state.doubles = model.doubles;
  state.most_slices = sampler::likely_slices(model);
  while (2 * state.most_slices <=
             std::min(config::limits::slices, 512 * sampler::first_slices(model)) &&
         device_bytes(model, 2 * state.most_slices, walkers) * places <
             static_cast<double>(device.memory_bytes)) {
    state.most_slices *= 2;
  }
  return state;
}

}  // namespace

void record_device(sampler::Simulation& simulation, const device::Info& device) {
  const config::Launch& launch = simulation.model().config.launch;
  std::string name = device.name;
  if (launch.vector_width) name += fmt::format(" (vector_width {})", *launch.vector_width);
  if (launch.work_group) name += fmt::format(" (work_group {})", *launch.work_group);
  std::vector<std::string>& devices = simulation.state().devices;
  const auto has_swept = [](const sampler::Stage& stage) {
    return stage.before + stage.measured().sweeps() > 0;
  };
  if (std::ranges::none_of(simulation.state().stages, has_swept)) devices.clear();
  if (devices.empty() || devices.back() != name) devices.push_back(name);
}

std::vector<Member> form_families(std::vector<Task> tasks, const device::Info& device,
                                  Division division, std::uint64_t seed) {
  std::vector<engine::Formulas> formulas(tasks.size());
  std::vector<std::string> own_shapes(tasks.size());
  in_parallel(tasks.size(), [&](std::size_t n) {
    formulas[n] = engine::write_formulas(tasks[n].model);
    own_shapes[n] = shape_of(tasks[n], formulas[n], seed);
  });
  std::map<std::string, std::vector<std::size_t>> shapes;
  for (std::size_t n = 0; n < tasks.size(); ++n) shapes[std::move(own_shapes[n])].push_back(n);
  std::vector<Member> members(tasks.size());
  int families = 0;
  for (const auto& [shape, numbers] : shapes) {
    const Task& first = tasks[numbers[0]];
    const int count = static_cast<int>(numbers.size());
    int slices = 0;
    for (const std::size_t n : numbers)
      slices = std::max(slices, sampler::likely_slices(tasks[n].model));
    const int walkers =
        first.state
            ? first.state->walkers
            : first.model.config.run.walkers.value_or(engine::choose_walkers(
                  first.model, formulas[numbers[0]], device, slices,
                  (count + division.of_systems - 1) / division.of_systems, division.of_walkers));
    const double fitting =
        static_cast<double>(device.memory_bytes) / 4 / device_bytes(first.model, slices, walkers);
    const int most = static_cast<int>(std::clamp(fitting, 1.0, 256.0));
    for (int n = 0; n < count; ++n) {
      Task& task = tasks[numbers[n]];
      const int places = std::min(most, count - n / most * most);
      sampler::State state = task.state ? std::move(*task.state)
                                        : new_state(task.model, device, walkers, places, seed);
      state.point = static_cast<int>(numbers[n]);
      members[numbers[n]] = {
          std::make_unique<sampler::Simulation>(std::move(task.model),
                                                std::move(formulas[numbers[n]]), std::move(state)),
          families + n / most, n % most, places};
      if (!task.state) record_device(*members[numbers[n]].simulation, device);
    }
    families += (count + most - 1) / most;
  }
  return members;
}

}  // namespace beadwork::services
