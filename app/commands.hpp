// The commands, one file each. Each returns the exit code, and throws on failure.
#pragma once

#include <vector>

#include "arguments.hpp"

namespace beadwork::app {

int show_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int report_command(const Arguments& arguments);

/// In the order of the help.
const std::vector<Command>& commands();

}  // namespace beadwork::app
