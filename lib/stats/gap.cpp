#include "stats/gap.hpp"

#include <algorithm>
#include <cmath>

namespace beadwork::stats {
namespace {

Statistic gap_statistic(const Correlator& correlator, int first, int last) {
  return [&correlator, first, last](std::span<const double> sums) -> double {
    const int half = (last - first + 1) / 2, late_first = last + 1 - half;
    double early = 0, late = 0;
    for (int n = 0; n < half; ++n) {
      early += correlator.value(sums, first + n);
      late += correlator.value(sums, late_first + n);
    }
    if (!(early > late && late > 0)) return NAN;
    // A sum of cosh over evenly spaced times is proportional to the cosh at their middle.
    const double near = correlator.beta / 2 - (first + (half - 1) / 2.0) * correlator.step;
    const double far = near - (late_first - first) * correlator.step,
                 decay = std::log(early / late);
    const auto log_cosh = [](double x) { return x + std::log1p(std::exp(-2 * x)); };
    double low = 0, high = (decay + 1) / (near - far);
    for (int n = 0; n < 50; ++n) {
      const double gap = (low + high) / 2;
      (log_cosh(gap * near) - log_cosh(gap * std::abs(far)) < decay ? low : high) = gap;
    }
    return low;
  };
}

}  // namespace

Estimate Correlator::at(int lag) const {
  return jackknife.estimate([&](auto sums) { return value(sums, lag); });
}

Estimate Correlator::gap_between(int first, int last) const {
  return jackknife.estimate(gap_statistic(*this, first, last));
}

Estimate Correlator::fitted_gap() const {
  const Estimate unresolved{NAN, NAN};
  int end = 0;
  while (end + 1 < lags && at(end + 1).mean > 5 * at(end + 1).error) ++end;
  if (end < 2) return unresolved;
  const double rough = gap_between(end / 4, std::max(end / 2, end / 4 + 1)).mean;
  if (!(rough > 0)) return unresolved;
  // Stretches of about two decay times, which start a third of one apart.
  const int length = static_cast<int>(std::clamp(2 / (rough * step), 1.0, 1.0 * end));
  const int advance = std::max(1, std::min(length / 6, end / 8));
  const auto stretch = [&](int first) {
    return gap_statistic(*this, first, std::min(end, first + length));
  };
  for (int first = 0; first + advance < end; first += advance) {
    const int check = std::min(first + 2 * advance, end - 1);
    const Statistic here = stretch(first), later = stretch(check);
    const Estimate change = jackknife.estimate([&](auto sums) { return here(sums) - later(sums); });
    if (change.mean > 1.5 * change.error && check < end - 1) continue;
    // What is left of the higher states is at most about that change.
    Estimate gap = jackknife.estimate(stretch(check));
    gap.error = std::hypot(gap.error, std::max(0.0, change.mean) / 2);
    return gap.mean * beta > 1 && gap.error < gap.mean / 4 ? gap : unresolved;
  }
  return unresolved;
}

}  // namespace beadwork::stats
