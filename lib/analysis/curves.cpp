#include "analysis/curves.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/definitions.hpp"
#include "landscape/potential.hpp"
#include "stats/gap.hpp"

namespace beadwork::analysis {
namespace {

using engine::Model;
using result::Curve;
using Cells = std::vector<stats::Sums>;

/// For each cell that has samples: its weight, then `size` sums. `place` says to which of them
/// each of the `count` numbers from `first` on is added.
Cells gather(const Model& model, const Level& level, int first, int count, int size,
             const std::function<int(const Sample&, int)>& place) {
  Cells cells;
  for (const Sample& sample : level) {
    const auto& curves = sample.sums->curves;
    for (std::size_t start = 0; start < curves.size(); start += curve_numbers(model)) {
      stats::Sums cell(size + 1);
      cell[0] = stats::to_double(curves[start]);
      for (int n = 0; n < count; ++n)
        cell[1 + place(sample, n)] += stats::to_double(curves[start + first + n]);
      if (std::ranges::any_of(cell, [](double sum) { return sum != 0; }))
        cells.push_back(std::move(cell));
    }
  }
  return cells;
}

int unmoved(const Sample& /*sample*/, int place) { return place; }

void append(Curve& curve, const Estimate& value) {
  curve.value.push_back(value.mean);
  curve.error.push_back(value.error);
}

void append_mean(Curve& curve, const stats::Jackknife& jackknife, int place, double factor) {
  append(curve, jackknife.estimate([=](auto sums) { return factor * sums[1 + place] / sums[0]; }));
}

/// An axis that covers those of all samples, with the widest of their bins.
struct CommonAxis {
  double low = 0, width = 0;
  int bins = 1;

  CommonAxis() = default;
  CommonAxis(const Level& all, int histogram, int axis, int own_bins) : low(INFINITY) {
    double high = -INFINITY;
    for (const Sample& sample : all) {
      const auto& own = sample.steps->histograms[histogram][axis];
      width = std::max(width, own.width);
      low = std::min(low, own.low);
      high = std::max(high, own.low + own_bins * own.width);
    }
    const auto& first = all[0].steps->histograms[histogram][axis];
    if (low != first.low || width != first.width) low = std::floor(low / width) * width;
    bins = static_cast<int>(std::ceil((high - low) / width - 1e-6));
  }

