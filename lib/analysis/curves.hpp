// Densities, pair correlations, structure factors, cycle lengths and correlators at one time step.
#pragma once

#include <vector>

#include "analysis/sums.hpp"
#include "result/result.hpp"

namespace beadwork::analysis {

/// `all` holds every sample that the curves will be compared with, so that they share their axes.
/// Correlators have the lags of a ring of `coarsest_slices`.
std::vector<result::Curve> curves_of(const engine::Model& model, const Level& level,
                                     const Level& all, int coarsest_slices);

/// The fitted gap of each correlator; NaN where it is not resolved.
std::vector<Estimate> gaps_of(const engine::Model& model, const Level& level);

}  // namespace beadwork::analysis
