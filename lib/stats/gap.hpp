// The energy gap in a correlator that falls as cosh(gap * (beta / 2 - t)) at long times.
#pragma once

#include "stats/jackknife.hpp"

namespace beadwork::stats {

struct Correlator {
  Jackknife jackknife;
  std::function<double(std::span<const double> sums, int lag)> value;
  int lags = 0;
  double step = 0;  ///< The time between lags.
  double beta = 0;

  [[nodiscard]] Estimate at(int lag) const;
  /// The gap of the one cosh that has the correlator's sums over the two halves of these lags.
  [[nodiscard]] Estimate gap_between(int first, int last) const;
  /// From the earliest stretch after which higher states no longer show. NaN if there is none, or
  /// if the gap is too small for the temperature or too noisy to mean anything.
  [[nodiscard]] Estimate fitted_gap() const;
};

}  // namespace beadwork::stats
