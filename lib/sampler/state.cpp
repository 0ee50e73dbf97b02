#include "sampler/state.hpp"

#include <fmt/core.h>

#include <bit>
#include <sstream>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace beadwork::sampler {
namespace {

using Words = std::vector<std::int64_t>;
using Numbers = std::vector<double>;
using StepNumbers = std::array<double, sizeof(engine::Steps) / sizeof(double)>;

[[noreturn]] void damaged(const std::string& part) {
  throw InputError(fmt::format(
      "the stored state is damaged ({}); use another copy of the file, or start again with --force",
      part));
}

void pack_sums(const analysis::Sums& sums, const std::string& prefix, result::Record& record) {
  record[prefix + "groups"] = sums.groups.pack();
  record[prefix + "ensemble"] = sums.ensemble.pack();
  record[prefix + "curves"] = stats::to_words(sums.curves);
}

/// The entry, with at least `size` elements.
template <class Type>
const Type& entry(const result::Record& record, const std::string& name, std::size_t size = 0) {
  const auto found = record.find(name);
  const Type* value = found == record.end() ? nullptr : std::get_if<Type>(&found->second);
  if (value == nullptr || value->size() < size) damaged(name);
  return *value;
}

analysis::Sums unpack_sums(const result::Record& record, const std::string& prefix) try {
  analysis::Sums sums;
  sums.groups = stats::Series::unpack(entry<Words>(record, prefix + "groups"));
  sums.ensemble = stats::Series::unpack(entry<Words>(record, prefix + "ensemble"));
  sums.curves = stats::from_words(entry<Words>(record, prefix + "curves"));
  return sums;
} catch (const std::invalid_argument&) {
  damaged(prefix);
}

void pack_stage(Stage& stage, const std::string& prefix, bool expendable, result::Record& record) {
  record[prefix + "counters"] =
      Words{stage.slices, stage.sampling ? 1 : 0, stage.before, stage.target};
  const auto steps = std::bit_cast<StepNumbers>(stage.steps);
  record[prefix + "steps"] = Numbers(steps.begin(), steps.end());
  record[prefix + "adapted"] = stage.adapted;
  pack_sums(stage.sums, prefix + "sums/", record);
  pack_sums(stage.warmup, prefix + "warmup/", record);
  if (stage.completed) pack_sums(*stage.completed, prefix + "completed/", record);
  if (stage.has_paths())
    record[prefix + "paths"] = expendable ? std::exchange(stage.paths, std::string()) : stage.paths;
}

Stage unpack_stage(result::Record& record, const std::string& prefix) {
  Stage stage;
  const auto& counters = entry<Words>(record, prefix + "counters", 4);
  stage.slices = static_cast<int>(counters[0]);
  stage.sampling = counters[1] != 0;
  stage.before = counters[2];
  stage.target = counters[3];
  StepNumbers steps{};
  std::copy_n(entry<Numbers>(record, prefix + "steps", steps.size()).begin(), steps.size(),
              steps.begin());
  stage.steps = std::bit_cast<engine::Steps>(steps);
  stage.adapted = entry<Numbers>(record, prefix + "adapted");
  stage.sums = unpack_sums(record, prefix + "sums/");
  stage.warmup = unpack_sums(record, prefix + "warmup/");
  if (record.contains(prefix + "completed/groups"))
    stage.completed = unpack_sums(record, prefix + "completed/");
  if (record.contains(prefix + "paths")) stage.paths = std::move(record[prefix + "paths"]);
  return stage;
}

}  // namespace

bool is_active(const State& state, std::size_t stage) {
  const Stage& own = state.stages[stage];
  return stage + 2 >= state.stages.size() || !own.sampling || own.sums.sweeps() < own.target;
}

void pack(State& state, int number, result::Record& record,
          const std::function<bool(std::size_t)>& expendable) {
  const std::string prefix = fmt::format("run-{}/", number);
  record[prefix + "counters"] = Words{static_cast<std::int64_t>(state.seed),
                                      state.point,
                                      state.walkers,
                                      state.doubles ? 1 : 0,
                                      state.most_slices,
                                      state.setbacks,
                                      static_cast<std::int64_t>(state.stages.size())};
  record[prefix + "effort"] =
      Numbers{state.sampling_seconds, state.total_seconds, state.bead_updates};
  record[prefix + "stopped_by"] = state.stopped_by;
  record[prefix + "fault"] = state.fault;
  record[prefix + "devices"] = join(state.devices, "\n");
  for (std::size_t n = 0; n < state.stages.size(); ++n)
    pack_stage(state.stages[n], fmt::format("{}stage-{}/", prefix, n), expendable(n), record);
}

std::vector<State> unpack(result::Record& record) {
  std::vector<State> states;
  for (std::string prefix = "run-0/"; states.empty() || record.contains(prefix + "counters");
       prefix = fmt::format("run-{}/", states.size())) {
    State& state = states.emplace_back();
    const auto& counters = entry<Words>(record, prefix + "counters", 7);
    state.seed = static_cast<std::uint64_t>(counters[0]);
    state.point = static_cast<int>(counters[1]);
    state.walkers = static_cast<int>(counters[2]);
    state.doubles = counters[3] != 0;
    state.most_slices = static_cast<int>(counters[4]);
    state.setbacks = static_cast<int>(counters[5]);
    const auto& effort = entry<Numbers>(record, prefix + "effort", 3);
    std::tie(state.sampling_seconds, state.total_seconds, state.bead_updates) =
        std::tuple(effort[0], effort[1], effort[2]);
    state.stopped_by = entry<std::string>(record, prefix + "stopped_by");
    state.fault = entry<std::string>(record, prefix + "fault");
    std::istringstream devices(entry<std::string>(record, prefix + "devices"));
    for (std::string name; std::getline(devices, name);) state.devices.push_back(name);
    if (state.walkers < 1 || counters[6] < 1) damaged(prefix + "counters");
    for (std::int64_t n = 0; n < counters[6]; ++n)
      state.stages.push_back(unpack_stage(record, fmt::format("{}stage-{}/", prefix, n)));
  }
  return states;
}

void require_fit(const engine::Model& model, const State& state) {
  for (const Stage& stage : state.stages) {
    const stats::Table table = stage.sums.groups.table();
    const std::size_t curves = stage.sums.curves.size();
    if (stage.slices < 1 || table.tallies != model.tallies.count ||
        stage.sums.ensemble.table().tallies != table.tallies ||
        stage.sums.ensemble.sweeps() != stage.sums.sweeps() ||
        table.groups != engine::bin_groups(state.walkers) ||
        stage.adapted.size() != static_cast<std::size_t>(table.tallies) ||
        (curves != 0 && curves != static_cast<std::size_t>(engine::curve_cells) *
                                      analysis::curve_numbers(model))) {
      damaged("its bins do not fit its config");
    }
  }
}

void require_paths(const engine::Model& model, const State& state) {
  for (std::size_t number = 0; number < state.stages.size(); ++number) {
    const Stage& stage = state.stages[number];
    if (!is_active(state, number) || stage.before + stage.sums.sweeps() == 0) continue;
    const bool fits = (state.doubles ? std::holds_alternative<Numbers>(stage.paths)
                                     : std::holds_alternative<std::vector<float>>(stage.paths)) &&
                      std::visit([](const auto& numbers) { return numbers.size(); }, stage.paths) ==
                          model.walker_numbers(stage.slices) * state.walkers;
    if (!fits) damaged("its paths do not fit its config");
  }
}

}  // namespace beadwork::sampler
