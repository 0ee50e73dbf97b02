// Compares runs with known answers. Every comparison allows 4.5 standard errors, which a right
// answer exceeds once in 150,000, and every run is asked for an error small enough to show a bug.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "services/cases.hpp"
#include "services/run.hpp"
#include "services/selftest.hpp"
#include "support/systems.hpp"

namespace beadwork::testing {

using Settings = std::vector<std::string>;
using services::allowed_errors;

/// A run that must end well.
inline result::Point finished(const config::Config& config) {
  result::Point point = services::run(config);
  INFO((point.warnings.empty() ? "" : point.warnings[0]));
  CHECK(point.status == result::Status::done);
  return point;
}

inline result::Estimate observable(const result::Point& point, const std::string& name) {
  const auto found = std::ranges::find(point.observables, name, &result::Observable::name);
  REQUIRE_MESSAGE(found != point.observables.end(), name);
  return found->estimate;
}

inline result::Curve curve(const result::Point& point, const std::string& name) {
  const auto found = std::ranges::find(point.curves, name, &result::Curve::name);
  REQUIRE_MESSAGE(found != point.curves.end(), name);
  return *found;
}

/// `known` may have an error of its own.
inline void check_close(result::Estimate found, result::Estimate known, double largest_error) {
  INFO(fmt::format("found {:.9g} ± {:.2g}, known {:.9g} ± {:.2g}", found.mean, found.error,
                   known.mean, known.error));
  CHECK(std::abs(found.mean - known.mean) <= allowed_errors * std::hypot(found.error, known.error));
  CHECK(found.error <= largest_error);
}

/// Checks the points of a curve from `first` up to `end`. Errors come from 32 cells, and at 31
/// degrees of freedom 5.4 of them are as rare as 4.5 are for a Gaussian.
template <class Exact>
void check_curve(const result::Curve& found, Exact exact, double largest_error,
                 std::size_t first = 0, std::size_t end = SIZE_MAX) {
  REQUIRE(first < std::min(end, found.value.size()));
  for (std::size_t n = first; n < std::min(end, found.value.size()); ++n) {
    INFO(fmt::format("{}[{}] = {:.7g} ± {:.2g}, exact {:.7g}", found.name, n, found.value[n],
                     found.error[n], exact(n)));
    CHECK(std::abs(found.value[n] - exact(n)) <= 5.4 * found.error[n]);
    CHECK(found.error[n] <= largest_error);
  }
}

/// Runs a case to an error of `share` of its kinetic energy, and compares all that is known. A
/// spring constant that is 1% off moves the energy by 0.5 to 1% of the kinetic energy.
inline result::Point check_case(const std::string& name, bool continuum, double share,
                                const Settings& more = {}) {
  INFO(name);
  const services::Case& system = services::exact_case(name);
  const auto& exact = (continuum ? system.continuum : system.finite).numbers;
  const double error =
      share * exact.at(exact.contains("kinetic_energy") ? "kinetic_energy" : "energy");
  const Settings settings = Settings{"run.seed=1", fmt::format("run.error={}", error)} + more;
  result::Point point =
      services::run(continuum ? system.with(settings) : system.at_its_slices(settings));
  CHECK(services::compare_with_exact(point, exact) == "");
  CHECK(point.stopped_by == "error");
  CHECK(point.observables[0].estimate.error <= error);
  return point;
}

/// The energy of one coordinate in x^2 / 2 under the primitive action.
inline double oscillator_energy(double beta, int slices) {
  const double half = beta / (2 * slices);
  return 0.5 / (std::hypot(1, half) * std::tanh(slices * std::asinh(half)));
}

/// The same under Suzuki and Chin's action, from the transfer matrix of two slices.
inline double fourth_order_energy(double beta, int slices) {
  const auto log_z = [&](double b) {
    const double square = std::pow(b / slices, 2);
    const double even = 2 + square * 2 / 3, odd = 2 + square * 4 / 3 + square * square * 2 / 9;
    return -std::log(2 * std::sinh(slices * std::acosh(even * odd / 2 - 1) / 4));
  };
  return (log_z(beta - 1e-4) - log_z(beta + 1e-4)) / 2e-4;
}

inline const Settings oscillator = {"system.beta=10", "system.external=0.5*x^2"};
/// The layout of a GPU, with barriers, on whatever device there is.
inline const Settings as_on_a_gpu = {"launch.vector_width=1", "launch.work_group=32"};

}  // namespace beadwork::testing
