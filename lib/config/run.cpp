// How a run samples: the sections [path], [run] and [launch].
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"

namespace beadwork::config {
namespace {

/// Null also for `none`, with which an override lifts a limit that the file sets.
const Setting* find_limit(const Reader& reader, const std::string& key) {
  const Setting* setting = reader.find_given(key);
  return is_word(setting, "none") ? nullptr : setting;
}

std::optional<double> read_seconds(Reader& reader, const Setting* setting) {
  if (setting == nullptr) return std::nullopt;
  constexpr double longest = 1e9;
  const std::string forms = "give a time such as 90s, 15m, 12:00:00 or 2-12:00:00";
  std::optional<double> seconds = duration(*setting);
  try {
    if (!seconds) seconds = reader.number(*setting, setting->value);
  } catch (const InputError&) {
    const bool has_comma = setting->value.find(',') != std::string::npos;
    refuse(*setting, in_quotes(setting->value) + " is not a time; " +
                         (has_comma ? "write a decimal comma as a point" : forms));
  }
  if (!(*seconds > 0 && *seconds <= longest)) {
    refuse(*setting,
           fmt::format("{} seconds is not between 0 and {:g}; {}", *seconds, longest, forms));
  }
  return seconds;
}

std::optional<std::uint64_t> read_seed(Reader& reader) {
  const Setting* setting = reader.find_given("run.seed");
  if (setting == nullptr || is_word(setting, "random")) return std::nullopt;
  const std::string& text = setting->value;
  if (!std::all_of(text.begin(), text.end(), is_digit)) {
    // A formula passes through a double, which holds whole numbers exactly below 2^53.
    return static_cast<std::uint64_t>(reader.integer(*setting, 0, (std::int64_t{1} << 53U) - 1));
  }
  std::uint64_t seed = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), seed).ec != std::errc()) {
    refuse(*setting, "it does not fit 64 bits; give at most 18446744073709551615");
  }
  return seed;
}

std::string observable_named(const std::string& typed, const Setting& setting,
                             const std::vector<std::string>& names) {
  const std::string lower = lower_case(typed);
  if (std::count(names.begin(), names.end(), typed) > 0) return typed;
  for (const std::string& name : names) {
    if (lower_case(name) == lower) return name;
  }
  static const std::map<std::string, std::string> conditions{
      {"heat_capacity", "set heat_capacity = true under [measure]"},
      {"pressure", "set pressure = true under [measure]"},
      {"internal_energy", "it needs a free cluster, with no box, walls or external potential"},
      {"sign", "it needs fermions"},
      {"superfluid_fraction", "it needs bosons"}};
  const auto condition = conditions.find(lower);
  refuse(setting, "this run does not measure " + in_quotes(typed) + "; " +
                      (condition != conditions.end()
                           ? condition->second
                           : did_you_mean(typed, names, "it measures " + join(names))));
}

std::vector<ErrorGoal> read_errors(Reader& reader, const std::vector<std::string>& names) {
  const Setting* setting = find_limit(reader, "run.error");
  if (setting == nullptr) return {};
  std::vector<std::string> items = items_of(*setting);
  if (setting->value.find(':') == std::string::npos) items = {setting->value};
  std::vector<ErrorGoal> goals;
  for (std::string& item : items) {
    ErrorGoal goal;
    const std::size_t colon = item.find_first_of(":?");
    if (colon != std::string::npos && item[colon] == ':') {
      goal.observable = observable_named(std::string(trim(item.substr(0, colon))), *setting, names);
      item = trim(item.substr(colon + 1));
    } else if (!goals.empty()) {
      refuse(*setting,
             in_quotes(item) +
                 " names no observable; write name: 1e-3, and a decimal comma as a point");
    }
    goal.error = reader.number(*setting, item);
    if (goal.error <= 0) {
      refuse(*setting,
             fmt::format(
                 "{} is not positive; give a standard error such as 1e-3, with a decimal point",
                 goal.error));
    }
    for (const ErrorGoal& earlier : goals) {
      if (earlier.observable == goal.observable)
        refuse(*setting, "it names " + goal.observable + " twice; keep one");
    }
    goals.push_back(goal);
  }
  return goals;
}

}  // namespace

Path read_path(Reader& reader, const System& system) {
  Path path;
  const Setting* action = reader.find("path.action");
  path.action = static_cast<Action>(choice(action, {"auto", "primitive", "fourth-order"}));
  if (path.action == Action::fourth_order && (!system.walls.empty() || system.hard_core > 0)) {
    refuse(*action,
           "a fourth-order action needs a smooth potential, without walls or a hard core; use auto "
           "or primitive");
  }
  path.slices = reader.optional_integer("path.slices", 1, limits::slices);
  if (const Setting* step = reader.find_given("path.time_step")) {
    // Rounded up, so that the step taken is never longer than the one asked for.
    const double slices =
        std::ceil(system.beta / reader.magnitude(*step, step->value) * (1 - 1e-12));
    if (slices > limits::slices) {
      refuse(*step, fmt::format("it needs {:g} slices, and the limit is {}; give at least {:g}",
                                slices, limits::slices, system.beta / limits::slices));
    }
    path.slices = static_cast<int>(slices);
  }
  if (path.action == Action::fourth_order && path.slices && *path.slices % 2 == 1) {
    ++*path.slices;
    if (const Setting* slices = reader.find("path.slices")) {
      reader.warn(*slices,
                  fmt::format("rounded up to {}, as the fourth-order action needs an even number",
                              *path.slices));
    }
  }
  return path;
}

Run read_run(Reader& reader, const System& system, const Measure& measure) {
  Run run;
  run.walkers = reader.optional_integer("run.walkers", 1, limits::walkers);
  run.moves = static_cast<Moves>(choice(reader.find("run.moves"), {"auto", "checkerboard"}));
  if (const Setting* warmup = reader.find_given("run.warmup")) {
    run.warmup = reader.integer(*warmup, 0, limits::sweeps);
  }
  run.errors = read_errors(reader, observable_names(system, measure));
  if (const Setting* sweeps = find_limit(reader, "run.sweeps")) {
    run.sweeps = reader.integer(*sweeps, 1, limits::sweeps);
  }
  run.seconds = read_seconds(reader, find_limit(reader, "run.time"));
  run.seed = read_seed(reader);
  run.precision =
      static_cast<Precision>(choice(reader.find("run.precision"), {"auto", "single", "double"}));
  run.checkpoint_seconds = read_seconds(reader, reader.find_given("run.checkpoint"));
  return run;
}

Launch read_launch(Reader& reader) {
  Launch launch;
  launch.chunk = reader.optional_integer("launch.chunk", 1, limits::walkers);
  launch.launches_per_flush = reader.optional_integer("launch.launches_per_flush", 1, 100'000);
  launch.queues = reader.optional_integer("launch.queues", 1, 2);
  launch.work_group = reader.optional_integer("launch.work_group", 1, 4096);
  launch.vector_width = reader.optional_integer("launch.vector_width", 1, 16);
  if (!std::has_single_bit(static_cast<unsigned>(launch.vector_width.value_or(1)))) {
    refuse(*reader.find("launch.vector_width"),
           "OpenCL has no such vectors; give 1, 2, 4, 8 or 16");
  }
  return launch;
}

}  // namespace beadwork::config
