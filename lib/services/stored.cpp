#include "services/stored.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <variant>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "config/read.hpp"
#include "report/outcome.hpp"
#include "sampler/summary.hpp"
#include "store/store.hpp"

namespace beadwork::services {
namespace {

/// The first key, of those that decide a run's bits, in which the config departs from the state.
std::optional<std::string> changed_key(const config::Config& config, const config::Config& stored,
                                       const sampler::State& state) {
  if (auto key = config::differing_physics(stored, config)) return key;
  const config::Run& run = config.run;
  if (run.seed.value_or(state.seed) != state.seed) return "run.seed";
  if (run.walkers.value_or(state.walkers) != state.walkers) return "run.walkers";
  if (run.moves != stored.run.moves) return "run.moves";
  if (run.warmup != stored.run.warmup) return "run.warmup";
  if (run.precision != config::Precision::automatic &&
      (run.precision == config::Precision::double_) != state.doubles)
    return "run.precision";
  return {};
}

void naming(const std::filesystem::path& file, const std::function<void()>& step) try {
  step();
} catch (const InputError& error) {
  throw InputError(file.string() + ": " + error.what());
}

/// The same config may mean another action to another version, where it says `auto`.
void require_action(const engine::Model& model, const result::Point& point,
                    const std::filesystem::path& file) {
  if (point.action == sampler::action_name(model)) return;
  throw InputError(fmt::format(
      "{}: it was sampled with the {} action, but this version takes the {} action for its config, "
      "and the two cannot be mixed; use the version that wrote it, or start a new file",
      file.string(), point.action, sampler::action_name(model)));
}

Task resumed_task(const config::Config& config, result::Point& point,
                  const std::filesystem::path& file) {
  if (point.stopped_by == "merge") {
    throw InputError(
        fmt::format("{}: a merged result cannot be resumed; resume its runs, and merge them again",
                    file.string()));
  }
  StoredRuns stored = stored_runs(point, file);
  sampler::State& state = stored.states[0];
  if (const auto key = changed_key(config, stored.model.config, state)) {
    throw InputError(
        fmt::format("{}: {} differs from the run in {}, so that run cannot go on; restore it, or "
                    "start a new file",
                    config::origin(config, *key), *key, file.string()));
  }
  naming(file, [&] { sampler::require_paths(stored.model, state); });
  return {engine::make_model(config, state.doubles), std::move(state)};
}

}  // namespace

std::vector<result::Observable> extrapolated(const result::Study& study) {
  std::vector<const result::Point*> done;
  std::set<int> slices;
  for (const result::Point& point : study.points) {
    if (point.status != result::Status::done) continue;
    done.push_back(&point);
    slices.insert(point.slices);
    const bool by_step = point.values.size() == 1 && (point.values[0].first == "path.slices" ||
                                                      point.values[0].first == "path.time_step");
    if (!by_step || point.action != done[0]->action) return {};
  }
  if (slices.size() < 2) return {};
  std::vector<result::Observable> limits;
  for (const result::Observable& first : done[0]->observables) {
    std::vector<std::pair<double, Estimate>> values;
    for (const result::Point* point : done) {
      const result::Observable* own = report::find_observable(*point, first.name);
      if (own != nullptr && own->estimate.error > 0)
        values.emplace_back(1.0 / point->slices, own->estimate);
    }
    if (values.size() < 2) continue;
    const stats::Limit limit =
        stats::fit_to_zero_step(values, done[0]->action == "fourth-order" ? 4 : 2);
    limits.push_back({first.name,
                      first.unit,
                      {limit.mean, std::hypot(limit.statistical, limit.systematic)},
                      limit.systematic,
                      {},
                      {}});
  }
  return limits;
}

StoredRuns stored_runs(result::Point& point, const std::filesystem::path& file) {
  config::Source source = config::parse(point.config, file.string());
  for (const auto& [name, text] : point.attachments) source.attachments.push_back({name, text});
  StoredRuns runs;
  naming(file, [&] { runs.states = sampler::unpack(point.state); });
  runs.model = engine::make_model(config::resolve(source), runs.states[0].doubles);
  require_action(runs.model, point, file);
  for (const sampler::State& state : runs.states)
    naming(file, [&] { sampler::require_fit(runs.model, state); });
  return runs;
}

std::vector<Task> tasks_for(const Series& series, const std::optional<std::filesystem::path>& file,
                            Refusals& refusals) {
  result::Study study = file ? store::load(*file, true) : result::Study();
  if (file && (study.scan != series.scan || study.points.size() != series.configs.size())) {
    throw InputError(fmt::format(
        "{}: it holds {}, and this command has {}; repeat the first command, or start a new file",
        file->string(),
        study.scan ? fmt::format("a scan of {} points", study.points.size()) : "one run",
        series.scan ? fmt::format("{} points", series.configs.size()) : "one system"));
  }
  std::vector<std::variant<std::string, Task>> made(series.configs.size());
  in_parallel(made.size(), [&](std::size_t n) {
    if (file && (!series.scan || !study.points[n].state.empty())) {
      made[n] = resumed_task(series.configs[n], study.points[n], *file);
      return;
    }
    try {
      made[n] = Task{engine::make_model(series.configs[n]), {}};
    } catch (const InputError& error) {
      made[n] = error.what();
    }
  });
  std::vector<Task> tasks;
  for (std::size_t n = 0; n < made.size(); ++n) {
    if (Task* task = std::get_if<Task>(&made[n])) {
      tasks.push_back(std::move(*task));
    } else {
      refusals[n] = std::get<std::string>(made[n]);
    }
  }
  if (tasks.empty()) throw InputError(refusals.begin()->second);
  return tasks;
}

result::Study study_of(const Series& series, const Refusals& refusals, std::vector<Member>& members,
                       const std::function<bool(const Member&, std::size_t)>& expendable) {
  result::Study study{series.scan, {}, {}};
  study.points.resize(series.configs.size());
  in_parallel(study.points.size(), [&](std::size_t n) {
    result::Point& point = study.points[n];
    if (refusals.contains(n)) {
      point.status = result::Status::unreliable;
      point.stopped_by = "fault";
      point.warnings = {refusals.at(n)};
      point.config = config::to_ini(series.configs[n].source);
    } else {
      const Member& member = members[n - std::distance(refusals.begin(), refusals.lower_bound(n))];
      sampler::Simulation& simulation = *member.simulation;
      point = sampler::summarise(simulation.model(), simulation.tail(), {&simulation.state()});
      sampler::pack(simulation.state(), 0, point.state,
                    [&](std::size_t stage) { return expendable(member, stage); });
    }
    if (series.scan) point.values = series.values[n];
  });
  study.extrapolated = extrapolated(study);
  return study;
}

}  // namespace beadwork::services
