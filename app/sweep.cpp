#include "services/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "commands.hpp"
#include "config/limits.hpp"
#include "config/read.hpp"
#include "output.hpp"
#include "report/csv.hpp"
#include "report/progress.hpp"
#include "report/summary.hpp"
#include "services/scan.hpp"
#include "store/destination.hpp"
#include "store/store.hpp"

namespace beadwork::app {
namespace {

std::vector<int> counts_in(const std::optional<std::string>& text, const std::string& where,
                           int least, int most) {
  std::vector<int> counts;
  for (const double value : text ? services::parse_values(*text, where) : std::vector<double>()) {
    if (value < least || value > most || std::floor(value) != value) {
      throw InputError(fmt::format("{}: {} is out of range; give whole numbers from {} to {}",
                                   where, value, least, most));
    }
    counts.push_back(static_cast<int>(value));
  }
  return counts;
}

std::vector<services::SweptSetting> settings_in(const Arguments& arguments) {
  const std::vector<std::string>& known = services::sweepable_settings();
  std::vector<services::SweptSetting> settings = {
      {known[0], counts_in(arguments.value("chunks"), "--chunks", 1, config::limits::walkers)}};
  const auto setting_named = [&](const std::string& name) -> services::SweptSetting& {
    const auto found = std::ranges::find(settings, name, &services::SweptSetting::name);
    return found == settings.end() ? settings.emplace_back(services::SweptSetting{name, {}})
                                   : *found;
  };
  for (const std::string& text : arguments.values("vary")) {
    const std::size_t equals = text.find('=');
    const std::string key = text.substr(0, equals), name = key.substr(key.find('.') + 1);
    if (text == "all") {
      for (const std::string& each : known) setting_named(each);
      continue;
    }
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format("--vary: unknown setting {}; {}", in_quotes(name),
                                   did_you_mean(name, known, "the settings are " + join(known))));
    }
    std::vector<int>& values = setting_named(name).values;
    if (equals == std::string::npos) continue;
    const int most = name == "queues"               ? 2
                     : name == "launches_per_flush" ? 4096
                                                    : config::limits::walkers;
    for (const int value : counts_in(text.substr(equals + 1), "--vary " + name, 1, most))
      values.push_back(value);
  }
  return settings;
}

}  // namespace

int sweep_command(const Arguments& arguments) {
  const config::Config config =
      config::resolve(config::load(arguments.operands[0], arguments.overrides));
  const std::vector<services::SweptSetting> settings = settings_in(arguments);
  const auto repeats = counts_in(arguments.value("repeats").value_or("7"), "--repeats", 3, 1000);
  if (repeats.size() > 1) throw InputError("--repeats: it takes no list; give one number");
  std::optional<store::Destination> destination;
  if (arguments.has("output"))
    destination.emplace(arguments.path("output"), "", output_mode(arguments));
  report::Progress progress;
  const result::Timings timings = services::sweep(
      config, arguments.value("device").value_or(""), settings, repeats[0],
      [&](const std::string& phase, double fraction) { progress.update(phase, fraction); });
  progress.finish();
  if (destination) store::save(destination->path(), timings);
  const bool tables = !arguments.has("csv") && !arguments.json;
  if (const std::string note = report::rounding_note(timings); !tables && !note.empty())
    print_note(note);
  if (arguments.has("csv") && !arguments.json) {
    print(report::to_csv(report::timings_sheet(timings)));
  } else {
    print_result(arguments, timings, destination ? destination->path() : "");
  }
  if (destination) print_note("Wrote " + destination->path().string());
  return exit_done;
}

}  // namespace beadwork::app
