#include "stats/series.hpp"

#include <bit>
#include <stdexcept>

namespace beadwork::stats {
namespace {

__extension__ using Unsigned = unsigned __int128;

constexpr std::size_t header_words = 4;

/// Wraps where a signed sum would be undefined; only a run that has already failed gets that far.
void add_to(Fixed& sum, Fixed term) {
  sum = static_cast<Fixed>(static_cast<Unsigned>(sum) + static_cast<Unsigned>(term));
}

void append_words(std::span<const Fixed> numbers, std::vector<std::int64_t>& words) {
  words.reserve(words.size() + 2 * numbers.size());
  for (const Fixed number : numbers) {
    words.push_back(static_cast<std::int64_t>(number >> 64));
    words.push_back(static_cast<std::int64_t>(number));
  }
}

}  // namespace

Fixed from_limbs(std::span<const std::int64_t> digits) {
  static_assert(limbs == 4);
  const std::uint64_t high =
      (static_cast<std::uint64_t>(digits[0]) << 32) + static_cast<std::uint64_t>(digits[1]);
  const Fixed low = Fixed{digits[2]} * (std::int64_t{1} << 32) + digits[3];
  return static_cast<Fixed>((Unsigned{high} << 64) + static_cast<Unsigned>(low));
}

double to_double(Fixed number) { return static_cast<double>(number) * 0x1p-64; }

std::vector<std::int64_t> to_words(std::span<const Fixed> numbers) {
  std::vector<std::int64_t> words;
  append_words(numbers, words);
  return words;
}

std::vector<Fixed> from_words(std::span<const std::int64_t> words) {
  std::vector<Fixed> numbers(words.size() / 2);
  for (std::size_t n = 0; n < numbers.size(); ++n) {
    numbers[n] = static_cast<Fixed>(static_cast<Unsigned>(words[2 * n]) << 64 |
                                    static_cast<std::uint64_t>(words[2 * n + 1]));
  }
  return numbers;
}

std::span<const double> Table::at(int bin, int group) const {
  return std::span(values).subspan((static_cast<std::size_t>(bin) * groups + group) * tallies,
                                   tallies);
}

std::vector<double> Table::total() const {
  std::vector<double> sums(tallies);
  for (std::size_t first = 0; first < values.size(); first += sums.size()) {
    for (std::size_t tally = 0; tally < sums.size(); ++tally) sums[tally] += values[first + tally];
  }
  return sums;
}

Table Table::part(int first, int end) const {
  const std::ptrdiff_t size = std::ptrdiff_t{groups} * tallies;
  return {end - first,
          groups,
          tallies,
          bin_sweeps,
          {values.begin() + first * size, values.begin() + end * size}};
}

int Series::shift() const {
  return sweeps_ == 0
             ? 0
             : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(sweeps_ - 1) >> bits_));
}

std::size_t Series::bins() const { return sweeps_ == 0 ? 0 : ((sweeps_ - 1) >> shift()) + 1; }

void Series::add(std::int64_t sweeps, int shift, int groups, std::span<const std::int64_t> digits) {
  const int old_shift = this->shift();
  const std::int64_t first_bin = sweeps_ >> shift;
  const std::size_t old_bins = bins(), size = bin_size();
  sweeps_ += sweeps;
  const int growth = this->shift() - old_shift;
  if (growth > 0) {
    std::vector<Fixed> merged(bins() * size);
    for (std::size_t bin = 0; bin < old_bins; ++bin) {
      for (std::size_t n = 0; n < size; ++n)
        add_to(merged[(bin >> growth) * size + n], sums_[bin * size + n]);
    }
    sums_ = std::move(merged);
  }
  sums_.resize(bins() * size);
  for (std::int64_t bin = first_bin; !digits.empty(); ++bin) {
    Fixed* own = sums_.data() + (bin >> (this->shift() - shift)) * size;
    for (int group = 0; group < groups; ++group) {
      Fixed* sums = own + (groups_ == 1 ? 0 : std::ptrdiff_t{group} * tallies_);
      for (int tally = 0; tally < tallies_; ++tally, digits = digits.subspan(limbs))
        add_to(sums[tally], from_limbs(digits));
    }
  }
}

Table Series::table() const {
  Table table{static_cast<int>(bins()), groups_, tallies_, std::int64_t{1} << shift(), {}};
  table.values.reserve(sums_.size());
  for (const Fixed sum : sums_) table.values.push_back(to_double(sum));
  return table;
}

double Series::total(int tally) const {
  Fixed sum = 0;
  for (std::size_t n = tally; n < sums_.size(); n += tallies_) add_to(sum, sums_[n]);
  return to_double(sum);
}

std::vector<std::int64_t> Series::pack() const {
  std::vector<std::int64_t> words{groups_, tallies_, bits_, sweeps_};
  append_words(sums_, words);
  return words;
}

Series Series::unpack(std::span<const std::int64_t> words) {
  const auto within = [&](std::size_t n, std::int64_t most) {
    return words[n] >= 0 && words[n] <= most;
  };
  if (words.size() < header_words || !within(0, 1 << 16) || !within(1, 1 << 16) || !within(2, 16) ||
      words[3] < 0) {
    throw std::invalid_argument("bins without a header");
  }
  Series series(static_cast<int>(words[0]), static_cast<int>(words[1]), static_cast<int>(words[2]));
  series.sweeps_ = words[3];
  series.sums_ = from_words(words.subspan(header_words));
  if (series.sums_.size() != series.bins() * series.bin_size())
    throw std::invalid_argument("bins of the wrong size");
  return series;
}

}  // namespace beadwork::stats
