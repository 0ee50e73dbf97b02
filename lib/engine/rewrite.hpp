// Rewrites a system into an equal one that is easier to sample.
#pragma once

#include "config/config.hpp"

namespace beadwork::engine {

/// With one particle, a potential in all coordinates becomes an external one. Where only the
/// continuum is asked for, infinite regions become walls and cores, which converge far sooner.
void simplify_system(config::Config& config);

}  // namespace beadwork::engine
