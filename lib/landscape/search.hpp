// Probes of a function of one position that need no derivatives, so kinks and walls do no harm.
#pragma once

#include <cstdint>
#include <functional>

#include "landscape/landscape.hpp"

namespace beadwork::landscape {

using Function = std::function<double(const Vector&)>;

/// A fixed sequence of numbers that look random, the same on every machine.
class Scatter {
 public:
  double uniform();  ///< Between 0 and 1.
  /// A point in the cube of half-width `reach` around `centre`.
  Vector near(Vector centre, double reach, int dimensions);
  /// A length between `smallest` and `largest`, even in its logarithm.
  double scale(double smallest, double largest);

 private:
  std::uint64_t state_ = 1;
};

struct Spot {
  Vector at{};
  double energy = 0;
};

/// Whether `a` is the better energy. NaN is the worst.
bool lower(double a, double b);

/// Walks downhill with steps along the axes that double after a success and halve otherwise.
Spot descend(const Function& energy, int dimensions, const Vector& from, double step, int rounds);

/// Whether a descent that ended at `spot` was still falling: into a pole, or off to infinity.
bool bottomless(const Function& energy, const Spot& spot, double temperature);

/// The excursion at which the energy's rise equals the thermal or the zero-point energy, along the
/// stiffest axis. The frequency is zero if there is none.
Motion motion_at(const Function& energy, int dimensions, const Vector& at, double inertia,
                 double beta);

}  // namespace beadwork::landscape
