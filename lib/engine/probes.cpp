#include "engine/probes.hpp"

#include <algorithm>
#include <cmath>

#include "landscape/potential.hpp"
#include "landscape/search.hpp"

namespace beadwork::engine {
namespace {

using config::Vector;
using landscape::distance;

constexpr int shells = 48;

/// The root mean square of a formula around the start, and its mean.
std::pair<double, double> typical(const Model& model, const formula::Expr& value) {
  const config::System& system = model.system();
  const formula::Evaluator evaluator({value}, {"x", "y", "z", "m", "r"}, system.parameters);
  const auto& start = model.landscape.starts[0];
  landscape::Scatter scatter;
  double squares = 0, sum = 0, count = 0;
  for (std::size_t n = 0; n < 256; ++n) {
    const std::size_t particle = n % start.size();
    Vector at = scatter.near(start[particle], 2 * model.landscape.motions[particle].width,
                             system.dimensions);
    const double apart = distance(at, start[(n + 1) % start.size()]);
    for (int axis = 0; model.cluster && axis < 3; ++axis) at[axis] -= model.landscape.centre[axis];
    const double sample =
        evaluator(std::array{at[0], at[1], at[2], system.particles[particle].mass, apart})[0];
    if (!std::isfinite(sample)) continue;
    squares += sample * sample;
    sum += sample;
    ++count;
  }
  if (count == 0) return {0, 0};
  return {std::sqrt(squares / count), sum / count};
}

std::vector<Vector> waves_in_box(const Model& model) {
  const config::System& system = model.system();
  const Vector& lengths = system.box->lengths;
  double volume = 1;
  for (int axis = 0; axis < system.dimensions; ++axis) volume *= lengths[axis];
  const double spacing = std::pow(volume / model.particles(), 1.0 / system.dimensions);
  const double largest = std::max(3.5 / spacing, 4 / std::ranges::max(lengths));
  std::array<int, 3> reach{};
  for (int axis = 0; axis < system.dimensions; ++axis)
    reach[axis] = static_cast<int>(std::min(1e3, largest * lengths[axis]));
  std::vector<Vector> all;
  for (int a = 0; a <= reach[0]; ++a) {
    for (int b = a == 0 ? 0 : -reach[1]; b <= reach[1]; ++b) {
      for (int c = a == 0 && b == 0 ? 1 : -reach[2]; c <= reach[2]; ++c) {
        const Vector wave{a / lengths[0], b == 0 ? 0 : b / lengths[1], c == 0 ? 0 : c / lengths[2]};
        if (distance(wave, {}) <= largest) all.push_back(wave);
      }
    }
  }
  std::ranges::stable_sort(all, {}, [](const Vector& wave) { return distance(wave, {}); });
  // Shells are thinned to an even spacing, and each keeps a few of its vectors.
  std::vector<Vector> kept;
  double shell = -largest;
  int members = 0;
  for (const Vector& wave : all) {
    const double length = distance(wave, {});
    if (length >= shell + largest / shells) std::tie(shell, members) = std::pair(length, 0);
    if (length < shell * (1 + 1e-9) && members++ < 3) kept.push_back(wave);
  }
  return kept;
}

}  // namespace

void size_up_formulas(Model& model) {
  const config::Measure& measure = model.config.measure;
  for (const auto* list : {&measure.observables, &measure.pair_observables, &measure.correlators}) {
    for (const auto& formula : *list) {
      const auto [size, mean] = typical(model, formula.value);
      // A formula that is nearly zero around the start may be large elsewhere.
      const bool usual = size > 0x1p-60 && std::isfinite(size) && (size < 0x1p-12 || size > 0x1p12);
      const double scale = usual ? std::ldexp(1.0, std::min(-std::ilogb(size), 24)) : 1;
      model.scales.push_back(scale);
      if (list == &measure.correlators) {
        model.correlator_means.push_back(static_cast<float>(mean * scale * model.particles()));
      }
    }
  }
}

std::vector<Vector> choose_waves(const Model& model) {
  if (!model.config.measure.structure_factor) return {};
  if (model.periodic()) return waves_in_box(model);
  const double spacing = model.landscape.radius / std::cbrt(model.particles());
  const double largest = std::max(0.6 / model.landscape.motions[0].width,
                                  std::min(2 / spacing, 2 / model.landscape.motions[0].width));
  std::vector<Vector> waves;
  for (int shell = 1; shell <= shells; ++shell) {
    for (int axis = 0; axis < model.system().dimensions; ++axis) {
      waves.emplace_back()[axis] = largest * shell / shells;
    }
  }
  return waves;
}

}  // namespace beadwork::engine
