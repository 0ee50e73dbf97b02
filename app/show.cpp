#include "commands.hpp"
#include "output.hpp"
#include "store/store.hpp"

namespace beadwork::app {

int show_command(const Arguments& arguments) {
  const std::filesystem::path file = arguments.operands.front();
  // The JSON document holds the config anyway.
  const bool config_only = arguments.has("config") && !arguments.json;
  if (store::content(file) == store::Content::timings) {
    const result::Timings timings = store::load_timings(file);
    config_only ? print(timings.config) : print_result(arguments, timings, file);
    return exit_done;
  }
  const result::Study study = store::load(file, false);
  if (config_only) {
    print(study.points.empty() ? "" : study.points.front().config);
    return exit_done;
  }
  print_result(arguments, study, file);
  // An unfinished run is nothing that this command could be repeated for.
  return exit_code(study) == exit_unreliable ? exit_unreliable : exit_done;
}

}  // namespace beadwork::app
