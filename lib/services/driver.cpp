#include "services/driver.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/parallel.hpp"

namespace beadwork::services {
namespace {

/// One runs while the host works on the other.
constexpr std::size_t flushes_under_way = 2;

}  // namespace

Driver::~Driver() {
  // After a failure the device may still be reading the flights' memory.
  for (const Flight& flight : flights_) flight.lane->batch.drain();
}

double Driver::seconds_left(const Member& member) const {
  const double limit = member.simulation->model().config.run.seconds.value_or(INFINITY);
  // On a busy machine the flushes under way may take twice as long as expected.
  const double margin = std::min(flushes_under_way * tuner::flush_seconds, 0.05 * limit);
  // A limit too short for the save is overrun, because a run with no sweeps would be of no use.
  double left = limit - situation_.seconds - std::min(situation_.reserve + margin, limit / 2);
  for (const Flight& flight : flights_) left -= flight.expected_seconds;
  return left;
}

bool Driver::is_flying(const Member* member) const {
  return std::ranges::any_of(flights_, [&](const Flight& flight) {
    return std::ranges::count(flight.members, member) > 0;
  });
}

/// Whether the stage's kernel is ready.
bool Driver::prepare(const Member& member, int slices) {
  if (!residents_.needs_compiler(member, slices)) return true;
  if (!flights_.empty() || situation_.signalled) return false;
  // A signal may leave the device to the compiler for good.
  for (Member* each : running_) residents_.fetch_paths(*each);
  const double start = profile_.seconds();
  compiling_ = true;
  const bool ready = residents_.compile(member, slices, [this] {
    agree(0, nullptr);
    return !situation_.signalled;
  });
  compiling_ = landed_sampling_ = false;
  landed_ = profile_.seconds();
  compile_seconds_ += landed_ - start;
  return ready;
}

bool Driver::issue() {
  // The lane that has had the least time goes next.
  std::tuple<double, int, int> next;
  const Member* first = nullptr;
  for (const Member* member : running_) {
    const auto& stages = member->simulation->state().stages;
    for (std::size_t stage = 0; stage < stages.size() && seconds_left(*member) > 0; ++stage) {
      if (member->simulation->wanted(stage) == 0 ||
          !residents_.has_room(*member, stages[stage].slices))
        continue;
      const Lane* lane = residents_.find(member->family, stages[stage].slices);
      const std::tuple candidate(lane == nullptr ? 0 : lane->seconds, member->family,
                                 stages[stage].slices);
      if (first == nullptr || candidate < next)
        std::tie(first, next) = std::pair(member, candidate);
    }
  }
  if (first == nullptr || !prepare(*first, std::get<2>(next))) return false;
  // Compiling may have used up the time.
  if (seconds_left(*first) <= 0) return false;
  issue_for(first->family, std::get<2>(next));
  return true;
}

void Driver::issue_for(int family, int slices) {
  Flight flight;
  std::vector<std::size_t> stages;
  double seconds = INFINITY;
  std::int64_t tick = sampler::endless;
  for (Member* member : running_) {
    const auto& own = member->simulation->state().stages;
    const auto stage = static_cast<std::size_t>(
        std::ranges::find(own, slices, &sampler::Stage::slices) - own.begin());
    if (member->family != family || stage == own.size() || member->simulation->wanted(stage) == 0 ||
        seconds_left(*member) <= 0)
      continue;
    flight.lane = &residents_.admit(*member, stage);
    flight.members.push_back(member);
    stages.push_back(stage);
    seconds = std::min(seconds, seconds_left(*member));
    tick = std::min(tick, own[stage].sums.sweeps());
  }
  Lane& lane = *flight.lane;
  const engine::Layout& layout = lane.batch.layout();
  const int ensembles = static_cast<int>(stages.size());
  std::optional<double> sweep_seconds = lane.sweep_seconds;
  if (sweep_seconds) *sweep_seconds *= std::max(1.0, 1.0 * ensembles / lane.timed_ensembles);
  const tuner::Stride stride =
      tuner::choose_stride(flight.members[0]->simulation->model(), layout, ensembles, sweep_seconds,
                           {tuner::flush_seconds, seconds}, tick);
  std::vector<engine::Order> orders;
  std::int64_t longest = 0;
  for (std::size_t n = 0; n < stages.size(); ++n) {
    Member& member = *flight.members[n];
    orders.push_back(member.simulation->order(stages[n], member.place, stride.sweeps(),
                                              stride.sweeps_per_launch, layout.block_sweeps));
    member.simulation->state().stages[stages[n]].paths = std::string();
    longest = std::max(longest, orders.back().sweeps);
  }
  flight.expected_seconds = sweep_seconds.value_or(0) * static_cast<double>(longest);
  const engine::LaunchPlan plan = lane.tuner.plan(
      stride, lane.batch.share().count * ensembles,
      sweep_seconds.value_or(0) * static_cast<double>(std::min(longest, stride.sweeps_per_launch)));
  const engine::LaunchPlan best = lane.tuner.best();
  launch_settings_ = {best.chunk_groups == 0 ? layout.load.walkers
                                             : std::min(layout.load.walkers * ensembles,
                                                        best.chunk_groups * layout.group_walkers()),
                      stride.launches, best.queues};
  flight.issued = profile_.seconds();
  flight.flush = lane.batch.enqueue(std::move(orders), plan);
  flights_.push_back(std::move(flight));
}

void Driver::agree(double flush_seconds, Flight* flight) {
  const Situation own = supervisor_.look();
  std::array shared{own.seconds, own.signalled ? 1.0 : 0.0, own.checkpoint_due ? 1.0 : 0.0,
                    own.reserve, flush_seconds};
  world_.maximum(shared);
  situation_ = {shared[0], shared[1] > 0, shared[2] > 0, shared[3]};
  if (flight == nullptr) return;
  const auto& orders = flight->flush.orders;
  const auto longest =
      static_cast<double>(std::ranges::max(orders, {}, &engine::Order::sweeps).sweeps);
  Lane& lane = *flight->lane;
  lane.seconds += shared[4];
  // A flush that a decision cut short overstates the cost of a sweep.
  const double each = std::max(shared[4], 1e-5) / longest;
  if (lane.sweep_seconds && shared[4] < 0.1 * tuner::flush_seconds && each > *lane.sweep_seconds)
    return;
  lane.sweep_seconds = each;
  lane.timed_ensembles = static_cast<int>(orders.size());
}

void Driver::absorb(const Flight& flight, double seconds) {
  const engine::Flush& flush = flight.flush;
  std::mutex layouts;
  in_parallel(flight.members.size(), [&](std::size_t n) {
    Member& member = *flight.members[n];
    sampler::Simulation& simulation = *member.simulation;
    record_device(simulation, residents_.device());
    simulation.absorb(flush.orders[n], flush.output(n));
    if (flush.orders[n].surveying) simulation.state().sampling_seconds += seconds;
    if (simulation.needs_extents()) return;
    const auto layout_of = [&](std::size_t stage) {
      const std::lock_guard lock(layouts);
      return residents_.workbench(member).layout(stage);
    };
    simulation.decide({layout_of, {}});
  });
  // Only this thread may use the device and the other ranks.
  for (Member* member : flight.members) {
    if (member->simulation->needs_extents())
      member->simulation->decide(residents_.workbench(*member));
  }
}

void Driver::land() {
  flights_.front().lane->batch.finish(flights_.front().flush);
  Flight flight = std::move(flights_.front());
  flights_.pop_front();
  engine::Flush& flush = flight.flush;
  flight.lane->tuner.record(flush);
  if (world_.size() > 1) {
    const engine::Profile::Activity exchanging(profile_, "ranks");
    world_.sum(flush.words);
  }

  const double now = profile_.seconds();
  const double seconds = now - (landed_sampling_ ? landed_ : std::max(landed_, flight.issued));
  landed_ = now;
  landed_sampling_ = std::ranges::any_of(flush.orders, &engine::Order::surveying);
  const engine::Profile::Activity analysing(profile_, "analysis");
  absorb(flight, seconds);
  agree(flush.interval.end - flush.interval.start, &flight);
}

void Driver::retire() {
  std::erase_if(running_, [&](Member* member) {
    sampler::State& state = member->simulation->state();
    if (is_flying(member)) return false;
    if (state.stopped_by.empty() && situation_.signalled) state.stopped_by = "signal";
    if (state.stopped_by.empty() && flights_.empty() && seconds_left(*member) <= 0)
      state.stopped_by = "time";
    if (member->simulation->finished()) residents_.fetch_paths(*member);
    residents_.evict(*member, member->simulation->finished());
    return member->simulation->finished();
  });
}

void Driver::checkpoint() {
  for (Member* member : running_) residents_.fetch_paths(*member);
  supervisor_.checkpoint();
  for (Member* member : running_) residents_.drop_paths(*member);
  situation_.checkpoint_due = false;
}

void Driver::run(const std::vector<Member*>& members) {
  running_ = members;
  agree(0, nullptr);
  for (Member* member : running_) {
    // Without a warm-up, the first decision may look at the starting paths.
    const auto is_ready = [&](const sampler::Stage& stage) {
      return stage.sampling || stage.target > 0 || prepare(*member, stage.slices);
    };
    if (std::ranges::all_of(member->simulation->state().stages, is_ready))
      member->simulation->decide(residents_.workbench(*member));
  }
  for (retire(); !running_.empty(); retire()) {
    if (situation_.checkpoint_due && flights_.empty()) checkpoint();
    while (flights_.size() < flushes_under_way && !situation_.signalled &&
           !situation_.checkpoint_due && issue()) {
    }
    flights_.empty() ? agree(0, nullptr) : land();
  }
}

}  // namespace beadwork::services
