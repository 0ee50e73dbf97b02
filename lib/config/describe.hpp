#pragma once

#include <string>

#include "config/config.hpp"

namespace beadwork::config {

/// The units, Hamiltonian, box, temperature and time step as understood, as lines of a label in 14
/// columns and a text. The warnings are left to the caller.
std::string describe(const Config& config);

}  // namespace beadwork::config
