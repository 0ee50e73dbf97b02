// How far the simulations have come.
#pragma once

#include "services/families.hpp"
#include "services/run.hpp"

namespace beadwork::services {

/// `seconds` have passed since the command started.
Progress progress_of(const std::vector<Member>& members, double seconds);

}  // namespace beadwork::services
