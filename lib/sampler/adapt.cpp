#include "sampler/adapt.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/numbers.hpp"

namespace beadwork::sampler {
namespace {

using engine::Model;

/// About proportional to the spread of the action's change that gives this acceptance.
double spread_for(double acceptance) {
  const double share = std::clamp(acceptance, 0.002, 0.998);
  return (1 - share) / std::pow(share, 0.3);
}

/// What a tally has gained since it was last used.
double take(Stage& stage, int tally) {
  const double total = stage.sums.ensemble.total(tally);
  return total - std::exchange(stage.adapted[tally], total);
}

/// By how much the spread should grow; 1 until there have been `enough` offers.
double growth(Stage& stage, int offered, int accepted, double enough, double goal) {
  if (stage.sums.ensemble.total(offered) - stage.adapted[offered] < enough) return 1;
  const double offers = take(stage, offered);
  return std::clamp(spread_for(goal) / spread_for(take(stage, accepted) / offers), 0.2, 4.0);
}

/// Whole paths move often only where bridges cannot do their work.
double shift_period(const Model& model, int slices, double bridge) {
  if (model.checkerboard || (model.particles() > 8 && model.coupled() && bridge < slices))
    return 32;
  if (bridge >= slices || slices <= 2) return model.exchange ? 2 : 1;
  return model.tunnels || 2 * bridge >= slices ? 2 : 16;
}

engine::Steps first_steps(const Model& model, int slices) {
  const double beta = model.system().beta;
  engine::Steps steps;
  steps.bead.fill(model.system().dimensions == 1   ? 5.8
                  : model.system().dimensions == 2 ? 4.4
                                                   : 3.6);
  steps.shift.fill(3);
  steps.bridge.fill(slices);
  for (std::size_t particle = 0; particle < model.step_class.size(); ++particle) {
    double& bridge = steps.bridge[model.step_class[particle]];
    bridge =
        std::min(bridge, 2 * slices / (beta * model.landscape.motions[particle].frequency + 1e-9));
  }
  steps.collective = 1;
  steps.shift_period = std::min(2.0, shift_period(model, slices, 0));
  if (model.checkerboard) steps.shift_period = shift_period(model, slices, 0);
  steps.open_weight = 0.1 / model.particles();
  steps.reference = beta * (model.landscape.lowest + 2 * model.landscape.kinetic);
  return steps;
}

}  // namespace

Stage new_stage(const Model& model, int slices, int walkers) {
  Stage stage;
  stage.slices = slices;
  stage.steps = first_steps(model, slices);
  stage.adapted.resize(model.tallies.count);
  stage.sums = stage.warmup = analysis::Sums(model, walkers);
  return stage;
}

void adapt_steps(const Model& model, const engine::Layout& layout, int walkers, Stage& stage) {
  const engine::TallyIndex& index = model.tallies;
  const engine::Steps old = stage.steps;
  engine::Steps& steps = stage.steps;
  const double segment = std::min(engine::segment_slices(model, layout, old), stage.slices);
  const double goal = model.particles() == 1 ? 0.68 : 0.58;
  for (int n = 0; n < model.classes; ++n) {
    if (model.checkerboard) {
      const double factor =
          growth(stage, index.beads_offered + n, index.beads_accepted + n, 200, 0.47);
      steps.bead[n] = std::clamp(steps.bead[n] * factor, 1e-9, 1e3);
    } else if (const double factor = growth(stage, index.beads_offered + n,
                                            index.beads_accepted + n, 100 * segment, goal);
               factor != 1) {
      // The spread grows as the length to the power 3/2, and as the square root of the renewal.
      const double length = segment * std::cbrt(engine::renewal(model, layout, old, n));
      const double wanted = std::sqrt(
          length * std::pow(factor, 2.0 / 3) *
          (stage.sums.sweeps() <= 32 ? length * std::pow(factor, 2.0 / 3) : steps.bridge[n]));
      steps.bridge[n] = std::clamp(wanted, 1e-2, 2.0 * stage.slices);
    }
    if (!model.shifts) continue;
    steps.shift[n] = std::clamp(steps.shift[n] * growth(stage, index.shifts_offered + n,
                                                        index.shifts_accepted + n, 50, 0.45),
                                1e-6, 1e3);
  }
  if (model.collective) {
    steps.collective =
        std::clamp(steps.collective * growth(stage, index.shifts_offered + model.classes,
                                             index.shifts_accepted + model.classes, 50, 0.45),
                   1e-6, 1e4);
  }
  if (stage.sums.sweeps() >= 16) {
    steps.shift_period =
        shift_period(model, stage.slices,
                     *std::min_element(steps.bridge.begin(), steps.bridge.begin() + model.classes));
  }
  if (!model.exchange) return;
  // Half of the walkers should be closed. The weight tally's place keeps the last adaptation's
  // tick.
  const auto ticks = static_cast<double>(stage.sums.sweeps());
  const double offers = walkers * (ticks - stage.adapted[index.weight]);
  if (offers < 100) return;
  stage.adapted[index.weight] = ticks;
  const double closed = std::clamp(take(stage, index.closed) / offers, 0.05, 0.95);
  steps.open_weight =
      std::clamp(steps.open_weight * std::pow(closed / (1 - closed), 0.6), 1e-12, 1e3);
}

}  // namespace beadwork::sampler
