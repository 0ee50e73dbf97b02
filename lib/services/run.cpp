#include "services/run.hpp"

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

#include "base/errors.hpp"
#include "services/checkpoints.hpp"
#include "services/device_choice.hpp"
#include "services/dispatch.hpp"
#include "services/driver.hpp"
#include "services/progress.hpp"
#include "services/stored.hpp"

namespace beadwork::services {
namespace {

using engine::Profile;

/// Below 2^53, so that every reader of JSON keeps it exactly.
std::uint64_t random_seed(const ranks::World& world) {
  std::random_device source;
  const std::uint64_t seed = (std::uint64_t{source()} << 32 | source()) >> 11;
  return std::stoull(world.broadcast(std::to_string(seed)));
}

/// Ranks lay their walkers out alike only if they agree on the device; the leader's decides.
device::Info common_device(const ranks::World& world, device::Info own) {
  std::array<double, 6> facts{};
  if (world.leads()) {
    facts = {own.gpu ? 1.0 : 0.0,
             1.0 * own.compute_units,
             1.0 * own.float_lanes,
             1.0 * own.largest_group,
             static_cast<double>(own.local_bytes),
             static_cast<double>(own.memory_bytes)};
  }
  world.maximum(facts);
  own.gpu = facts[0] > 0;
  own.compute_units = static_cast<int>(facts[1]);
  own.float_lanes = static_cast<int>(facts[2]);
  own.largest_group = static_cast<int>(facts[3]);
  own.local_bytes = static_cast<std::int64_t>(facts[4]);
  own.memory_bytes = static_cast<std::int64_t>(facts[5]);
  return own;
}

double path_bytes(const std::vector<Member>& members) {
  double bytes = 0;
  for (const Member& member : members) {
    const sampler::State& state = member.simulation->state();
    const engine::Model& model = member.simulation->model();
    bytes += static_cast<double>(model.walker_numbers(state.stages.back().slices)) *
             model.number_bytes() * state.walkers;
  }
  return bytes;
}

/// Finishes the points that need no device: those that were done, and those that do not fit it.
void settle(std::vector<Member>& members, Residents& residents, bool scan) {
  for (Member& member : members) {
    sampler::State& state = member.simulation->state();
    if (std::ranges::all_of(state.stages, &sampler::Stage::sampling))
      member.simulation->decide(residents.workbench(member));
    if (member.simulation->finished()) continue;
    try {
      residents.require_room(member);
    } catch (const InputError& error) {
      if (!scan) throw;
      state.stopped_by = "size";
      state.fault = error.what();
    }
  }
}

/// One invocation, from the moment that its simulations and its device exist.
class Execution {
 public:
  Execution(const Series& series, const RunOptions& options, ranks::World world,
            const device::Context& context, std::vector<Member> members, Refusals refusals,
            Profile& profile)
      : series_(series),
        options_(options),
        world_(world),
        team_(series.scan ? ranks::World() : world),
        members_(std::move(members)),
        refusals_(std::move(refusals)),
        profile_(profile),
        residents_(context, team_, profile),
        checkpoints_(options.file, series.configs[0].run.checkpoint_seconds, profile),
        driver_(residents_, team_, profile, {[this] { return look(); }, [this] { checkpoint(); }}) {
    for (const Member& member : members_)
      earlier_seconds_.push_back(member.simulation->state().total_seconds);
    world_.together([&] { settle(members_, residents_, series.scan); });
    dispatch_.emplace(series.scan ? world : ranks::World(), members_);
    meter_.emplace(members_);
  }

