#include "config/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"

namespace beadwork::config {
namespace {

using Repeats = std::array<int, 3>;

/// A rectangular cell.
struct Cell {
  Vector sides;               ///< Where nearest neighbours are 1 apart.
  std::vector<Vector> basis;  ///< As fractions of the sides.
};

Cell cell_of(Lattice lattice, int dimensions) {
  using std::numbers::sqrt2;
  using std::numbers::sqrt3;
  if (lattice == Lattice::sc) return {{1, 1, 1}, {{0, 0, 0}}};
  if (dimensions == 2) {
    return {lattice == Lattice::bcc ? Vector{sqrt2, sqrt2, 1} : Vector{1, sqrt3, 1},
            {{0, 0, 0}, {0.5, 0.5, 0}}};
  }
  if (lattice == Lattice::bcc) {
    return {{2 / sqrt3, 2 / sqrt3, 2 / sqrt3}, {{0, 0, 0}, {0.5, 0.5, 0.5}}};
  }
  if (lattice == Lattice::fcc) {
    return {{sqrt2, sqrt2, sqrt2}, {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}}};
  }
  return {{1, sqrt3, 2 * sqrt2 / sqrt3},
          {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 1.0 / 6, 0.5}, {0, 2.0 / 3, 0.5}}};
}

/// Repeated cells, stretched to fill a box.
struct Tiling {
  Cell cell;
  Repeats repeats{1, 1, 1};

  [[nodiscard]] int site_count() const {
    return static_cast<int>(cell.basis.size()) * repeats[0] * repeats[1] * repeats[2];
  }

  [[nodiscard]] double nearest_distance() const {
    double nearest = HUGE_VAL;
    for (const double side : cell.sides) {
      if (side > 0) nearest = std::min(nearest, side);
    }
    for (std::size_t i = 0; i < cell.basis.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        Vector gap{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
          gap[axis] =
              std::remainder(cell.basis[i][axis] - cell.basis[j][axis], 1) * cell.sides[axis];
        }
        nearest = std::min(nearest, std::hypot(gap[0], gap[1], gap[2]));
      }
    }
    return nearest;
  }

  [[nodiscard]] std::vector<Vector> sites() const {
    std::vector<Vector> result;
    for (int index = 0; index < repeats[0] * repeats[1] * repeats[2]; ++index) {
      const Repeats corner{index % repeats[0], index / repeats[0] % repeats[1],
                           index / repeats[0] / repeats[1]};
      for (Vector site : cell.basis) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
          site[axis] = (corner[axis] + site[axis]) * cell.sides[axis];
        }
        result.push_back(site);
      }
    }
    return result;
  }
};

/// Every way to tile the box that has no whole layer to spare along the last axis.
std::vector<Tiling> tilings(Lattice lattice, int dimensions, int count, const Vector& lengths) {
  const Cell cell = cell_of(lattice, dimensions);
  const int cells = (count - 1) / static_cast<int>(cell.basis.size()) + 1;
  std::vector<Tiling> result;
  for (int nx = 1; nx <= (dimensions > 1 ? cells : 1); ++nx) {
    for (int ny = 1; ny <= (dimensions > 2 ? (cells - 1) / nx + 1 : 1); ++ny) {
      Tiling tiling{cell, {nx, ny, 1}};
      tiling.repeats.at(static_cast<std::size_t>(dimensions) - 1) = (cells - 1) / (nx * ny) + 1;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        tiling.cell.sides[axis] = lengths[axis] / tiling.repeats[axis];
      }
      result.push_back(tiling);
    }
  }
  return result;
}

void centre(std::vector<Vector>& sites) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    double total = 0;
    for (const Vector& site : sites) total += site[axis];
    for (Vector& site : sites) site[axis] -= total / static_cast<double>(sites.size());
  }
}

}  // namespace

std::optional<Lattice> lattice_named(const std::string& name) {
  const std::string lower = lower_case(name);
  if (lower == "sc") return Lattice::sc;
  if (lower == "bcc") return Lattice::bcc;
  if (lower == "fcc") return Lattice::fcc;
  if (lower == "hcp") return Lattice::hcp;
  return std::nullopt;
}

bool exists_in(Lattice lattice, int dimensions) {
  return lattice == Lattice::sc || dimensions == 3 || (dimensions == 2 && lattice != Lattice::fcc);
}

std::vector<Vector> fill_box(std::optional<Lattice> lattice, int dimensions, int count,
                             const Vector& lengths) {
  Tiling best;
  double farthest = 0;
  for (const Lattice candidate : {Lattice::sc, Lattice::bcc, Lattice::fcc, Lattice::hcp}) {
    if (lattice.value_or(candidate) != candidate || !exists_in(candidate, dimensions)) continue;
    for (const Tiling& tiling : tilings(candidate, dimensions, count, lengths)) {
      const double distance = tiling.nearest_distance();
      const bool tie = std::abs(distance - farthest) < 1e-9 * distance;
      if (tie ? tiling.site_count() < best.site_count() : distance > farthest) {
        best = tiling;
        farthest = distance;
      }
    }
  }
  std::vector<Vector> sites = best.sites();
  centre(sites);
  std::vector<Vector> chosen(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = sites[i * sites.size() / chosen.size()];
  return chosen;
}

std::vector<Vector> fill_cluster(Lattice lattice, int dimensions, int count, double spacing) {
  // A block of cells wide enough to hold the cluster around its middle site.
  const int reach = static_cast<int>(std::pow(count, 1.0 / dimensions)) + 1;
  Tiling block{cell_of(lattice, dimensions)};
  Vector middle{};
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(dimensions); ++axis) {
    block.repeats[axis] = 2 * reach + 1;
    // A little off the site, so that a part-filled shell gathers on one side.
    middle[axis] = reach * block.cell.sides[axis] + 0.01 / std::sqrt(static_cast<double>(axis + 1));
  }
  std::vector<Vector> sites = block.sites();
  const auto distance = [&](const Vector& site) {
    return std::hypot(site[0] - middle[0], site[1] - middle[1], site[2] - middle[2]);
  };
  std::stable_sort(sites.begin(), sites.end(),
                   [&](const Vector& a, const Vector& b) { return distance(a) < distance(b); });
  sites.resize(static_cast<std::size_t>(count));
  centre(sites);
  for (Vector& site : sites) {
    for (double& coordinate : site) coordinate *= spacing;
  }
  return sites;
}

}  // namespace beadwork::config
