// The settings that a warm-up adapts and then freezes.
#pragma once

#include <array>

#include "engine/interface.hpp"

namespace beadwork::engine {

/// One axis of a histogram. The width is a power of two unless a box sets it, so that the
/// histograms of different runs can be pooled.
struct HistogramAxis {
  double low = 0, width = 1;
};

/// Plain numbers only: a checkpoint stores this as an array of doubles.
struct Steps {
  /// Each class's steps, as multiples of its particles' natural lengths.
  std::array<double, MAX_CLASSES> bead{}, shift{};
  /// The slices in a bridge that each class would like; it may be less than any real bridge has.
  std::array<double, MAX_CLASSES> bridge{};
  double collective = 0;
  double shift_period = 1;  ///< In sweeps.
  double open_weight = 0;
  double reference = 0;  ///< About beta times the energy.
  double dwell_shift = 0;
  std::array<std::array<HistogramAxis, 2>, MAX_HISTOGRAMS> histograms{};
};

}  // namespace beadwork::engine
