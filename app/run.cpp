#include "commands.hpp"
#include "config/read.hpp"
#include "simulate.hpp"

namespace beadwork::app {

int run_command(const Arguments& arguments) {
  return simulate(arguments, [](const config::Source& source) {
    return services::Series{false, {config::resolve(source)}, {}};
  });
}

}  // namespace beadwork::app
