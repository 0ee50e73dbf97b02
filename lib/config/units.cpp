#include "config/units.hpp"

#include <array>
#include <string_view>

namespace beadwork::config {
namespace {

constexpr double hbar_squared = 2 * 24.254367;        // u K Å^2
constexpr double hbar_c = 197.3269804;                // MeV fm
constexpr double hartree = 315775.02480407;           // K
constexpr double electronvolt = 11604.51812155;       // K
constexpr double bohr = 0.529177210903;               // Å
constexpr double electron_mass = 1 / 1822.888486209;  // u
constexpr double mev_mass = 1 / 931.49410242;         // u

struct NamedUnit {
  std::string_view name;
  double size;  ///< In kelvin, angstrom or u.
  double UnitSystem::*quantity;
};

constexpr std::array<NamedUnit, 10> named_units{{
    {"kelvin", 1, &UnitSystem::energy},
    {"hartree", hartree, &UnitSystem::energy},
    {"eV", electronvolt, &UnitSystem::energy},
    {"MeV", 1e6 * electronvolt, &UnitSystem::energy},
    {"wavenumber", 1.438776877, &UnitSystem::energy},
    {"angstrom", 1, &UnitSystem::length},
    {"bohr", bohr, &UnitSystem::length},
    {"nm", 10, &UnitSystem::length},
    {"fm", 1e-5, &UnitSystem::length},
    {"amu", 1, &UnitSystem::mass},
}};

}  // namespace

std::optional<double> UnitSystem::size_of(const std::string& unit) const {
  for (const NamedUnit& named : named_units) {
    if (named.name == unit && this->*named.quantity > 0) return named.size / this->*named.quantity;
  }
  return std::nullopt;
}

const std::vector<UnitSystem>& unit_systems() {
  static const std::vector<UnitSystem> all{
      {},
      {{"kelvin-angstrom", "K", "Å", "u"}, hbar_squared, 1, 1, 1},
      {{"atomic", "hartree", "bohr", "m_e"}, 1, hartree, bohr, electron_mass},
      {{"mev-fm", "MeV", "fm", "MeV/c^2"}, hbar_c * hbar_c, 1e6 * electronvolt, 1e-5, mev_mass},
  };
  return all;
}

std::vector<std::string> unit_names() {
  std::vector<std::string> names;
  names.reserve(named_units.size());
  for (const NamedUnit& named : named_units) names.emplace_back(named.name);
  return names;
}

}  // namespace beadwork::config
