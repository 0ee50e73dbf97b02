#include "tuner/tuner.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <locale>
#include <utility>

namespace beadwork::tuner {
namespace {

constexpr std::size_t repeats = 5;
/// Of a run's time, what slower candidates may cost.
constexpr double allowance = 0.045;

}  // namespace

std::filesystem::path cache_folder() {
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing changes these
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  // NOLINTEND(concurrency-mt-unsafe)
  if (cache != nullptr && *cache != '\0') return std::filesystem::path(cache) / "beadwork";
  return home == nullptr ? std::filesystem::path()
                         : std::filesystem::path(home) / ".cache" / "beadwork";
}

double Tuner::Candidate::gain() const {
  std::vector<double> sorted = gains;
  std::ranges::sort(sorted);
  // The second worst of five: noise alone rarely lifts that.
  return sorted.size() < repeats ? 0 : sorted[1];
}

bool Tuner::Candidate::decided() const {
  const auto losses = std::ranges::count_if(gains, [](double gain) { return gain < 1; });
  return gains.size() >= repeats || losses >= 2 || (losses == 1 && gains[0] < 0.8);
}

Tuner::Tuner(const device::Info& device, const config::Launch& given, const Workload& workload,
             const std::filesystem::path& folder)
    : device_(device), chunk_given_(given.chunk.has_value()) {
  const int groups = workload.groups;
  std::vector<int> chunks = {given.chunk ? groups_in_chunk(workload.group_walkers, *given.chunk)
                                         : 0};
  // A launch of a few waves leaves much of a GPU idle during its last, which a second queue fills.
  const bool has_tail = workload.resident_groups > 0 && groups > workload.resident_groups;
  if (has_tail && !given.chunk && given.queues.value_or(2) == 2)
    candidates_.push_back({(groups + 1) / 2, 2, {}});
  // A chunk gives every compute unit the same number of work-groups.
  for (int rounds = groups / device.compute_units / 2;
       !given.chunk && rounds >= 1 && chunks.size() < 6; rounds /= device.gpu ? 2 : 4) {
    chunks.push_back(rounds * device.compute_units +
                     (chunks.size() == 1 && 2 * rounds * device.compute_units < groups
                          ? device.compute_units
                          : 0));
  }
  for (const int chunk : chunks) {
    for (const int queues : {1, 2}) {
      const bool whole = chunk == 0 || chunk >= groups;
      if (given.queues ? queues == *given.queues : queues == 1 || !whole)
        candidates_.push_back({chunk, queues, {}});
    }
  }
  if (folder.empty() || candidates_.size() == 1) return;
  const std::string key =
      fmt::format("{} {} {} {} {}", workload.fingerprint, device.name, device.driver,
                  given.chunk.value_or(0), given.queues.value_or(0));
  file_ = folder / fmt::format("tuning-{:016x}.txt", std::hash<std::string>{}(key));
  load();
}

void Tuner::load() {
  std::ifstream file(file_);
  file.imbue(std::locale::classic());
  Candidate read;
  for (double gain = 0; file >> read.chunk_groups >> read.queues >> gain;) {
    for (Candidate& candidate : candidates_) {
      const bool same =
          candidate.chunk_groups == read.chunk_groups && candidate.queues == read.queues;
      if (same && gain > 0 && gain < 100 && !candidate.decided()) candidate.gains.push_back(gain);
    }
  }
}

void Tuner::store() const {
  if (file_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(file_.parent_path(), ignored);
  const std::filesystem::path draft = fmt::format("{}.{}", file_.string(), getpid());
  {
    std::ofstream file(draft);
    for (const Candidate& candidate : candidates_) {
      for (const double gain : candidate.gains)
        file << fmt::format("{} {} {:.4f}\n", candidate.chunk_groups, candidate.queues, gain);
    }
  }
  std::filesystem::rename(draft, file_, ignored);
  std::filesystem::remove(draft, ignored);
}

engine::LaunchPlan Tuner::best() const {
  const Candidate& leader = *std::ranges::max_element(candidates_, {}, &Candidate::gain);
  const Candidate& chosen = leader.gain() > 1.01 ? leader : candidates_[0];
  return {1, chosen.chunk_groups, chosen.queues};
}

engine::LaunchPlan Tuner::plan(const Stride& stride, int groups, double launch_seconds) {
  // Where the whole NDRange would run too long, the largest chunk that does not stands in for it.
  int most = groups;
  if (!chunk_given_ && launch_seconds > 1.25 * longest_launch_seconds) {
    const int rounds =
        static_cast<int>(groups * longest_launch_seconds / launch_seconds / device_.compute_units);
    most = std::min(groups, std::max(rounds, 8) * device_.compute_units);
  }
  const auto is_allowed = [&](int chunk) { return most == groups || (chunk > 0 && chunk < most); };

  engine::LaunchPlan plan = best();
  const auto open = std::find_if(candidates_.begin() + 1, candidates_.end(), [&](const auto& each) {
    return !each.decided() && is_allowed(each.chunk_groups);
  });
  const double flush = launch_seconds * stride.launches;
  // Every candidate fills the device, so a trial is taken to cost one more flush at worst.
  if (open != candidates_.end() && flush > 0.02 && lost_seconds_ + flush < allowance * seconds_) {
    const Candidate& tried = reference_planned_ ? *open : candidates_[0];
    plan = {1, tried.chunk_groups, tried.queues};
    reference_planned_ = !reference_planned_;
  }
  if (!is_allowed(plan.chunk_groups)) plan = {1, most, candidates_.back().queues};
  plan.sweeps_per_launch = stride.sweeps_per_launch;
  stand_ins_.push_back(most < groups && plan.chunk_groups == most);
  return plan;
}

void Tuner::record(const engine::Flush& flush) {
  const double seconds = flush.interval.end - flush.interval.start;
  double sweeps = 0;
  for (const auto& order : flush.orders) sweeps += static_cast<double>(order.sweeps);
  seconds_ += seconds;
  const bool stood_in = stand_ins_.front();
  stand_ins_.pop_front();
  const auto used = std::ranges::find_if(candidates_, [&](const Candidate& each) {
    return stood_in ||
           (each.chunk_groups == flush.plan.chunk_groups && each.queues == flush.plan.queues);
  });
  const std::optional<double> reference = std::exchange(reference_rate_, std::nullopt);
  if (seconds < 0.01) return;
  // Measurements thin out as a phase goes on, so only flushes with the same bins compare.
  const int shift = std::exchange(reference_shift_, flush.orders[0].bin_shift());
  if (used == candidates_.begin()) reference_rate_ = sweeps / seconds;
  if (used == candidates_.begin() || !reference) return;
  lost_seconds_ += std::max(0.0, seconds - sweeps / *reference);
  if (shift != reference_shift_ || used->decided()) return;
  used->gains.push_back(sweeps / seconds / *reference);
  store();
}

}  // namespace beadwork::tuner
