// Sums of measurements, kept exactly, by time and by group of walkers.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace beadwork::stats {

/// A number with 64 bits on each side of the point. Sums of these do not depend on their order.
__extension__ using Fixed = __int128;

inline constexpr int limbs = 4;

/// From 32-bit digits, the highest first, each of which may hold carries and a sign.
Fixed from_limbs(std::span<const std::int64_t> digits);
double to_double(Fixed number);

/// Two words for each number, the high one first.
std::vector<std::int64_t> to_words(std::span<const Fixed> numbers);
std::vector<Fixed> from_words(std::span<const std::int64_t> words);

/// Bins in floating point, for analysis.
struct Table {
  int bins = 0, groups = 0, tallies = 0;
  std::int64_t bin_sweeps = 1;  ///< The last bin may be shorter.
  std::vector<double> values;

  [[nodiscard]] std::span<const double> at(int bin, int group) const;
  [[nodiscard]] std::vector<double> total() const;
  /// The bins from `first` on, up to but not including `end`.
  [[nodiscard]] Table part(int first, int end) const;
};

/// At most 2^bits bins, which merge in pairs as the series grows.
class Series {
 public:
  Series() = default;
  Series(int groups, int tallies, int bits) : groups_(groups), tallies_(tallies), bits_(bits) {}

  /// Adds the next `sweeps` sweeps, given as [bin][group][tally][limb] in bins of 1 << `shift`
  /// sweeps that are no longer than this series' own. A series of one group takes any number.
  void add(std::int64_t sweeps, int shift, int groups, std::span<const std::int64_t> digits);

  [[nodiscard]] std::int64_t sweeps() const { return sweeps_; }
  [[nodiscard]] Table table() const;
  /// The sum of one tally over all bins and groups.
  [[nodiscard]] double total(int tally) const;

  [[nodiscard]] std::vector<std::int64_t> pack() const;
  /// Throws std::invalid_argument if the words are not those of `pack`.
  static Series unpack(std::span<const std::int64_t> words);

 private:
  [[nodiscard]] int shift() const;
  [[nodiscard]] std::size_t bins() const;
  [[nodiscard]] std::size_t bin_size() const {
    return static_cast<std::size_t>(groups_) * tallies_;
  }

  int groups_ = 0, tallies_ = 0, bits_ = 0;
  std::int64_t sweeps_ = 0;
  std::vector<Fixed> sums_;
};

}  // namespace beadwork::stats
