// What `run` and `scan` share: the output file, signals, progress and MPI.
#pragma once

#include <functional>

#include "arguments.hpp"
#include "services/run.hpp"

namespace beadwork::app {

/// Runs the series that `make_series` makes of the command's config. Returns the exit code.
int simulate(const Arguments& arguments,
             const std::function<services::Series(const config::Source&)>& make_series);

}  // namespace beadwork::app
