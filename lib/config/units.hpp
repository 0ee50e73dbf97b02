// Systems of units. In each, k_B = 1: a temperature is an energy.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

struct UnitSystem {
  Units symbols;
  double hbar_squared = 1;  ///< In mass * energy * length^2.
  /// The units of energy, length and mass in kelvin, angstrom and u; zero in natural units.
  double energy = 0, length = 0, mass = 0;

  /// The size in these units of a named one, such as `kelvin`. Natural units know none.
  [[nodiscard]] std::optional<double> size_of(const std::string& unit) const;
};

/// Natural units come first.
const std::vector<UnitSystem>& unit_systems();

/// The names that `size_of` knows.
std::vector<std::string> unit_names();

}  // namespace beadwork::config
