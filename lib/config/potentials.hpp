// The named potentials of data/potentials.ini.
#pragma once

#include <map>
#include <string>

#include "config/units.hpp"
#include "formula/parse.hpp"

namespace beadwork::config {

/// Functions in the given units. Under natural units, one with fixed units throws InputError when
/// it is applied.
std::map<std::string, formula::Callable> named_potentials(const UnitSystem& units);

/// A line about each, by name.
std::map<std::string, std::string> potential_descriptions();

}  // namespace beadwork::config
