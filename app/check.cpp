#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "config/describe.hpp"
#include "config/read.hpp"
#include "engine/model.hpp"
#include "output.hpp"
#include "report/format.hpp"
#include "sampler/plan.hpp"
#include "sampler/summary.hpp"

namespace beadwork::app {
namespace {

std::string estimators_of(const engine::Model& model) {
  if (!model.virial && model.fourth_order) {
    return "thermodynamic; a kink rules out the virial ones under the fourth-order action";
  }
  if (!model.virial) return "thermodynamic; a jump, wall or core rules out the virial ones";
  return model.plain_virial ? "thermodynamic, block virial and plain virial"
                            : "thermodynamic and block virial";
}

}  // namespace

int check_command(const Arguments& arguments) {
  const config::Config config =
      config::resolve(config::load(arguments.operands[0], arguments.overrides));
  const engine::Model model = engine::make_model(config);
  const int slices = sampler::likely_slices(model);
  const auto walker_bytes =
      static_cast<std::int64_t>(2 * model.walker_numbers(slices) * model.number_bytes());
  const std::string action = sampler::action_name(model),
                    precision = model.doubles ? "double" : "single";
  for (const std::string& warning : config.warnings) print_note("warning: " + warning);
  if (arguments.json) {
    const auto or_null = [](const auto& value, auto number) {
      return value ? report::Json(number) : report::Json();
    };
    print_json({{"status", "done"},
                {"warnings", config.warnings},
                {"units", config.system.units.name},
                {"particles", model.particles()},
                {"dimensions", config.system.dimensions},
                {"beta", config.system.beta},
                {"slices", or_null(config.path.slices, slices)},
                {"time_step", or_null(config.path.slices, config.system.beta / slices)},
                {"action", action},
                {"precision", precision},
                {"walker_bytes", walker_bytes},
                {"memory_bytes",
                 or_null(config.run.walkers, walker_bytes * config.run.walkers.value_or(0))},
                {"description", config::describe(config)},
                {"config", config::to_ini(config.source)}});
    return exit_done;
  }
  std::string memory = fmt::format("{} a walker at {}", report::bytes_text(walker_bytes),
                                   report::counted(slices, "slice"));
  if (config.run.walkers) {
    memory += fmt::format("; {} for {}", report::bytes_text(walker_bytes * *config.run.walkers),
                          report::counted(*config.run.walkers, "walker"));
  }
  print(config::describe(config));
  print(fmt::format("{:14}{} action, {} precision\n{:14}{}\n{:14}{}\n", "Method", action, precision,
                    "Estimators", estimators_of(model), "Memory", memory));
  return exit_done;
}

}  // namespace beadwork::app
