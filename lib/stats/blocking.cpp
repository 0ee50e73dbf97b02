#include "stats/blocking.hpp"

#include <algorithm>
#include <cmath>

namespace beadwork::stats {
namespace {

/// A block this many times twice the correlation time makes the error about 1% too small.
constexpr double block_in_correlations = 16;

std::vector<double> gradient_of(const Statistic& statistic, Sums total) {
  std::vector<double> gradient(total.size());
  for (std::size_t n = 0; n < total.size(); ++n) {
    const double value = total[n],
                 step = 1e-5 * std::max(std::abs(value), 1e-3 * std::abs(total[0]));
    total[n] = value + step;
    const double above = statistic(total);
    total[n] = value - step;
    gradient[n] = (above - statistic(total)) / (2 * step);
    total[n] = value;
  }
  // Scaling all sums changes nothing; imposing that exactly keeps a large mean out of the pulls.
  double others = 0;
  for (std::size_t n = 1; n < total.size(); ++n) others += gradient[n] * total[n];
  gradient[0] = -others / total[0];
  return gradient;
}

/// Student's t of the difference between two samples' means, as a Gaussian deviate.
double contrast(const std::vector<double>& a, const std::vector<double>& b, double floor) {
  double squares = 0;
  const auto mean_of = [&](const std::vector<double>& values) {
    double mean = 0;
    for (const double value : values) mean += value / static_cast<double>(values.size());
    for (const double value : values) squares += (value - mean) * (value - mean);
    return mean;
  };
  const double difference = mean_of(a) - (b.empty() ? 0 : mean_of(b));
  const int freedom = static_cast<int>(a.size() - 1 + (b.empty() ? 0 : b.size() - 1));
  const double shares =
      1 / static_cast<double>(a.size()) + (b.empty() ? 0 : 1 / static_cast<double>(b.size()));
  if (freedom < 3 || difference == 0) return 0;
  return as_gaussian(difference / std::sqrt(squares / freedom * shares + floor * floor), freedom);
}

}  // namespace

std::vector<Sums> cells_of(const Table& table, int blocks) {
  std::vector<Sums> cells(static_cast<std::size_t>(blocks) * table.groups, Sums(table.tallies));
  for (int block = 0; block < blocks; ++block) {
    for (int bin = block * table.bins / blocks; bin < (block + 1) * table.bins / blocks; ++bin) {
      for (int group = 0; group < table.groups; ++group) {
        const auto sums = table.at(bin, group);
        Sums& cell = cells[block * table.groups + group];
        for (std::size_t n = 0; n < cell.size(); ++n) cell[n] += sums[n];
      }
    }
  }
  return cells;
}

Fluctuations::Fluctuations(const Table& table, const Statistic& statistic, double floor)
    : bins_(table.bins), groups_(table.groups), floor_(floor) {
  const std::vector<double> gradient = gradient_of(statistic, table.total());
  for (int group = 0; group < groups_; ++group) {
    running_.push_back(0);
    for (int bin = 0; bin < bins_; ++bin) {
      const auto sums = table.at(bin, group);
      double pull = 0;
      for (std::size_t n = 0; n < gradient.size(); ++n) pull += gradient[n] * sums[n];
      running_.push_back(running_.back() + (std::isfinite(pull) ? pull : 0));
    }
  }
}

double Fluctuations::pull(int group, int first, int end) const {
  const std::size_t row = static_cast<std::size_t>(group) * (bins_ + 1);
  return running_[row + end] - running_[row + first];
}

double Fluctuations::variance(int blocks) const {
  double squares = 0;
  for (int group = 0; group < groups_; ++group) {
    for (int block = 0; block < blocks; ++block) {
      squares += std::pow(pull(group, block * bins_ / blocks, (block + 1) * bins_ / blocks), 2);
    }
  }
  const double cells = 1.0 * blocks * groups_;
  return (cells > 1 ? squares * cells / (cells - 1) : 0) + floor_ * floor_;
}

int Fluctuations::independent_blocks() const {
  const double finest = variance(bins_);
  if (finest <= 2 * floor_ * floor_) return bins_;
  for (int blocks = bins_; blocks > 1; blocks /= 2) {
    // Bins far longer than the correlation time show no growth, and need no more margin.
    // The variance of few blocks is noisy, and a growth within that noise is none.
    const int longer = std::max(blocks / 4, (8 + groups_ - 1) / groups_);
    const double growth = variance(longer) / finest / (1 + std::sqrt(2.0 / (longer * groups_)));
    const double inefficiency = growth < 2 ? std::max(0.125, 2 * (1 - 1 / growth)) : growth;
    if (bins_ >= blocks * block_in_correlations * inefficiency) return blocks;
  }
  return 1;
}

double Fluctuations::correlation_bins() const {
  const int blocks = std::clamp((32 + groups_ - 1) / groups_, 1, std::max(1, bins_ / 4));
  const double finest = variance(bins_);
  return finest > 0 ? variance(std::max(blocks, independent_blocks())) / finest : 0;
}

double Fluctuations::drift(int split) const {
  if (split < 1 || split >= bins_) return 0;
  const auto rate = [&](int group, int first, int end) {
    return pull(group, first, end) * bins_ / (end - first);
  };
  std::vector<double> early, late;
  if (groups_ >= 8) {
    for (int group = 0; group < groups_; ++group)
      early.push_back(rate(group, 0, split) - rate(group, split, bins_));
    return contrast(early, {}, floor_ / groups_);
  }
  const int length = std::max(1, bins_ / 32);
  for (int first = 0; first + length <= bins_; first += length) {
    for (int group = 0; group < groups_; ++group)
      (first < split ? early : late).push_back(rate(group, first, first + length));
  }
  return late.empty() ? 0 : contrast(early, late, floor_ / groups_);
}

double Fluctuations::memory_of_starts(int starts) const {
  double worst = 0;
  for (int start = 0; start < starts && starts > 1 && groups_ >= 2 * starts; ++start) {
    std::vector<double> own, others;
    for (int group = 0; group < groups_; ++group)
      (group % starts == start ? own : others).push_back(pull(group, 0, bins_));
    worst = std::max(worst, contrast(own, others, floor_ / groups_));
  }
  return worst;
}

double Fluctuations::disagreement() const {
  constexpr int blocks = 8;
  if (groups_ < 2 || bins_ < blocks) return 0;
  // The ratio of the variance between groups to that within them follows Fisher's distribution.
  const double between = variance(1), cells = 1.0 * groups_ * blocks;
  const double scatter = variance(blocks) * (cells - 1) / cells - between * (groups_ - 1) / cells;
  const double ratio = between / (std::max(scatter, 0.0) * blocks / (blocks - 1) + floor_ * floor_);
  if (!(ratio > 3.2)) return 0;
  const double a = 2 / (9.0 * (groups_ - 1)), b = 2 / (9.0 * groups_ * (blocks - 1)),
               root = std::cbrt(std::min(ratio, 1e30));
  return ((1 - b) * root - (1 - a)) / std::sqrt(b * root * root + a);
}

}  // namespace beadwork::stats
