#include "services/timing.hpp"

#include "sampler/adapt.hpp"
#include "sampler/plan.hpp"

namespace beadwork::services {
namespace {

/// By this tick, measurements have thinned out to their final period.
constexpr std::int64_t late_tick = std::int64_t{1} << 40;

}  // namespace

TimedEnsemble::TimedEnsemble(const device::Context& context, const config::Config& config,
                             engine::Profile& profile)
    : model_(engine::make_model(config)), formulas_(engine::write_formulas(model_)) {
  const int slices = sampler::likely_slices(model_);
  const int walkers = config.run.walkers.value_or(
      engine::choose_walkers(model_, formulas_, context.info(), slices, 1, 1));
  const engine::Layout layout =
      engine::choose_layout(model_, formulas_, context.info(), {slices, walkers, 1});
  batch_.emplace(context, model_, formulas_, layout, engine::Share{0, layout.groups()},
                 config.run.seed.value_or(1), profile);
  batch_->start({&model_, &formulas_});
  stage_ = sampler::new_stage(model_, slices, walkers);
  for (double spent = 0; sweep_ < 32 && spent < 0.3;) {
    engine::Flush flush = enqueue({2}, sweep_, spent > 0 ? 2 : 1);
    batch_->finish(flush);
    stage_.sums.add(model_, walkers, flush.orders[0], flush.output(0));
    sampler::adapt_steps(model_, layout, walkers, stage_);
    spent += flush.interval.end - flush.interval.start;
  }
  engine::Flush flush = enqueue({layout.block_sweeps}, late_tick + 1, layout.block_sweeps);
  batch_->finish(flush);
  sweep_seconds_ = (flush.interval.end - flush.interval.start) / layout.block_sweeps;
}

tuner::Stride TimedEnsemble::stride(double seconds) const {
  return tuner::choose_stride(model_, layout(), 1, sweep_seconds_, {seconds}, late_tick);
}

engine::LaunchPlan TimedEnsemble::usual_plan(const device::Info& device,
                                             const tuner::Stride& stride) const {
  const tuner::Workload workload{0, layout().groups(), layout().group_walkers(),
                                 layout().resident_groups};
  engine::LaunchPlan plan = tuner::Tuner(device, model_.config.launch, workload, {}).best();
  plan.sweeps_per_launch = stride.sweeps_per_launch;
  return plan;
}

engine::Flush TimedEnsemble::enqueue(const engine::LaunchPlan& plan, std::int64_t tick,
                                     std::int64_t sweeps) {
  sweep_ += sweeps;
  return batch_->enqueue({{{&model_, &formulas_},
                           stage_.steps,
                           sweep_ - sweeps,
                           tick,
                           sweeps,
                           tick >= late_tick,
                           false}},
                         plan);
}

double TimedEnsemble::rate(const engine::LaunchPlan& plan, int launches) {
  const std::int64_t sweeps = plan.sweeps_per_launch * launches;
  // Every timing starts on a measurement, so that all of them hold the same number.
  const engine::Profile stopwatch;
  std::array flushes = {enqueue(plan, late_tick, sweeps),
                        enqueue(plan, late_tick + sweeps, sweeps)};
  analysis::Sums sums(model_, layout().load.walkers);
  for (engine::Flush& flush : flushes) batch_->finish(flush);
  const double seconds = stopwatch.seconds();
  for (const engine::Flush& flush : flushes)
    sums.add(model_, layout().load.walkers, {.sweeps = 1}, flush.output(0));
  return sums.bead_updates(model_) / seconds;
}

}  // namespace beadwork::services
