#include "simulate.hpp"

#include <cstdlib>
#include <set>

#include "config/read.hpp"
#include "output.hpp"
#include "ranks/world.hpp"
#include "report/progress.hpp"
#include "services/compilation.hpp"
#include "signals.hpp"
#include "store/destination.hpp"

namespace beadwork::app {
namespace {

/// Before the work starts, since a warning often means that it is not the work intended.
void print_warnings(const services::Series& series) {
  constexpr std::size_t most_printed = 8;
  std::set<std::string> seen;
  for (const config::Config& config : series.configs) {
    for (const std::string& warning : config.warnings) {
      if (seen.insert(warning).second && seen.size() <= most_printed)
        print_note("warning: " + warning);
    }
  }
  if (seen.size() > most_printed)
    print_note("warning: and " + std::to_string(seen.size() - most_printed) + " more");
}

int simulate_on(const ranks::World& world, const Arguments& arguments, services::RunOptions options,
                const std::function<services::Series(const config::Source&)>& make_series) {
  const std::filesystem::path path = arguments.operands[0];
  services::Series series;
  std::optional<store::Destination> destination;
  world.together([&] {
    series = make_series(config::load(path, arguments.overrides));
    if (!world.leads()) return;
    using Mode = store::Destination::Mode;
    const Mode mode = output_mode(arguments);
    destination.emplace(arguments.path("output"),
                        path.stem().string() + (series.scan ? "-scan" : ""),
                        mode == Mode::create ? Mode::start : mode);
    print_warnings(series);
  });
  const std::string place = world.broadcast(
      destination ? (destination->existed() ? "+" : "-") + destination->path().string() : "");
  report::Progress progress;
  options.device = arguments.value("device").value_or("");
  options.file = place.substr(1);
  options.resume = arguments.has("resume") && place[0] == '+';
  options.profile = arguments.has("profile");
  options.signalled = stop_requested;
  options.on_progress = [&](const services::Progress& now) {
    progress.update(now.phase, now.fraction, now.energy, now.seconds_left);
  };
  const result::Study study = services::run(series, options);
  progress.finish();
  // A launcher ends the job as soon as any rank fails, so only the one that prints may.
  if (!world.leads()) return exit_done;
  print_result(arguments, study, *options.file);
  print_note("Wrote " + options.file->string());
  return exit_code(study);
}

int simulate_in_job(const Arguments& arguments,
                    const std::function<services::Series(const config::Source&)>& make_series) {
  const services::RunOptions options;  // Starts the clock, so that MPI's start-up counts.
  const ranks::Job job;
  const ranks::World world = ranks::World::everyone();
  try {
    return simulate_on(world, arguments, options, make_series);
  } catch (const std::exception& error) {
    const auto [code, message] = failure_of(error);
    if (world.failed_together() && !world.leads()) return exit_done;
    print_failure(world.leads() ? message : "rank " + std::to_string(world.rank()) + ": " + message,
                  code, arguments.json);
    if (!world.failed_together()) world.abort(code);
    return code;
  }
}

}  // namespace

int simulate(const Arguments& arguments,
             const std::function<services::Series(const config::Source&)>& make_series) {
  hold_stop_signals();
  const int code = simulate_in_job(arguments, make_series);
  // A compiler that is still at work would crash once its library's globals are destroyed.
  if (services::has_abandoned_compiler()) std::_Exit(code);
  return code;
}

}  // namespace beadwork::app
