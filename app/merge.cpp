#include "services/merge.hpp"

#include "commands.hpp"
#include "output.hpp"
#include "store/destination.hpp"
#include "store/store.hpp"

namespace beadwork::app {

int merge_command(const Arguments& arguments) {
  const store::Destination destination(arguments.path("output"), "merged", output_mode(arguments));
  const result::Study study =
      services::merge({arguments.operands.begin(), arguments.operands.end()});
  store::save(destination.path(), study);
  print_result(arguments, study, destination.path());
  print_note("Wrote " + destination.path().string());
  return exit_code(study);
}

}  // namespace beadwork::app
