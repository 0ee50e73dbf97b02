#include "report/format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace beadwork::report {
namespace {

/// The power of ten of the leading digit, once the value is rounded to two digits.
int leading_power(double value) {
  const std::string text = fmt::format("{:.1e}", value);
  return std::stoi(text.substr(text.find('e') + 1));
}

}  // namespace

Rounded rounded(const result::Estimate& estimate) {
  const auto [mean, error] = estimate;
  if (!std::isfinite(mean)) return {"n/a", ""};
  if (!std::isfinite(error) || error < 0) return {fmt::format("{:.6g}", mean), "?"};
  if (error == 0) return {fmt::format("{:.10g}", mean), "0"};

  constexpr int most_digits = 15;
  const int first = leading_power(std::max(std::abs(mean), error));
  const int last = leading_power(error) - 1;
  if (first - last >= most_digits || first < -300) {
    return {fmt::format("{:.15g}", mean), fmt::format("{:.1e}", error)};
  }
  if (first >= -4 && first < 7 && last <= 0) {
    return {fmt::format("{:.{}f}", mean, -last), fmt::format("{:.{}f}", error, -last)};
  }
  if (first >= 0 && first < 7) {
    const double place = std::pow(10.0, last);
    return {fmt::format("{:.0f}", std::round(mean / place) * place),
            fmt::format("{:.0f}", std::round(error / place) * place)};
  }
  const double scale = std::pow(10.0, first);
  const bool vanishes = std::abs(mean) < std::pow(10.0, last) / 2;
  return {vanishes ? "0" : fmt::format("{:.{}f}e{}", mean / scale, first - last, first),
          fmt::format("{:.{}f}e{}", error / scale, first - last, first)};
}

std::string with_error(const result::Estimate& estimate) {
  const auto [mean, error] = rounded(estimate);
  return error.empty() ? mean : mean + " ± " + error;
}

std::string count_text(std::int64_t count) {
  std::string text = std::to_string(count);
  const int first_digit = count < 0 ? 1 : 0;
  for (int at = static_cast<int>(text.size()) - 3; at > first_digit; at -= 3) text.insert(at, ",");
  return text;
}

std::string bytes_text(std::int64_t bytes) {
  if (bytes < 1024) return fmt::format("{} B", bytes);
  auto size = static_cast<double>(bytes);
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    size /= 1024;
    if (size < 999.5) return fmt::format("{:.3g} {}", size, unit);
  }
  return fmt::format("{:.1f} TiB", size / 1024);
}

std::string seconds_text(double seconds) {
  constexpr double day = 86'400;
  if (!std::isfinite(seconds) || seconds < 0) return "? s";
  if (seconds < 0.995) return fmt::format("{:.2f} s", seconds);
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 100 * day) return fmt::format("{:.3g} days", seconds / day);
  const auto whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string rate_text(double rate) {
  if (!std::isfinite(rate)) return "n/a";
  const std::string text = fmt::format("{:.2e}", rate);
  const std::size_t split = text.find('e') + 1;
  return text.substr(0, split) + std::to_string(std::stoi(text.substr(split)));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string with_unit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : fmt::format("{} ({})", name, unit);
}

std::string printable(std::string_view text) {
  std::string plain(text);
  std::replace_if(
      plain.begin(), plain.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; },
      ' ');
  return plain;
}

std::size_t text_width(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

}  // namespace beadwork::report
