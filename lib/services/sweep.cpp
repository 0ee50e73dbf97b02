#include "services/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "config/read.hpp"
#include "services/device_choice.hpp"
#include "services/timing.hpp"

namespace beadwork::services {
namespace {

/// One value of a setting, ready to be timed.
struct Entry {
  int value = 0;
  std::shared_ptr<TimedEnsemble> ensemble;
  engine::LaunchPlan plan;
  int launches = 1;
  std::vector<double> rates;
};

std::string key_of(const std::string& setting) {
  if (setting == "walkers") return "run.walkers";
  if (setting == "slices") return "path.slices";
  return setting == "particles" ? "system.particles" : "launch." + setting;
}

/// The value that a run would use; for chunks, the whole ensemble.
int usual_value(const std::string& setting, const TimedEnsemble& base) {
  const engine::Layout& layout = base.layout();
  if (setting == "launches_per_flush") return base.stride(tuner::flush_seconds / 2).launches;
  if (setting == "queues") return 1;
  if (setting == "work_group") return layout.group_size();
  if (setting == "vector_width") return layout.lanes;
  if (setting == "slices") return layout.load.slices;
  return setting == "particles" ? base.model().particles() : layout.load.walkers;
}

std::vector<int> default_values(const std::string& setting, const TimedEnsemble& base,
                                const device::Info& device) {
  const int usual = usual_value(setting, base);
  if (setting == "launches_per_flush") {
    // A launch is at least one block of sweeps, so many of them could take minutes.
    const std::int64_t most =
        4 * base.stride(tuner::flush_seconds).sweeps() / base.layout().block_sweeps;
    std::vector<int> launches;
    for (int count = 1; count <= std::min<std::int64_t>(256, most); count *= 4)
      launches.push_back(count);
    return launches;
  }
  if (setting == "queues") return {2};
  if (setting == "work_group")
    return device.gpu ? std::vector{32, 64, 128, 256} : std::vector{4, 16};
  if (setting == "vector_width") return device.gpu ? std::vector{2} : std::vector{1, 4, 8, 16};
  if (setting != "chunk") return {usual / 4, usual / 2, usual - 1, usual + 1, 2 * usual};
  std::vector<int> chunks;
  const int smallest =
      base.layout().group_walkers() * std::max(1, device.compute_units / (device.gpu ? 4 : 2));
  for (int chunk = usual / 2; chunk >= smallest && chunks.size() < 8; chunk /= 2)
    chunks.push_back(chunk);
  return chunks;
}

Entry make_entry(const device::Context& context, const config::Config& config,
                 const std::shared_ptr<TimedEnsemble>& base, const std::string& setting, int value,
                 engine::Profile& profile) {
  Entry entry{value, base, {}, 1, {}};
  const bool launch_only =
      setting == "chunk" || setting == "launches_per_flush" || setting == "queues";
  if (!launch_only && value != usual_value(setting, *base)) {
    config::Source source = config.source;
    config::override_setting(source, fmt::format("run.walkers={}", base->layout().load.walkers));
    if (setting == "work_group") config::override_setting(source, "launch.vector_width=1");
    config::override_setting(source, fmt::format("{}={}", key_of(setting), value));
    entry.ensemble = std::make_shared<TimedEnsemble>(context, config::resolve(source), profile);
  }
  const engine::Layout& layout = entry.ensemble->layout();
  const tuner::Stride stride = entry.ensemble->stride(tuner::flush_seconds / 2);
  entry.launches = stride.launches;
  entry.plan = {stride.sweeps_per_launch,
                tuner::groups_in_chunk(layout.group_walkers(), config.launch.chunk.value_or(0)),
                config.launch.queues.value_or(1)};
  if (!launch_only) entry.plan = entry.ensemble->usual_plan(context.info(), stride);
  if (setting == "chunk")
    entry.plan.chunk_groups = tuner::groups_in_chunk(layout.group_walkers(), value);
  if (setting == "queues") entry.plan.queues = value;
  // A second queue needs a second chunk to work on.
  if (setting == "queues" && value > 1 && entry.plan.chunk_groups == 0)
    entry.plan.chunk_groups = (layout.groups() + 1) / 2;
  if (setting == "launches_per_flush") {
    entry.launches = value;
    entry.plan.sweeps_per_launch =
        std::max<std::int64_t>(1, stride.sweeps() / value / layout.block_sweeps) *
        layout.block_sweeps;
  }
  return entry;
}

result::Candidate candidate_of(Entry& entry) {
  std::ranges::sort(entry.rates);
  const std::size_t count = entry.rates.size();
  const engine::Layout& layout = entry.ensemble->layout();
  const int groups = entry.plan.chunk_groups == 0
                         ? layout.groups()
                         : std::min(layout.groups(), entry.plan.chunk_groups);
  // The quartiles give the scatter without the odd timing that something else disturbed.
  const double scatter = (entry.rates[count - 1 - count / 4] - entry.rates[count / 4]) / 1.349;
  return {.value = entry.value,
          .bead_updates_per_second = (entry.rates[count / 2] + entry.rates[(count - 1) / 2]) / 2,
          .spread = 1.253 * scatter / std::sqrt(static_cast<double>(count)),
          .working_set_bytes = 2 * layout.group_bytes * groups};
}

result::SettingSweep compare(const std::string& setting, std::vector<Entry>& entries,
                             int reference) {
  result::SettingSweep sweep{setting, {}, reference, 0};
  for (Entry& entry : entries) sweep.candidates.push_back(candidate_of(entry));
  const result::Candidate best =
      std::ranges::max(sweep.candidates, {}, &result::Candidate::bead_updates_per_second);
  const double usual = std::ranges::find(sweep.candidates, reference, &result::Candidate::value)
                           ->bead_updates_per_second;
  sweep.best = best.value;
  for (result::Candidate& candidate : sweep.candidates) {
    const double noise =
        3 * std::hypot(best.spread, candidate.spread) + 0.003 * best.bead_updates_per_second;
    candidate.gain = candidate.bead_updates_per_second / usual - 1;
    candidate.tie = best.bead_updates_per_second - candidate.bead_updates_per_second <= noise;
  }
  return sweep;
}

}  // namespace

const std::vector<std::string>& sweepable_settings() {
  static const std::vector<std::string> names = {"chunk",      "launches_per_flush", "queues",
                                                 "work_group", "vector_width",       "walkers",
                                                 "slices",     "particles"};
  return names;
}

result::Timings sweep(const config::Config& config, const std::string& device,
                      const std::vector<SweptSetting>& settings, int repeats,
                      const OnPhase& on_progress) {
  engine::Profile profile;
  const DeviceChoice choice(device);
  const device::Context context(choice.info());
  const auto base = std::make_shared<TimedEnsemble>(context, config, profile);
  result::Timings timings{choice.info().name,
                          config::to_ini(config.source),
                          choice.info().cache_bytes,
                          {},
                          base->layout().group_walkers()};
  for (const SweptSetting& setting : settings) {
    const int usual = usual_value(setting.name, *base);
    const bool given = !setting.values.empty();
    const std::vector<int> others =
        given ? setting.values : default_values(setting.name, *base, choice.info());
    std::set<int> values(others.begin(), others.end());
    values.insert(usual);
    std::vector<Entry> entries;
    for (const int value : values) {
      on_progress(setting.name, 0);
      try {
        entries.push_back(make_entry(context, config, base, setting.name, value, profile));
      } catch (const InputError&) {
        // A value of our own choice need not suit the config, such as its list of masses.
        if (given || value == usual) throw;
      }
    }
    // The first round only warms up, and each round starts with another candidate.
    for (int round = 0; round <= repeats; ++round) {
      on_progress(setting.name, 1.0 * round / (repeats + 1));
      for (std::size_t n = 0; n < entries.size(); ++n) {
        Entry& entry = entries[(n + round) % entries.size()];
        const double rate = entry.ensemble->rate(entry.plan, entry.launches);
        if (round > 0) entry.rates.push_back(rate);
      }
    }
    timings.sweeps.push_back(compare(setting.name, entries, usual));
  }
  return timings;
}

}  // namespace beadwork::services
