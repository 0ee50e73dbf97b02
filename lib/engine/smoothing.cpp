#include "engine/smoothing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace beadwork::engine {
namespace {

/// The frequency of a typical particle, times the length of a strip in imaginary time.
double phase_of_a_strip(const Model& model, const Layout& layout) {
  double logarithms = 0;
  for (const auto& motion : model.landscape.motions)
    logarithms += std::log(std::max(1.0, motion.frequency * model.system().beta));
  return std::exp(logarithms / model.particles()) * layout.strip / layout.load.slices;
}

}  // namespace

Smoothing choose_smoothing(const Model& model, const Layout& layout, int level) {
  const uint strips = layout.shape.strips;
  Smoothing smoothing;
  // A path cannot look back past its start, so with exchange the blocks stay plain: about a
  // sixteenth of the ring, and a quarter.
  if (model.exchange) {
    smoothing.shift = std::bit_width((strips - 1) >> (4 - 2 * level));
    return smoothing;
  }
  const double phase = phase_of_a_strip(model, layout);
  const double longest = std::min(0.45 / phase, strips / 8.0);
  const auto shift_for = [](double length) {
    return static_cast<uint>(std::log2(std::max(1.0, length)));
  };
  smoothing.shift = shift_for(longest * (1 + level));
  const uint taps = std::min<uint>(MAX_TAPS, (((strips - 1) >> smoothing.shift) + 1) / 2);
  const double rate = std::min(2.0, 1.3 * phase * (1U << shift_for(longest))) / (1 + level);
  double total = 1;
  for (uint n = 1; n <= taps; ++n) total += 2 * std::exp(-rate * n);
  for (uint n = 1; n <= taps; ++n) {
    smoothing.weights[n] = std::round(4096 * std::exp(-rate * n) / total) / 4096;
    smoothing.weights[0] -= 2 * smoothing.weights[n];
  }
  return smoothing;
}

}  // namespace beadwork::engine