  [[nodiscard]] int bin_of(const engine::HistogramAxis& own, int bin) const {
    return static_cast<int>((own.low + (bin + 0.5) * own.width - low) / width);
  }
  [[nodiscard]] double shell(int bin, int dimensions) const {
    return ball_volume(dimensions, low + (bin + 1) * width) -
           ball_volume(dimensions, low + bin * width);
  }
  [[nodiscard]] result::Axis labelled(const std::string& label, const std::string& unit) const {
    result::Axis axis{label, unit, {}};
    for (int bin = 0; bin < bins; ++bin) axis.points.push_back(low + (bin + 0.5) * width);
    return axis;
  }
};

struct Histogram {
  int number = 0, word = 0;
  std::pair<int, int> axes;
  double samples = 1;  ///< In one survey.
  double total = 1;    ///< What the curve integrates to.
};

Curve histogram_curve(const Model& model, const Level& level, const Level& all,
                      const Histogram& histogram) {
  const config::System& system = model.system();
  const int own_bins = model.config.measure.bins;
  const bool plane = histogram.axes.second != engine::no_axis,
             radial = histogram.axes.first == engine::radial_axis;
  const CommonAxis rows(all, histogram.number, 0, own_bins);
  const CommonAxis columns = plane ? CommonAxis(all, histogram.number, 1, own_bins) : CommonAxis();
  const int count = plane ? own_bins * own_bins : own_bins, size = rows.bins * columns.bins;
  const stats::Jackknife jackknife(
      gather(model, level, count_place(model, histogram.word), count + 1, size + 1,
             [&](const Sample& sample, int n) {
               const auto& own = sample.steps->histograms[histogram.number];
               if (n == count) return size;
               return plane ? rows.bin_of(own[0], n / own_bins) * columns.bins +
                                  columns.bin_of(own[1], n % own_bins)
                            : rows.bin_of(own[0], n);
             }));
  Curve curve;
  const std::string letters = "xyzr";
  curve.axes.push_back(rows.labelled(letters.substr(histogram.axes.first, 1), system.units.length));
  if (plane)
    curve.axes.push_back(
        columns.labelled(letters.substr(histogram.axes.second, 1), system.units.length));
  curve.unit = per_volume(system, "", radial ? system.dimensions : plane ? 2 : 1);
  for (int n = 0; n < size; ++n) {
    const double volume =
        radial ? rows.shell(n, system.dimensions) : rows.width * (plane ? columns.width : 1);
    append_mean(curve, jackknife, n, histogram.total / (histogram.samples * volume));
  }
  curve.outside =
      jackknife.estimate([&](auto sums) { return sums[1 + size] / (sums[0] * histogram.samples); })
          .mean;
  return curve;
}

void add_histograms(const Model& model, const Level& level, const Level& all,
                    std::vector<Curve>& curves) {
  const config::Measure& measure = model.config.measure;
  const double count = model.particles();
  Histogram histogram{0, model.curves.densities, {}, count * engine::density_slices, count};
  for (const auto density : measure.densities) {
    histogram.axes = engine::density_axes(density);
    Curve& curve = curves.emplace_back(histogram_curve(model, level, all, histogram));
    curve.name =
        "density_" + curve.axes[0].label + (curve.axes.size() > 1 ? curve.axes[1].label : "");
    ++histogram.number;
    histogram.word += engine::histogram_words(density, measure.bins);
  }
  if (!measure.pair_correlation) return;
  histogram.axes = {engine::radial_axis, engine::no_axis};
  histogram.samples = count * (count - 1) / 2;
  histogram.total = model.periodic() ? box_volume(model.system()) : 1;
  Curve& curve = curves.emplace_back(histogram_curve(model, level, all, histogram));
  curve.name = "pair_correlation";
  if (model.periodic()) curve.unit = "";
}

Curve structure_factor(const Model& model, const Level& level) {
  Curve curve{"structure_factor", "", {{"k", per_volume(model.system(), "", 1), {}}}, {}, {}};
  std::vector<double>& lengths = curve.axes[0].points;
  std::vector<int> shell_of, members;
  for (const auto& wave : model.waves) {
    const double length = 2 * std::numbers::pi * landscape::distance(wave, {});
    if (lengths.empty() || length > lengths.back() * (1 + 1e-8)) {
      lengths.push_back(length);
      members.push_back(0);
    }
    shell_of.push_back(static_cast<int>(members.size()) - 1);
    ++members.back();
  }
  const int shells = static_cast<int>(members.size());
  const stats::Jackknife jackknife(gather(model, level, model.curves.waves,
                                          static_cast<int>(shell_of.size()), shells,
                                          [&](const Sample&, int n) { return shell_of[n]; }));
  for (int n = 0; n < shells; ++n)
    append_mean(curve, jackknife, n, 1.0 / (members[n] * model.particles()));
  return curve;
}

Curve cycle_lengths(const Model& model, const Level& level) {
  const int count = model.particles();
  Curve curve{"cycle_lengths", "", {{"particles in the cycle", "", {}}}, {}, {}};
  const stats::Jackknife jackknife(
      gather(model, level, count_place(model, model.curves.cycles), count, count, unmoved));
  for (int n = 0; n < count; ++n) {
    curve.axes[0].points.push_back(n + 1);
    append_mean(curve, jackknife, n, 1.0 / count);
  }
  return curve;
}

stats::Correlator correlator_of(const Model& model, const Level& level, std::size_t number) {
  const int slices = level[0].slices, lags = model.lags(slices);
  const double scale = model.scales[model.scales.size() - model.correlator_means.size() + number];
  const int first = model.curves.correlators + static_cast<int>(number) * (engine::most_lags + 1);
  return {stats::Jackknife(gather(model, level, first, lags + 1, lags + 1, unmoved)),
          [=](std::span<const double> sums, int lag) {
            return (sums[1 + lag] / sums[0] - std::pow(sums[1 + lags] / sums[0], 2)) /
                   (scale * scale);
          },
          lags, model.system().beta * model.lag_step(slices) / slices, model.system().beta};
}

void add_correlator(const Model& model, const Level& level, std::size_t number, int coarsest_slices,
                    std::vector<Curve>& curves) {
  const stats::Correlator correlator = correlator_of(model, level, number);
  const int stride = (correlator.lags - 1) / std::max(1, model.lags(coarsest_slices) - 1);
  const std::string& name = model.config.measure.correlators[number].name;
  const std::string& energy = model.system().units.energy;
  const result::Axis times{"imaginary time", energy.empty() ? "" : "1/" + energy, {}};
  Curve values{"correlator_" + name, "", {times}, {}, {}},
      gaps{"effective_gap_" + name, energy, {times}, {}, {}};
  for (int lag = 0; lag < correlator.lags; lag += std::max(stride, 1)) {
    values.axes[0].points.push_back(lag * correlator.step);
    append(values, correlator.at(lag));
    if (lag + stride >= correlator.lags || stride == 0) continue;
    gaps.axes[0].points.push_back((lag + stride / 2.0) * correlator.step);
    append(gaps, correlator.gap_between(lag, lag + stride));
  }
  curves.insert(curves.end(), {values, gaps});
}

}  // namespace

std::vector<Curve> curves_of(const Model& model, const Level& level, const Level& all,
                             int coarsest_slices) {
  std::vector<Curve> curves;
  add_histograms(model, level, all, curves);
  if (!model.waves.empty()) curves.push_back(structure_factor(model, level));
  if (model.exchange) curves.push_back(cycle_lengths(model, level));
  for (std::size_t n = 0; n < model.correlator_means.size(); ++n)
    add_correlator(model, level, n, coarsest_slices, curves);
  return curves;
}

std::vector<Estimate> gaps_of(const Model& model, const Level& level) {
  std::vector<Estimate> gaps;
  for (std::size_t n = 0; n < model.correlator_means.size(); ++n) {
    gaps.push_back(correlator_of(model, level, n).fitted_gap());
  }
  return gaps;
}

}  // namespace beadwork::analysis
