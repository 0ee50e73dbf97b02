#include <doctest/doctest.h>

#include <cmath>
#include <random>
#include <stdexcept>

#include "stats/blocking.hpp"
#include "stats/extrapolate.hpp"
#include "stats/gap.hpp"

namespace beadwork::stats {
namespace {

const Statistic mean = [](std::span<const double> sums) { return sums[1] / sums[0]; };

/// Series of unit variance whose twice integrated correlation time is (1 + memory) / (1 - memory).
Table correlated(int bins, int groups, double memory) {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  std::vector<double> now(groups);
  for (double& value : now) value = normal(engine);
  Table table{bins, groups, 2, 1, {}};
  for (int bin = 0; bin < bins; ++bin) {
    for (double& value : now) {
      value = memory * value + std::sqrt(1 - memory * memory) * normal(engine);
      table.values.insert(table.values.end(), {1, 100 + value});
    }
  }
  return table;
}

TEST_CASE("bins hold the same sums however the sweeps arrive") {
  const auto filled = [](int piece) {
    Series series(1, 1, 3);
    for (int first = 0; first < 60; first += piece) {
      std::vector<std::int64_t> digits;
      for (int sweep = first; sweep < first + piece; ++sweep)
        digits.insert(digits.end(), {0, sweep, -1, std::int64_t{1} << 33});
      series.add(piece, 0, 1, digits);
    }
    return series;
  };
  CHECK(filled(1).pack() == filled(20).pack());
  CHECK(filled(5).table().bins == 8);
  CHECK(filled(5).total(0) == 1770 + 60 * 0x1p-32);
  CHECK(Series::unpack(filled(3).pack()).pack() == filled(3).pack());
  CHECK_THROWS_AS(Series::unpack(std::vector<std::int64_t>{1, 1, 3, 60}), std::invalid_argument);
}

TEST_CASE("blocking finds a known correlation time") {
  const Table table = correlated(4096, 64, 0.8);
  const Fluctuations series(table, mean, 0);
  // With n blocks the variance scatters by sqrt(2 / n), and blocks of 16 times lose 3% of it.
  const double cells = 64.0 * series.independent_blocks();
  CHECK(series.independent_blocks() <= 4096 / (9 * 12));
  CHECK(std::abs(series.correlation_bins() / 9 - 1) < 4.5 * std::sqrt(2 / cells) + 0.03);
  const Estimate value = Jackknife(cells_of(table, series.independent_blocks())).estimate(mean);
  CHECK(std::abs(value.error / std::sqrt(9.0 / (4096 * 64)) - 1) <
        4.5 * std::sqrt(0.5 / cells) + 0.015);
  CHECK(series.drift(512) < 4.5);
  CHECK(series.disagreement() == 0);
}

TEST_CASE("drift, frozen groups and the memory of starts each show") {
  Table drifting = correlated(64, 64, 0), split = drifting;
  for (std::size_t n = 1; n < drifting.values.size(); n += 2) {
    drifting.values[n] += n < 1024 ? 0.5 : 0;
    split.values[n] += n / 2 % 2 == 0 ? 0.3 : 0;
  }
  CHECK(Fluctuations(drifting, mean, 0).drift(8) > 6);
  CHECK(Fluctuations(split, mean, 0).memory_of_starts(2) > 6);
  CHECK(Fluctuations(correlated(64, 64, 0.999), mean, 0).disagreement() > 6);
}

TEST_CASE("a control removes the noise that it shares, and a repeated one does no harm") {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  std::vector<Sums> cells;
  for (int n = 0; n < 400; ++n) {
    const double shared = normal(engine);
    cells.push_back({1, 5 + 3 * shared + 0.1 * normal(engine), shared});
  }
  const Statistic control = [](std::span<const double> sums) { return sums[2] / sums[0]; };
  const Estimate value = Jackknife(cells, {control, control}).estimate(mean);
  CHECK(std::abs(value.error / 0.005 - 1) < 4.5 * std::sqrt(0.5 / 400));
  CHECK(std::abs(value.mean - 5) < 4.5 * value.error);
}

TEST_CASE("extrapolation follows the order that the data show") {
  for (const double order : {0.5, 1.5, 2.0, 4.0}) {
    std::vector<Estimate> levels;
    std::vector<std::pair<double, Estimate>> points;
    for (const double step : {1.0, 0.5, 0.25, 0.125}) {
      levels.push_back({1 - std::pow(step, order) * (1 + 0.2 * step), 1e-7});
      points.emplace_back(step, levels.back());
    }
    INFO(order);
    for (const Limit& limit :
         {extrapolate(levels, {16, 4, order == 4}), fit_to_zero_step(points, 4)}) {
      CHECK(std::abs(limit.mean - 1) < limit.systematic);
      CHECK(limit.systematic < 1 - levels.back().mean);
    }
  }
  CHECK_FALSE(extrapolate({{-1, 1e-3}, {-2, 1e-3}, {-4, 1e-3}}, {}).converges);
}

TEST_CASE("the fitted gap is that of the lowest state") {
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  std::vector<Sums> cells(32, Sums{1});
  for (Sums& cell : cells) {
    for (int lag = 0; lag <= 40; ++lag) {
      const double time = 0.125 * lag;
      cell.push_back(std::exp(-0.7 * time) + std::exp(-0.7 * (10 - time)) +
                     0.5 * std::exp(-3 * time) + 1e-3 * normal(engine));
    }
  }
  const Correlator correlator{
      Jackknife(cells), [](auto sums, int lag) { return sums[1 + lag] / sums[0]; }, 41, 0.125, 10};
  const Estimate gap = correlator.fitted_gap();
  CHECK(std::abs(gap.mean - 0.7) < 4.5 * gap.error);
  CHECK(gap.error < 0.005);
}

}  // namespace
}  // namespace beadwork::stats
