// The commands, one file each. Each returns the exit code, and throws on failure.
#pragma once

#include <vector>

#include "arguments.hpp"

namespace beadwork::app {

int run_command(const Arguments& arguments);
int scan_command(const Arguments& arguments);
int check_command(const Arguments& arguments);
int devices_command(const Arguments& arguments);
int sweep_command(const Arguments& arguments);
int merge_command(const Arguments& arguments);
int bench_command(const Arguments& arguments);
int selftest_command(const Arguments& arguments);
int show_command(const Arguments& arguments);
int export_command(const Arguments& arguments);
int report_command(const Arguments& arguments);

/// In the order of the help.
const std::vector<Command>& commands();

}  // namespace beadwork::app
