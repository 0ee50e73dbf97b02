#include "analysis/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace beadwork::analysis {
namespace {

using engine::Model;

double total(const Level& level, int tally) {
  double sum = 0;
  for (const Sample& sample : level) sum += sample.sums->ensemble.total(tally);
  return sum;
}

Estimate* last_value(std::vector<Quantity>& quantities, const std::string& name) {
  const auto found = std::ranges::find(quantities, name, &Quantity::name);
  return found == quantities.end() ? nullptr : &found->levels.back();
}

/// The most particles of one exchanging species in a cube of the thermal wavelength.
double degeneracy(const Model& model) {
  const config::System& system = model.system();
  double most = 0;
  for (std::size_t particle = 0; particle < system.particles.size(); ++particle) {
    const config::Species& species = system.species[system.particles[particle].species];
    if (species.count < 2 || species.statistics == config::Statistics::distinguishable) continue;
    const double wavelength =
        std::sqrt(2 * std::numbers::pi * system.beta / system.particles[particle].inertia);
    const double size = model.landscape.radius + 2.5 * model.landscape.motions[particle].width;
    const double volume = system.box ? box_volume(system) : ball_volume(system.dimensions, size);
    most = std::max(most, species.count * std::pow(wavelength, system.dimensions) / volume);
  }
  return most;
}

void check_sign(const Estimate& sign, std::vector<Finding>& findings) {
  if (sign.mean > 8 * sign.error) return;
  const bool seen = sign.mean > 2 * sign.error;
  const double factor = std::pow(20 * sign.error / (seen ? sign.mean : 2 * sign.error), 2);
  findings.push_back(
      {Trouble::too_short,
       fmt::format(
           "the average sign, {:.2g} ± {:.2g}, is lost in noise; it would need {} {:.0f} times "
           "as long to reach 5%, so run that long, raise the temperature or use fewer fermions",
           sign.mean, sign.error, seen ? "about" : "more than", factor)});
}

void check_exchange(const Model& model, const Level& level, double samples, Estimate* superfluid,
                    std::vector<Finding>& findings) {
  // Hard rods cannot pass each other.
  const bool rods =
      model.system().dimensions == 1 && model.system().hard_core > 0 && !model.periodic();
  const bool should = degeneracy(model) > 2.6 && !rods;
  const bool never_wound = model.winding && total(level, model.tallies.flow) == 0;
  const bool never_swapped =
      total(level, model.tallies.swaps) == 0 || total(level, model.tallies.closings) == 0;
  double rewindings = 0;
  for (const Sample& sample : model.winding ? level : Level()) {
    for (const Sums* sums : {sample.warmup, sample.sums})
      rewindings += sums->ensemble.total(model.tallies.rewindings);
  }
  // Even a single walker that mixes changes its winding this often.
  const bool rarely_wound = model.winding && rewindings < 50;
  if (should && (never_swapped || never_wound || rarely_wound)) {
    findings.push_back(
        {Trouble::too_short,
         fmt::format("{} changed its {}, though the particles' thermal wavelengths overlap; run "
                     "longer, or if this is a solid, use statistics = distinguishable",
                     never_swapped || rewindings == 0 ? "no walker" : "hardly a walker",
                     never_swapped ? "permutation" : "winding")});
  }
  if (superfluid == nullptr || !never_wound) return;
  // One winding in all the independent samples would have given this much.
  const config::System& system = model.system();
  const double length = std::ranges::max(system.box.value_or(config::Box{}).lengths);
  const double one = system.particles[0].inertia * length * length /
                     (system.dimensions * system.beta * model.particles());
  *superfluid = should ? Estimate{NAN, NAN} : Estimate{0, one / samples};
}

}  // namespace

void add_doubts(const Model& model, const Level& level, double correlation_sweeps,
                std::vector<Quantity>& quantities, std::vector<Finding>& findings) {
  const double measured =
      total(level, model.exchange ? model.tallies.closed : model.tallies.weight);
  if (model.cluster) {
    const double escaped = total(level, model.tallies.escaped) / total(level, model.tallies.weight);
    if (escaped * model.landscape.kinetic / model.particles() >
        0.1 * quantities[0].levels.back().error) {
      findings.push_back(
          {Trouble::lasting,
           fmt::format("the cluster evaporates: {:.3g}% of its particles have left it; lower "
                       "the temperature, or hold it with a trap or walls",
                       100 * escaped / model.particles())});
    }
  }
  if (!model.exchange) return;
  if (measured == 0) {
    findings.push_back(
        {Trouble::too_short, "no walker closed its paths while measuring; use more sweeps"});
    return;
  }
  if (const Estimate* sign = last_value(quantities, "sign")) check_sign(*sign, findings);
  check_exchange(model, level, measured / std::max(100.0, correlation_sweeps),
                 last_value(quantities, "superfluid_fraction"), findings);
}

}  // namespace beadwork::analysis
