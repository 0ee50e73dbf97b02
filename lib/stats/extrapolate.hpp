// The limit of a quantity as the time step is halved again and again.
#pragma once

#include <vector>

#include "stats/jackknife.hpp"

namespace beadwork::stats {

/// By what factor the error may shrink at each halving.
struct Convergence {
  double best = 4;      ///< What the action gives for a smooth potential.
  double assumed = 2;   ///< What is taken until the data say otherwise.
  bool smooth = false;  ///< The factor tends to `best`.
};

struct Limit {
  double mean = 0, statistical = 0;
  double systematic = 0;  ///< The uncertainty of the extrapolation itself.
  double resolved = 0;    ///< The part of `systematic` that more samples would not remove.
  double lever = 0;       ///< mean = finest + lever * (finest - next)
  double share = 0;       ///< systematic = share * |finest - next|, at least
  bool converges = true;
};

/// `levels` are independent, each with half the step of the one before; at least two.
Limit extrapolate(const std::vector<Estimate>& levels, const Convergence& convergence);

/// The intercept of mean = a + b * step^order through values at any steps, with the order between
/// 1/2 and `order`. Coarse steps that do not fit are left out.
Limit fit_to_zero_step(std::vector<std::pair<double, Estimate>> points, double order);

}  // namespace beadwork::stats
