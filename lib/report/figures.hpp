// What to draw, as plain data; page/figures.js draws it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::report {

struct Series {
  std::string name;
  std::string style;  ///< `line`, `points`, `joined` (both), `bars`, `path` or `map`.
  std::vector<double> x, y;
  std::vector<double> error;  ///< Of y; may be empty.
  std::vector<double> value;  ///< Of a map: at each x and y, with y varying fastest.
};

struct Figure {
  std::string title, caption, x_label, y_label;
  std::vector<Series> series;
  bool log_x = false, from_zero = false, square = false;
  std::optional<result::Estimate> level;  ///< A horizontal line with its error band.
  bool marks_warmup = false;              ///< Shades x <= 0.
  std::vector<double> box;                ///< Outlines a rectangle of these sides, centred on 0.
};

std::vector<Figure> point_figures(const result::Point& point);
/// Those across the points of a scan.
std::vector<Figure> scan_figures(const result::Study& study);
Figure timings_figure(const result::SettingSweep& sweep);

Figure curve_figure(const result::Curve& curve);
/// The first walker, in at most `most_beads` beads; nothing without snapshots.
std::optional<Figure> paths_figure(const result::Snapshots& snapshots, std::size_t most_beads);

}  // namespace beadwork::report
