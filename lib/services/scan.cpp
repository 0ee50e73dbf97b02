#include "services/scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/read.hpp"
#include "formula/parse.hpp"

namespace beadwork::services {
namespace {

double number(std::string_view text, const std::string& where, const UnitSizes& units) {
  std::string remedy = "give a list such as 1,2,4 or a range such as 1:3:0.5";
  const auto size_of = [&](const std::string& name) -> std::optional<formula::Expr> {
    try {
      return units ? units(name) : std::nullopt;
    } catch (const InputError& error) {
      remedy = error.what();
      throw;
    }
  };
  double value = NAN;
  try {
    value = formula::evaluate(formula::parse(text, {.value = size_of}), {});
  } catch (const InputError&) {  // The message below says more about lists.
  }
  if (std::isfinite(value)) return value;
  throw InputError(fmt::format("{}: {} is not a number; {}", where, in_quotes(text), remedy));
}

void append_range(const std::vector<std::string>& parts, const std::string& where,
                  const UnitSizes& units, std::vector<double>& values) {
  const std::string_view third = parts.size() > 2 ? trim(parts[2]) : "1";
  const bool by_factor = third.starts_with('x');
  const double first = number(parts[0], where, units), last = number(parts[1], where, units),
               step = number(third.substr(by_factor ? 1 : 0), where, units);
  const double steps = by_factor ? std::log(last / first) / std::log(step) : (last - first) / step;
  if (parts.size() > 3 || !(steps >= 0 && steps < most_points)) {
    throw InputError(
        fmt::format("{}: the range {} does not get from its start to its end in fewer than {} "
                    "steps; write START:END:STEP",
                    where, in_quotes(join(parts, ":")), most_points));
  }
  for (int n = 0; n <= steps + 1e-9; ++n) {
    // Twelve digits turn 0.30000000000000004 back into what was meant.
    const double value = by_factor ? first * std::pow(step, n) : first + n * step;
    values.push_back(std::abs(value) < 1e-12 * std::abs(first) && !by_factor
                         ? 0
                         : to_number(fmt::format("{:.12g}", value)).value_or(value));
  }
}

}  // namespace

std::vector<double> parse_values(const std::string& text, const std::string& where,
                                 const UnitSizes& units) {
  std::vector<double> values;
  for (const std::string& item : split_list(text, ',')) {
    const std::vector<std::string> parts = split_list(item, ':');
    if (parts.size() == 1) {
      values.push_back(number(item, where, units));
    } else {
      append_range(parts, where, units, values);
    }
  }
  return values;
}

Series scan_series(const config::Source& source, const std::vector<std::string>& varied) {
  if (varied.empty()) throw InputError("scan: say what to vary, as in --vary system.beta=1,2,4");
  Series series{true, {}, {{}}};
  const UnitSizes units = [&](const std::string& name) { return config::unit_size(source, name); };
  config::Source keys;
  for (const std::string& assignment : varied) {
    const std::size_t equals = assignment.find('=');
    const std::string key(trim(std::string_view(assignment).substr(0, equals))),
        where = "--vary " + key;
    if (equals == std::string::npos)
      throw InputError(where + ": it has no values; write them as in --vary system.beta=1,2,4");
    // An override replaces the same key in any spelling, and its alternative.
    const std::size_t earlier = keys.settings.size();
    config::override_setting(keys, key + "=1");
    if (keys.settings.size() == earlier)
      throw InputError(where + ": it is varied twice; put all its values in one list");
    const std::vector<double> values = parse_values(assignment.substr(equals + 1), where, units);
    if (series.values.size() * values.size() > most_points) {
      throw InputError(
          fmt::format("{}: the scan would have more than {} points; divide it into several", where,
                      most_points));
    }
    for (const auto& point : std::exchange(series.values, {})) {
      for (const double value : values)
        series.values.emplace_back(point).emplace_back(keys.settings.back().key, value);
    }
  }
  for (const auto& point : series.values) {
    config::Source own = source;
    for (const auto& [key, value] : point)
      config::override_setting(own, fmt::format("{}={}", key, value));
    series.configs.push_back(config::resolve(own));
  }
  return series;
}

}  // namespace beadwork::services
