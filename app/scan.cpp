#include "services/scan.hpp"

#include "commands.hpp"
#include "simulate.hpp"

namespace beadwork::app {

int scan_command(const Arguments& arguments) {
  return simulate(arguments, [&](const config::Source& source) {
    return services::scan_series(source, arguments.values("vary"));
  });
}

}  // namespace beadwork::app
