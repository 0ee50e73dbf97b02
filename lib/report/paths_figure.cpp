#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/figures.hpp"

namespace beadwork::report {
namespace {

/// One coordinate along one path. In a box it starts in the cell around the origin, and each link
/// takes the nearest image, so that the line does not jump at a face.
std::vector<double> coordinate(const result::Snapshots& snapshots, std::size_t particle,
                               std::size_t axis, std::size_t stride) {
  const double length = axis < snapshots.box.size() ? snapshots.box[axis] : 0;
  std::vector<double> kept;
  double previous = 0;
  for (std::size_t slice = 0; slice < static_cast<std::size_t>(snapshots.slices); ++slice) {
    const std::size_t bead = slice * snapshots.labels.size() + particle;
    double position = snapshots.positions[bead * snapshots.dimensions + axis];
    if (length > 0) position -= length * std::round((position - previous) / length);
    previous = position;
    if (slice % stride == 0) kept.push_back(position);
  }
  return kept;
}

/// A path that exchanges or winds ends far from its start, and is left open.
void close_if_ring(Series& path) {
  const auto distance = [&](std::size_t a, std::size_t b) {
    return std::hypot(path.x[a] - path.x[b], path.y[a] - path.y[b]);
  };
  double longest_link = 0;
  for (std::size_t bead = 1; bead < path.x.size(); ++bead) {
    longest_link = std::max(longest_link, distance(bead - 1, bead));
  }
  if (distance(0, path.x.size() - 1) > 1.5 * longest_link) return;
  path.x.push_back(path.x.front());
  path.y.push_back(path.y.front());
}

}  // namespace

std::optional<Figure> paths_figure(const result::Snapshots& snapshots, std::size_t most_beads) {
  const std::size_t beads = snapshots.labels.size() * snapshots.slices;
  if (beads == 0 || snapshots.dimensions < 1 ||
      snapshots.positions.size() < beads * snapshots.dimensions) {
    return std::nullopt;
  }
  const std::size_t stride = (beads + most_beads - 1) / most_beads;
  const bool flat = snapshots.dimensions == 1;
  Figure figure{.title = "Paths",
                .caption = "One walker, with a colour for each particle.",
                .x_label = "x",
                .y_label = flat ? "imaginary time / β" : "y",
                .square = !flat};
  if (snapshots.dimensions == 3) figure.caption += " Seen along z.";
  if (stride > 1) figure.caption += fmt::format(" One slice in {} is drawn.", stride);
  if (!flat) figure.box = snapshots.box;
  for (std::size_t particle = 0; particle < snapshots.labels.size(); ++particle) {
    Series path{.name = fmt::format("particle {}", particle + 1),
                .style = "path",
                .x = coordinate(snapshots, particle, 0, stride)};
    if (flat) {
      for (std::size_t bead = 0; bead < path.x.size(); ++bead) {
        path.y.push_back(static_cast<double>(bead * stride) / snapshots.slices);
      }
    } else {
      path.y = coordinate(snapshots, particle, 1, stride);
      close_if_ring(path);
    }
    figure.series.push_back(std::move(path));
  }
  return figure;
}

}  // namespace beadwork::report