  result::Study finish() {
    // A new file holds the seed from the start, and proves the disk before anything is sampled.
    // A scan's takes longer to write, and its first sweeps do not wait for that.
    world_.together([&] {
      if (!world_.leads() || options_.resume || !options_.file) return;
      const double start = profile_.seconds();
      checkpoints_.save_in_background(results(false), 0, start);
      if (!series_.scan) checkpoints_.wait();
    });
    began_ = profile_.seconds();
    while (!(own_ = dispatch_->take()).empty()) {
      driver_.run(own_);
      dispatch_->report(own_);
    }
    while (dispatch_->busy()) {
      const Profile::Activity waiting(profile_, "ranks");
      if (look().checkpoint_due) checkpoint();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    if (!world_.leads()) return {};
    result::Study study = results(true);
    checkpoints_.save(study);
    for (result::Point& point : study.points) point.state.clear();
    stamp(study);
    return study;
  }

 private:
  Situation look() {
    const double now = profile_.seconds(), bytes = path_bytes(members_);
    if (options_.signalled()) dispatch_->close();
    dispatch_->serve();
    if (world_.leads() && options_.on_progress && now - shown_ > 0.2) {
      shown_ = now;
      options_.on_progress(driver_.compiling()
                               ? Progress{"compiling", {}, {}, {}}
                               : meter_->read({now, now - began_ - driver_.compile_seconds()}));
    }
    // In a scan each rank keeps its own time; in a run the leader's counts.
    const bool due = team_.leads() && checkpoints_.due(bytes) && !driver_.compiling();
    return {now, dispatch_->closed(), due, checkpoints_.reserve(bytes)};
  }

  void checkpoint() {
    const Profile::Activity saving(profile_, "file");
    const double paused =
        own_.empty() || driver_.landed() == 0 ? profile_.seconds() : driver_.landed();
    dispatch_->report(own_);
    if (world_.leads()) {
      checkpoints_.save_in_background(results(false), path_bytes(members_), paused);
    } else {
      checkpoints_.skip(path_bytes(members_), paused);
    }
  }

  result::Study results(bool last) {
    const Profile::Activity analysing(profile_, "analysis");
    stamped_ = profile_.seconds();
    for (std::size_t n = 0; n < members_.size(); ++n)
      members_[n].simulation->state().total_seconds = earlier_seconds_[n] + stamped_;
    result::Study study =
        study_of(series_, refusals_, members_, [&](const Member& member, std::size_t stage) {
          return last || residents_.holds(member, stage);
        });
    stamp(study);
    return study;
  }

  void stamp(result::Study& study) {
    std::vector<result::Timing> rows = profile_.rows();
    double now = 0;
    for (const result::Timing& row : rows) now += row.wall_seconds;
    const double since = now - std::exchange(stamped_, now);
    for (result::Point& point : study.points) {
      point.ranks = world_.size();
      point.performance.total_seconds += since;
      std::tie(point.performance.chunk, point.performance.launches_per_flush,
               point.performance.queues) = std::tuple_cat(driver_.launch_settings());
    }
    if (options_.profile) study.points[0].performance.profile = std::move(rows);
  }

  const Series& series_;
  const RunOptions& options_;
  ranks::World world_;
  ranks::World team_;  ///< The ranks that divide one ensemble.
  std::vector<Member> members_;
  Refusals refusals_;
  Profile& profile_;
  Residents residents_;
  Checkpoints checkpoints_;
  Driver driver_;
  std::optional<Dispatch> dispatch_;
  std::optional<ProgressMeter> meter_;
  std::vector<Member*> own_;
  std::vector<double> earlier_seconds_;
  double began_ = 0, shown_ = 0, stamped_ = 0;
};

}  // namespace

result::Study run(const Series& series, const RunOptions& options) {
  const ranks::World world = ranks::World::everyone();
  Profile profile(options.start);
  std::vector<Task> tasks;
  Refusals refusals;
  std::optional<DeviceChoice> choice;
  std::optional<device::Context> context;
  world.together([&] {
    tasks = tasks_for(series, options.resume ? options.file : std::nullopt, refusals);
    const Profile::Activity starting(profile, "driver start");
    choice.emplace(options.device);
  });
  const device::Info device = common_device(world, choice->info());
  world.together([&] {
    const Profile::Activity starting(profile, "driver start");
    context.emplace(device);
  });
  std::vector<Member> members = form_families(
      std::move(tasks), device, series.scan ? Division{1, world.size()} : Division{world.size(), 1},
      random_seed(world));
  return Execution(series, options, world, *context, std::move(members), std::move(refusals),
                   profile)
      .finish();
}

result::Point run(const config::Config& config, const RunOptions& options) {
  result::Study study = run(Series{false, {config}, {}}, options);
  return study.points.empty() ? result::Point() : std::move(study.points[0]);
}

}  // namespace beadwork::services
