#include "services/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/errors.hpp"
#include "config/read.hpp"
#include "sampler/summary.hpp"
#include "services/stored.hpp"
#include "store/store.hpp"

namespace beadwork::services {
namespace {

/// The runs of one system, as the files bring them.
class Pool {
 public:
  void add(result::Point& point, const std::filesystem::path& file) {
    values_ = point.values;
    if (point.state.empty() && point.status == result::Status::unreliable) {
      refused_ = point;
      return;
    }
    StoredRuns stored = stored_runs(point, file);
    const config::Config& config = stored.model.config;
    if (!model_) {
      model_ = stored.model;
      first_file_ = file;
    }
    auto key = config::differing_physics(model_->config, config);
    if (config.run.moves != model_->config.run.moves) key = "run.moves";
    if (key) {
      throw InputError(
          fmt::format("{}: {} differs from that in {}; only runs of the same physics can be merged",
                      file.string(), *key, first_file_.string()));
    }
    for (sampler::State& state : stored.states) {
      const auto [earlier, is_new] = streams_.emplace(std::pair(state.seed, state.point), file);
      if (!is_new) {
        throw InputError(fmt::format(
            "{}: it holds the run with seed {}, and so does {}, so they are not independent; "
            "leave one out, or repeat the run with another seed",
            file.string(), state.seed, earlier->second.string()));
      }
      model_->doubles = model_->doubles && state.doubles;
      for (sampler::Stage& stage : state.stages) stage.paths = std::string();
      states_.push_back(std::move(state));
    }
    if (snapshots_.positions.empty()) snapshots_ = point.snapshots;
  }

  result::Point pooled() {
    if (!model_) return refused_;
    sampler::Runs runs;
    for (const sampler::State& state : states_) runs.push_back(&state);
    result::Point point =
        sampler::summarise(*model_, analysis::tail_correction(model_->system()), runs);
    point.stopped_by = "merge";
    point.walkers = mean_walkers(point.slices);
    point.values = values_;
    point.snapshots = snapshots_;
    for (int number = 0; sampler::State & state : states_)
      sampler::pack(state, number++, point.state, [](std::size_t) { return true; });
    return point;
  }

 private:
  /// The runs' sweeps are added up, so this keeps walkers times sweeps the number of samples.
  [[nodiscard]] int mean_walkers(int slices) const {
    double sweeps = 0, samples = 0;
    for (const sampler::State& state : states_) {
      const auto stage = std::ranges::find(state.stages, slices, &sampler::Stage::slices);
      if (stage == state.stages.end() || !stage->sampling) continue;
      sweeps += static_cast<double>(stage->measured().sweeps());
      samples += static_cast<double>(stage->measured().sweeps()) * state.walkers;
    }
    return sweeps > 0 ? static_cast<int>(std::lround(samples / sweeps)) : states_[0].walkers;
  }

  std::optional<engine::Model> model_;
  std::filesystem::path first_file_;
  std::vector<sampler::State> states_;
  std::map<std::pair<std::uint64_t, int>, std::filesystem::path> streams_;
  std::vector<std::pair<std::string, double>> values_;
  result::Snapshots snapshots_;
  result::Point refused_;
};

}  // namespace

result::Study merge(const std::vector<std::filesystem::path>& files) {
  result::Study merged;
  std::vector<Pool> pools;
  for (const auto& file : files) {
    result::Study study = store::load(file, true);
    if (pools.empty()) {
      merged.scan = study.scan;
      pools.resize(study.points.size());
    }
    if (study.scan != merged.scan || study.points.size() != pools.size()) {
      throw InputError(
          fmt::format("{}: its points are not those of {}; merge runs with runs, and scans with "
                      "scans of the same values",
                      file.string(), files[0].string()));
    }
    for (std::size_t n = 0; n < pools.size(); ++n) pools[n].add(study.points[n], file);
  }
  for (Pool& pool : pools) merged.points.push_back(pool.pooled());
  merged.extrapolated = extrapolated(merged);
  return merged;
}

}  // namespace beadwork::services
