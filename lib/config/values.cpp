#include "config/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "config/keys.hpp"

namespace beadwork::config {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;

/// `HH:MM:SS`, or the forms of job schedulers `D-HH:MM` and `D-HH:MM:SS`.
double clock_seconds(const Setting& setting, std::string_view text) {
  std::vector<double> parts;
  std::string marks;
  bool is_valid = true;
  for (std::size_t end = 0; end != nowhere; text.remove_prefix(end + 1)) {
    end = text.find_first_of("-:");
    const auto part = to_number(text.substr(0, end));
    is_valid = is_valid && part.has_value();
    parts.push_back(part.value_or(0));
    if (end != nowhere) marks += text[end];
  }
  if (marks == ":" || marks == "-") {
    refuse(setting, in_quotes(setting.value) + " is ambiguous; write HH:MM:SS, D-HH:MM:SS or 15m");
  }
  if (marks == "::") parts.insert(parts.begin(), 0);
  if (marks == "-:") parts.push_back(0);
  if (!is_valid || (marks != "::" && marks != "-:" && marks != "-::") || parts[2] >= 60 ||
      parts[3] >= 60) {
    refuse(setting, in_quotes(setting.value) + " is not a time; write HH:MM:SS or D-HH:MM:SS");
  }
  return parts[0] * day + parts[1] * hour + parts[2] * minute + parts[3];
}

/// Numbers that each have a unit.
std::optional<double> suffixed_seconds(std::string_view text) {
  static const std::map<std::string, double, std::less<>> units{
      {"ms", 1e-3},        {"s", 1},      {"sec", 1},      {"secs", 1},      {"second", 1},
      {"seconds", 1},      {"m", minute}, {"min", minute}, {"mins", minute}, {"minute", minute},
      {"minutes", minute}, {"h", hour},   {"hr", hour},    {"hrs", hour},    {"hour", hour},
      {"hours", hour},     {"d", day},    {"day", day},    {"days", day}};
  double total = 0;
  while (!text.empty()) {
    const std::size_t unit_start = std::min(text.find_first_not_of("0123456789.e+- "), text.size());
    const std::size_t end = std::min(text.find_first_of("0123456789. ", unit_start), text.size());
    const auto number = to_number(trim(text.substr(0, unit_start)));
    const auto unit = units.find(text.substr(unit_start, end - unit_start));
    if (!number || unit == units.end()) return std::nullopt;
    total += *number * unit->second;
    text.remove_prefix(end);
  }
  return total;
}

}  // namespace

bool is_word(const Setting* setting, const std::string& word) {
  return setting != nullptr && lower_case(setting->value) == word;
}

std::vector<std::string> items_of(const Setting& setting) {
  constexpr std::size_t most_items = 10'000;
  std::vector<std::string> items = split_list(plain_symbols(setting.value), ',');
  if (items.size() > 1 && trim(items.back()).empty())
    items.pop_back();  // a comma may close the list
  for (std::string& item : items) {
    item = std::string(trim(item));
    if (item.empty()) refuse(setting, "the list has an empty place; remove the extra comma");
  }
  if (items.size() > most_items) refuse(setting, "the list is far too long; shorten it");
  return items;
}

std::size_t choice(const Setting* setting, const std::vector<std::string>& words) {
  if (setting == nullptr) return 0;
  const std::string typed = lower_case(plain_symbols(setting->value));
  const std::string word = replace_all(replace_all(typed, "_", "-"), " ", "-");
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) {
    refuse(*setting, "unknown value " + in_quotes(setting->value) + "; " +
                         did_you_mean(word, words, "give one of " + join(words)));
  }
  return static_cast<std::size_t>(found - words.begin());
}

bool flag(const Setting* setting) {
  return choice(setting, {"false", "true", "no", "yes", "off", "on", "0", "1"}) % 2 == 1;
}

std::optional<double> duration(const Setting& setting) {
  const std::string plain = lower_case(plain_symbols(setting.value));
  const std::string_view text = trim(plain);
  if (text.empty()) return std::nullopt;
  if (is_digit(text[0]) && text.find_first_of(":-") != nowhere &&
      text.find_first_not_of("0123456789.:-") == nowhere) {
    return clock_seconds(setting, text);
  }
  return suffixed_seconds(text);
}

}  // namespace beadwork::config
