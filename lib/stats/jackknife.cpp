#include "stats/jackknife.hpp"

#include <cmath>
#include <numeric>

namespace beadwork::stats {
namespace {

constexpr std::size_t cells_for_each_control = 8;

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Jackknife::Jackknife(const std::vector<Sums>& cells, const std::vector<Statistic>& controls)
    : total_(cells.empty() ? 0 : cells[0].size()), rest_(cells), controls_(controls) {
  for (const Sums& cell : cells) {
    for (std::size_t n = 0; n < cell.size(); ++n) total_[n] += cell[n];
  }
  for (Sums& rest : rest_) {
    for (std::size_t n = 0; n < rest.size(); ++n) rest[n] = total_[n] - rest[n];
  }
  for (std::size_t n = 0; n < controls.size(); ++n) {
    if ((directions_.size() + 1) * cells_for_each_control > cells.size()) break;
    Direction direction{{}, replicas(controls[n])};
    const double before = dot(direction.replicas, direction.replicas);
    direction.weights = project_out(direction.replicas);
    const double after = dot(direction.replicas, direction.replicas);
    // What is left of a control that repeats the others is only rounding.
    if (!(after > 1e-7 * before)) continue;
    direction.weights[n] = -1;
    for (double& weight : direction.weights) weight /= -std::sqrt(after);
    for (double& replica : direction.replicas) replica /= std::sqrt(after);
    directions_.push_back(std::move(direction));
  }
}

std::vector<double> Jackknife::replicas(const Statistic& statistic) const {
  const double whole = statistic(total_);
  std::vector<double> values;
  for (const Sums& rest : rest_) values.push_back(statistic(rest) - whole);
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
  return values;
}

std::vector<double> Jackknife::project_out(std::vector<double>& replicas) const {
  std::vector<double> weights(controls_.size());
  for (const Direction& direction : directions_) {
    const double overlap = dot(replicas, direction.replicas);
    for (std::size_t n = 0; n < replicas.size(); ++n)
      replicas[n] -= overlap * direction.replicas[n];
    for (std::size_t n = 0; n < weights.size(); ++n) weights[n] += overlap * direction.weights[n];
  }
  return weights;
}

Statistic Jackknife::controlled(const Statistic& statistic) const {
  if (directions_.empty()) return statistic;
  std::vector<double> values = replicas(statistic);
  return [statistic, weights = project_out(values),
          controls = controls_](std::span<const double> sums) {
    double value = statistic(sums);
    for (std::size_t n = 0; n < controls.size(); ++n) {
      if (std::isnormal(weights[n])) value -= weights[n] * controls[n](sums);
    }
    return value;
  };
}

Estimate Jackknife::estimate(const Statistic& statistic) const {
  if (rest_.empty()) return {NAN, NAN};
  const double mean = controlled(statistic)(total_);
  if (rest_.size() < 2) return {mean, NAN};
  std::vector<double> values = replicas(statistic);
  project_out(values);
  const auto count = static_cast<double>(rest_.size()),
             fitted = static_cast<double>(directions_.size());
  // Fitted weights use up degrees of freedom, and their own noise adds to the variance.
  const double fitting =
      fitted == 0 ? 1 : (count - 1) / (count - 1 - fitted) * (count - 2) / (count - 2 - fitted);
  return {mean, std::sqrt((count - 1) / count * dot(values, values) * fitting)};
}

double Jackknife::student_factor() const {
  const double freedom = static_cast<double>(rest_.size() - directions_.size()) - 1;
  return freedom > 2 ? std::sqrt(freedom / (freedom - 2)) : 2;
}

double as_gaussian(double t, int degrees_of_freedom) {
  const double freedom = degrees_of_freedom;
  return (8 * freedom + 1) / (8 * freedom + 3) * std::sqrt(freedom * std::log1p(t * t / freedom));
}

}  // namespace beadwork::stats
