#include <algorithm>
#include <set>

#include "report/figures.hpp"
#include "report/format.hpp"
#include "report/outcome.hpp"

namespace beadwork::report {
namespace {

/// The varied key that goes along the x axis.
struct Abscissa {
  std::size_t index = 0;
  std::set<double> values;
};

/// The key with the most values.
Abscissa choose_abscissa(const result::Study& study, std::size_t keys) {
  Abscissa best;
  for (std::size_t index = 0; index < keys; ++index) {
    Abscissa candidate{.index = index};
    for (const result::Point& point : study.points) {
      candidate.values.insert(point.values.at(index).second);
    }
    if (candidate.values.size() > best.values.size()) best = candidate;
  }
  return best;
}

/// Whether the values span a wide range in steps that grow.
bool is_geometric(const std::set<double>& values) {
  if (values.size() < 3) return false;
  const double low = *values.begin();
  const double high = *values.rbegin();
  const double first_step = *std::next(values.begin()) - low;
  const double last_step = high - *std::next(values.rbegin());
  return low > 0 && high >= 8 * low && last_step > 3 * first_step;
}

/// The values of the other keys: points that share them lie on one line.
std::string line_name(const result::Point& point, std::size_t abscissa) {
  auto others = point.values;
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(abscissa));
  return values_text(others);
}

Figure observable_figure(const result::Study& study, const Quantity& quantity,
                         const Abscissa& abscissa) {
  Figure figure{.title = quantity.name,
                .caption = "Bars show one standard error.",
                .x_label = varied_keys(study).at(abscissa.index),
                .y_label = with_unit(quantity.name, quantity.unit),
                .log_x = is_geometric(abscissa.values)};
  std::vector<const result::Point*> points;
  for (const result::Point& point : study.points) points.push_back(&point);
  const auto x = [&](const result::Point* point) { return point->values[abscissa.index].second; };
  std::stable_sort(points.begin(), points.end(), [&](auto* a, auto* b) { return x(a) < x(b); });
  for (const result::Point* point : points) {
    const result::Observable* observable = find_observable(*point, quantity.name);
    if (observable == nullptr) continue;
    const bool done = point->status == result::Status::done;
    const std::string name = done ? line_name(*point, abscissa.index) : status_name(point->status);
    auto series = std::find_if(figure.series.begin(), figure.series.end(),
                               [&](const Series& known) { return known.name == name; });
    if (series == figure.series.end()) {
      series = figure.series.insert(series, {.name = name, .style = done ? "joined" : "points"});
    }
    series->x.push_back(x(point));
    series->y.push_back(observable->estimate.mean);
    series->error.push_back(observable->estimate.error);
  }
  for (const result::Observable& limit : study.extrapolated) {
    if (limit.name != quantity.name) continue;
    figure.level = limit.estimate;
    figure.caption += " The band is the value at zero time step.";
  }
  return figure;
}

/// The one-dimensional curves of all points, one figure for each name.
void add_overlays(const result::Study& study, std::vector<Figure>& figures) {
  std::vector<Figure> overlays;
  for (const result::Point& point : study.points) {
    for (const result::Curve& curve : point.curves) {
      if (curve.axes.size() != 1) continue;
      Figure figure = curve_figure(curve);
      figure.series.front().name = values_text(point.values);
      const auto same = std::find_if(overlays.begin(), overlays.end(), [&](const Figure& known) {
        return known.title == curve.name;
      });
      if (same == overlays.end()) {
        figure.caption = "At each point of the scan.";
        overlays.push_back(figure);
      } else {
        same->series.push_back(figure.series.front());
      }
    }
  }
  figures.insert(figures.end(), overlays.begin(), overlays.end());
}

}  // namespace

std::vector<Figure> scan_figures(const result::Study& study) {
  constexpr std::size_t most_overlaid_points = 8;
  const std::size_t keys = varied_keys(study).size();
  std::vector<Figure> figures;
  if (keys == 0) return figures;
  const Abscissa abscissa = choose_abscissa(study, keys);
  for (const Quantity& quantity : quantities(study)) {
    figures.push_back(observable_figure(study, quantity, abscissa));
  }
  if (study.points.size() <= most_overlaid_points) add_overlays(study, figures);
  return figures;
}

}  // namespace beadwork::report
