#include "base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <numeric>
#include <utility>

namespace beadwork {
namespace {

const std::ctype<char>& ascii() { return std::use_facet<std::ctype<char>>(std::locale::classic()); }

/// Insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    std::swap(older, old);
    std::swap(old, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_name_part);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  ascii().tolower(result.data(), result.data() + result.size());
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  ascii().toupper(result.data(), result.data() + result.size());
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto found = text.find(from); found != std::string_view::npos; found = text.find(from)) {
    result.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return result.append(text);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> split_list(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
    if (letter == separator && depth <= 0) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

std::string plain_symbols(std::string_view text) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 13> symbols{{
      {"\u2212", "-"},  // minus sign
      {"\u2013", "-"},  // en dash
      {"\u00a0", " "},  // no-break space
      {"\u202f", " "},  // narrow no-break space
      {"\u2009", " "},  // thin space
      {"×", "*"},
      {"·", "*"},
      {"\u22c5", "*"},  // dot operator
      {"²", "^2 "},
      {"³", "^3 "},
      {"π", " pi "},
      {"≤", "<="},
      {"≥", ">="},
  }};
  std::string result(text);
  for (const auto& [from, to] : symbols) {
    if (result.find(from) != std::string::npos) result = replace_all(result, from, to);
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = 60;
  if (text.size() <= length) return '"' + std::string(text) + '"';
  while (length > 0 && continues_character(text[length])) --length;
  return '"' + std::string(text.substr(0, length)) + "...\"";
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string text = lower_case(word);
  std::replace(text.begin(), text.end(), 'd', 'e');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, failure] = std::from_chars(text.data(), end, value);
  if (failure != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::string> closest(std::string_view word,
                                   const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 64;
  if (word.size() > longest_compared) return std::nullopt;
  const std::string typed = lower_case(word);
  std::optional<std::string> best;
  std::size_t limit = std::min<std::size_t>(word.size() / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_compared) continue;
    const std::size_t distance = edit_distance(typed, lower_case(candidate));
    if (distance < limit) {
      limit = distance;
      best = candidate;
    }
  }
  if (best || typed.size() < 3) return best;
  for (const std::string& candidate : candidates) {  // an abbreviation, such as "temp"
    if (lower_case(candidate).starts_with(typed)) return candidate;
  }
  return std::nullopt;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates,
                         const std::string& otherwise) {
  const auto match = closest(word, candidates);
  return match ? "did you mean " + in_quotes(*match) + "?" : otherwise;
}

}  // namespace beadwork
