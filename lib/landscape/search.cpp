#include "landscape/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "landscape/potential.hpp"

namespace beadwork::landscape {
namespace {

constexpr double far_away = 1e12;

Vector stepped(Vector from, int axis, double step) {
  from[axis] += step;
  return from;
}

/// The mean rise on the two sides, or the gentler side's where the other is a wall.
double rise(const Function& energy, const Vector& at, double level, int axis, double step) {
  double left = energy(stepped(at, axis, -step)) - level;
  double right = energy(stepped(at, axis, step)) - level;
  if (std::isnan(left)) left = std::numeric_limits<double>::infinity();
  if (std::isnan(right)) right = std::numeric_limits<double>::infinity();
  return std::min((left + right) / 2, 2 * std::abs(std::min(left, right)));
}

}  // namespace

double Scatter::uniform() {
  state_ = state_ * 6364136223846793005U + 1442695040888963407U;
  return (static_cast<double>(state_ >> 12) + 0.5) * 0x1p-52;
}

Vector Scatter::near(Vector centre, double reach, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) centre[axis] += reach * (2 * uniform() - 1);
  return centre;
}

double Scatter::scale(double smallest, double largest) {
  return smallest * std::pow(largest / smallest, uniform());
}

bool lower(double a, double b) { return a < b || (std::isnan(b) && !std::isnan(a)); }

Spot descend(const Function& energy, int dimensions, const Vector& from, double step, int rounds) {
  Spot best{from, energy(from)};
  Vector steps{step, step, step};
  for (int round = 0; round < rounds; ++round) {
    bool settled = true;
    for (int axis = 0; axis < dimensions; ++axis) {
      if (std::abs(steps[axis]) < 1e-14 * std::max(std::abs(best.at[axis]), step)) continue;
      settled = false;
      double factor = 0.5;
      for (const double way : {1.0, -1.0}) {
        const Vector trial = stepped(best.at, axis, way * steps[axis]);
        const double value = energy(trial);
        if (!lower(value, best.energy)) continue;
        best = {trial, value};
        factor = 2 * way;
        break;
      }
      steps[axis] *= factor;
    }
    if (settled || distance(best.at, {}) > far_away) break;
  }
  return best;
}

bool bottomless(const Function& energy, const Spot& spot, double temperature) {
  if (spot.energy == -std::numeric_limits<double>::infinity()) return true;
  // Three points a thousandfold apart approach the spot. A bounded function levels off.
  const double size = distance(spot.at, {});
  const auto keeps_falling = [&](const auto& point) {
    const double first = energy(point(1e6)) - energy(point(1e3));
    const double second = energy(point(1e3)) - energy(point(1.0));
    return std::isfinite(first) && first > 1e-3 * temperature && second > first / 2;
  };
  if (size > far_away) {
    return keeps_falling([&](double shrink) {
      return Vector{spot.at[0] / shrink, spot.at[1] / shrink, spot.at[2] / shrink};
    });
  }
  return std::ranges::any_of(std::array{1e-11, -1e-11}, [&](double step) {
    return keeps_falling([&](double times) {
      const double gap = times * step * std::max(1.0, size);
      return Vector{spot.at[0] + gap, spot.at[1] + gap, spot.at[2] + gap};
    });
  });
}

Motion motion_at(const Function& energy, int dimensions, const Vector& at, double inertia,
                 double beta) {
  const double level = energy(at), thermal_length = std::sqrt(beta / inertia);
  const auto budget = [&](double width) {
    return std::max(0.5 / beta, 1 / (8 * inertia * width * width));
  };
  Motion stiffest{thermal_length, 0};
  for (int axis = 0; axis < dimensions; ++axis) {
    const auto too_far = [&](double width) {
      return rise(energy, at, level, axis, width) > budget(width);
    };
    double width = 1e-4 * thermal_length;
    while (width > 1e-12 * thermal_length && too_far(width)) width /= 16;
    while (width < 1e6 * thermal_length && !too_far(2 * width)) width *= 2;
    if (width >= 1e6 * thermal_length) continue;
    for (const double factor : {1.4142, 1.1892, 1.0905, 1.0443, 1.0219, 1.0109, 1.0054}) {
      if (!too_far(width * factor)) width *= factor;
    }
    const double frequency = std::sqrt(2 * budget(width) / inertia) / width;
    if (frequency > stiffest.frequency) stiffest = {width, frequency};
  }
  return stiffest;
}

}  // namespace beadwork::landscape
