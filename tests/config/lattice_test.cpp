#include "config/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "config/support.hpp"

namespace beadwork::config {
namespace {

using std::numbers::sqrt2;
using std::numbers::sqrt3;

struct Shell {
  double distance = HUGE_VAL;
  double neighbours = 0;  ///< For each site, on average.
};

/// The nearest neighbours, in a box unless its side is zero.
Shell nearest(const std::vector<Vector>& sites, const Vector& box = {}) {
  std::vector<double> distances;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Vector gap{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        gap[axis] = sites[i][axis] - sites[j][axis];
        if (box[axis] > 0) gap[axis] = std::remainder(gap[axis], box[axis]);
      }
      distances.push_back(std::hypot(gap[0], gap[1], gap[2]));
    }
  }
  const double least = *std::min_element(distances.begin(), distances.end());
  const auto pairs = std::count_if(distances.begin(), distances.end(),
                                   [&](double d) { return d < 1.0001 * least; });
  return {least, 2.0 * static_cast<double>(pairs) / static_cast<double>(sites.size())};
}

TEST_CASE("a full lattice has its distance and coordination number") {
  struct Case {
    Lattice lattice;
    int dimensions, count;
    Vector box;
    double distance, neighbours;
  };
  for (const Case& one :
       std::vector<Case>{{Lattice::sc, 1, 5, {5, 0, 0}, 1, 2},
                         {Lattice::sc, 3, 60, {3, 4, 5}, 1, 6},
                         {Lattice::bcc, 3, 54, {3, 3, 3}, sqrt3 / 2, 8},
                         {Lattice::fcc, 3, 256, {4, 4, 4}, 1 / sqrt2, 12},
                         {Lattice::hcp, 2, 30, {5, 3 * sqrt3, 0}, 1, 6},
                         {Lattice::hcp, 3, 180, {5, 3 * sqrt3, 6 * sqrt2 / sqrt3}, 1, 12}}) {
    const Shell shell = nearest(fill_box(one.lattice, one.dimensions, one.count, one.box), one.box);
    CHECK(shell.distance == doctest::Approx(one.distance));
    CHECK(shell.neighbours == one.neighbours);
  }
}

TEST_CASE("any count starts inside the box, no closer than on a simple cubic lattice") {
  for (const int count : {2, 3, 7, 16, 33, 64, 100, 255}) {
    const Config config =
        with("dimensions = 3\nbox = 1\npair = exp(-r)\nparticles = " + std::to_string(count));
    const std::vector<Vector>& start = config.system.start;
    REQUIRE(std::ssize(start) == count);
    CHECK(nearest(start, {1, 1, 1}).distance >= 0.9999 / std::ceil(std::cbrt(count)));
    CHECK(std::all_of(start.begin(), start.end(), [](const Vector& site) {
      return std::max({std::abs(site[0]), std::abs(site[1]), std::abs(site[2])}) < 0.5;
    }));
  }
  CHECK(with("particles = 4\nbox = 1").system.start.empty());
}

TEST_CASE("thirteen sites of fcc with no box are one site and its shell") {
  const Config config = with("dimensions = 3\nparticles = 13\nstart = FCC\nspacing = 3");
  const Shell shell = nearest(config.system.start);
  CHECK(shell.distance == doctest::Approx(3));
  CHECK(shell.neighbours == doctest::Approx(2.0 * (12 + 24) / 13));
}

TEST_CASE("species are mixed over a lattice") {
  const Config config = with("box = 4\nstart = sc\n[species.A]\ncount = 2\n[species.B]\ncount = 2");
  CHECK(config.system.start ==
        std::vector<Vector>{{-1.5, 0, 0}, {0.5, 0, 0}, {-0.5, 0, 0}, {1.5, 0, 0}});
}

}  // namespace
}  // namespace beadwork::config
