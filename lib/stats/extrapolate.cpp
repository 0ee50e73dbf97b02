#include "stats/extrapolate.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace beadwork::stats {
namespace {

constexpr double slowest_ratio = 1.4;  ///< A hard wall gives the square root of two.

Estimate difference(const std::vector<Estimate>& levels, std::size_t finer) {
  return {levels[finer].mean - levels[finer - 1].mean,
          std::hypot(levels[finer].error, levels[finer - 1].error)};
}

/// Noise that passed for a difference would call for ever finer, and ever noisier, levels.
constexpr double sure = 3;

/// The size that a difference has beyond doubt.
double surely(const Estimate& value) {
  return std::max(0.0, std::abs(value.mean) - sure * value.error);
}

struct Fit {
  Estimate intercept;
  double chi_squared = 0;
};

Fit fit_line(std::span<const std::pair<double, Estimate>> points, double order) {
  const auto x_of = [&](double step) { return std::pow(step / points.back().first, order); };
  const double base = points.front().second.mean;
  double total = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;
  for (const auto& [step, value] : points) {
    const double weight = 1 / (value.error * value.error), x = x_of(step), y = value.mean - base;
    total += weight;
    sx += weight * x;
    sy += weight * y;
    sxx += weight * x * x;
    sxy += weight * x * y;
  }
  const double determinant = total * sxx - sx * sx;
  const double slope = (total * sxy - sx * sy) / determinant, intercept = (sy - slope * sx) / total;
  Fit fit{{base + intercept, std::sqrt(sxx / determinant)}};
  for (const auto& [step, value] : points) {
    fit.chi_squared +=
        std::pow((value.mean - fit.intercept.mean - slope * x_of(step)) / value.error, 2);
  }
  return fit;
}

/// The limit as if the ratio that the levels give were exact.
Limit with_their_ratio(const std::vector<Estimate>& levels, const Convergence& convergence) {
  // Each three levels bound the ratio of their differences. Finer ones overrule coarser ones.
  double ratio = convergence.assumed;
  bool turns = false;
  Limit limit;
  for (std::size_t finer = 2; finer < levels.size(); ++finer) {
    const Estimate coarse = difference(levels, finer - 1), fine = difference(levels, finer);
    const auto bound = [&](double errors) {
      return (std::abs(coarse.mean) + errors * coarse.error) /
             std::max(0.0, std::abs(fine.mean) - errors * fine.error);
    };
    turns = coarse.mean * fine.mean < 0 && surely(coarse) > 0 && surely(fine) > 0;
    limit.converges = !(bound(sure) < 1.15);
    ratio = bound(2) < ratio ? bound(0.5) : std::max(ratio, bound(-1));
    if (turns) ratio = std::min(ratio, convergence.assumed);
  }
  // A ratio above the best possible means that terms cancel, which says nothing about the next.
  const bool lucky = ratio > 1.5 * convergence.best;
  const double most = 1 / (std::clamp(ratio, slowest_ratio, convergence.best) - 1),
               least = 1 / (convergence.best - 1);
  limit.lever = convergence.smooth ? (most + least) / 2 : most;
  limit.share = turns || lucky       ? most
                : convergence.smooth ? std::max((most - least) / 2, 0.25 * most)
                                     : 0.3 * most;

  const std::size_t top = levels.size() - 1;
  const Estimate last = difference(levels, top);
  const Estimate before = top > 1 ? difference(levels, top - 1) : Estimate{};
  const double expected = std::max(0.0, std::abs(before.mean) - before.error) / convergence.best;
  limit.mean = levels[top].mean + limit.lever * last.mean;
  limit.statistical =
      std::hypot((1 + limit.lever) * levels[top].error, limit.lever * levels[top - 1].error);
  limit.systematic = limit.share * std::max(std::abs(last.mean), expected);
  limit.resolved = limit.share * std::max(surely(last), surely(before) / convergence.best);
  return limit;
}

}  // namespace

Limit extrapolate(const std::vector<Estimate>& levels, const Convergence& convergence) {
  Limit limit = with_their_ratio(levels, convergence);
  // The ratio moves with the levels too, so each level's pull is found by moving it.
  const auto pull = [&](std::size_t from_end) {
    if (from_end >= levels.size()) return 0.0;
    std::vector<Estimate> raised = levels, lowered = levels;
    const std::size_t level = levels.size() - 1 - from_end;
    raised[level].mean += levels[level].error;
    lowered[level].mean -= levels[level].error;
    return (with_their_ratio(raised, convergence).mean -
            with_their_ratio(lowered, convergence).mean) /
           2;
  };
  limit.statistical = std::max(limit.statistical, std::hypot(pull(0), pull(1)));
  // Only the last two levels are sampled further.
  limit.systematic = std::hypot(limit.systematic, pull(2));
  limit.resolved = std::hypot(limit.resolved, pull(2));
  return limit;
}

Limit fit_to_zero_step(std::vector<std::pair<double, Estimate>> points, double order) {
  std::ranges::sort(points, {}, [](const auto& point) { return point.first; });
  const auto best_order = [&](std::span<const std::pair<double, Estimate>> used) {
    double best = order;
    for (int step = 0; order - 0.02 * step >= 0.5; ++step) {
      if (fit_line(used, order - 0.02 * step).chi_squared < fit_line(used, best).chi_squared)
        best = order - 0.02 * step;
    }
    return best;
  };
  std::span<const std::pair<double, Estimate>> used = points;
  const auto fits = [&](double power) {
    const auto freedom = static_cast<double>(used.size()) - 2;
    return fit_line(used, power).chi_squared < freedom + 2 * std::sqrt(2 * freedom);
  };
  while (used.size() > 3 && !fits(order)) used = used.first(used.size() - 1);
  // Two points cannot test the order, so half of it is the alternative.
  const Fit usual = fit_line(used.first(fits(order) ? used.size() : 2), order);
  const Fit other = fit_line(used, used.size() > 2 ? best_order(used) : order / 2);
  const bool lower = used.size() > 2 && !fits(order) && best_order(used) < 0.75 * order;
  const Fit& chosen = lower ? other : usual;
  Limit limit{chosen.intercept.mean, chosen.intercept.error};
  limit.systematic = std::abs(other.intercept.mean - usual.intercept.mean) * (lower ? 0.5 : 1);
  return limit;
}

}  // namespace beadwork::stats
