#include "config/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "config/keys.hpp"
#include "config/potentials.hpp"
#include "formula/parse.hpp"

namespace beadwork::config {
namespace {

using Rows = std::vector<std::string>;

std::string entry(const std::string& label, const Rows& rows) {
  std::string text;
  for (const std::string& row : rows)
    text += fmt::format("{:<14}{}\n", text.empty() ? label : "", row);
  return text;
}

std::string quantity(double value, const std::string& unit) {
  return fmt::format("{:.8g}{}{}", value, unit.empty() ? "" : " ", unit);
}

std::string inverse(const std::string& unit) { return unit.empty() ? "" : "1/" + unit; }

std::string units_row(const Units& units) {
  if (units.energy.empty()) return units.name + " (hbar = k_B = 1)";
  return fmt::format("{} (energy and temperature in {}, length in {}, mass in {})", units.name,
                     units.energy, units.length, units.mass);
}

Rows particle_rows(const System& system) {
  constexpr std::array statistics{"distinguishable", "bosons", "fermions"};
  Rows rows;
  auto first = system.particles.begin();
  for (const Species& species : system.species) {
    const auto last = first + species.count;
    Rows masses;
    for (auto particle = first; particle != last; ++particle) {
      masses.push_back(quantity(particle->mass, system.units.mass));
    }
    std::string mass = "masses " + join(masses);
    if (std::count(masses.begin(), masses.end(), masses[0]) == species.count) {
      const Units& units = system.units;
      mass = fmt::format(
          "mass {} (hbar^2/2m = {})", masses[0],
          quantity(0.5 / first->inertia,
                   units.energy.empty() ? "" : units.energy + " " + units.length + "^2"));
    }
    rows.push_back(fmt::format("{}{}{}, {}, {}", species.count, species.name.empty() ? "" : " ",
                               species.name,
                               statistics.at(static_cast<std::size_t>(species.statistics)), mass));
    first = last;
  }
  return rows;
}

/// What a setting adds to the Hamiltonian; nothing if it is no potential.
std::string term_of(const Setting& setting, const Config& config) {
  const auto replaced = [&](const std::string& prefix, const std::string& suffix) {
    const auto& all = config.source.settings;
    return std::any_of(all.begin(), all.end(),
                       [&](const Setting& other) {
                         return other.key.starts_with(prefix) && other.key.ends_with(suffix);
                       })
               ? "other "
               : "";
  };
  const std::string& key = setting.key;
  std::string over;
  if (key == "system.external")
    over = fmt::format("sum over {}particles of ", replaced("species.", ".external"));
  if (key == "system.pair") over = fmt::format("sum over {}pairs of ", replaced("pairs.", ""));
  if (key.starts_with("pairs.")) over = "sum over " + name_of(key) + " pairs of ";
  if (key.starts_with("species.") && key.ends_with(".external"))
    over = "sum over " + name_of(section_of(key)) + " of ";
  if (over.empty() && key != "system.potential") return "";
  return "+ " + over + plain_symbols(setting.value);
}

Rows hamiltonian_rows(const Config& config) {
  Rows rows{"sum over particles of p^2/(2 m)"};
  for (const Setting& setting : config.source.settings) {
    if (std::string term = term_of(setting, config); !term.empty()) rows.push_back(std::move(term));
  }
  return rows;
}

/// The parameters, tables and named potentials that formulas use.
Rows definition_rows(const Config& config) {
  Rows rows;
  for (const auto& [key, value] : config.system.parameters) {
    if (key.starts_with("system.")) continue;
    const std::string owner = key.starts_with("species.") ? " for " + name_of(section_of(key)) : "";
    rows.push_back(fmt::format("{} = {:.10g}{}", name_of(key), value, owner));
  }
  std::map<std::string, std::string> unmentioned = potential_descriptions();
  for (const Setting& setting : config.source.settings) {
    if (setting.key.starts_with("tables.")) {
      rows.push_back(name_of(setting.key) + " = spline through " + setting.value);
    }
    for (const std::string& name : formula::names_in(setting.value)) {
      if (const auto node = unmentioned.extract(name)) rows.push_back(name + ": " + node.mapped());
    }
  }
  return rows;
}

Rows space_rows(const System& system) {
  const std::string& length = system.units.length;
  Rows rows{fmt::format("{} dimension{}, {}", system.dimensions, system.dimensions == 1 ? "" : "s",
                        system.box ? "periodic" : "open")};
  if (system.box) {
    Rows sides;
    double volume = 1;
    for (std::size_t axis = 0; axis < static_cast<std::size_t>(system.dimensions); ++axis) {
      sides.push_back(quantity(system.box->lengths[axis], length));
      volume *= system.box->lengths[axis];
    }
    const double density = static_cast<double>(system.particles.size()) / volume;
    const std::string per_volume =
        length.empty() ? "" : fmt::format("{}^-{}", length, system.dimensions);
    rows.push_back("box " + join(sides, " x ") + ", density " + quantity(density, per_volume));
    rows.push_back(system.box->cutoff ? "cutoff " + quantity(*system.box->cutoff, length) +
                                            ", with a tail correction"
                                      : "no cutoff: every nearest image, and no tail correction");
  }
  for (const formula::Expr& wall : system.walls) {
    // Named potentials nested in a wall could print at enormous length.
    const bool is_short = formula::node_count(wall) <= 24;
    rows.push_back(is_short ? "wall " + replace_all(to_string(wall), "parameters.", "") + " > 0"
                            : "wall, as typed");
  }
  if (system.hard_core > 0) rows.push_back("hard core " + quantity(system.hard_core, length));
  return rows;
}

std::string path_row(const Config& config) {
  constexpr std::array actions{"action chosen automatically", "primitive action",
                               "fourth-order action"};
  const std::string action = actions.at(static_cast<std::size_t>(config.path.action));
  if (!config.path.slices)
    return "time step chosen automatically, for the continuum answer; " + action;
  const int slices = *config.path.slices;
  return fmt::format("{} slice{}, time step {}; {}", slices, slices == 1 ? "" : "s",
                     quantity(config.system.beta / slices, inverse(config.system.units.energy)),
                     action);
}

}  // namespace

std::string describe(const Config& config) {
  const System& system = config.system;
  const std::string temperature = quantity(1 / system.beta, system.units.energy) +
                                  ", beta = " + quantity(system.beta, inverse(system.units.energy));
  return entry("Units", {units_row(system.units)}) + entry("Particles", particle_rows(system)) +
         entry("Hamiltonian", hamiltonian_rows(config)) + entry("With", definition_rows(config)) +
         entry("Space", space_rows(system)) + entry("Temperature", {temperature}) +
         entry("Path", {path_row(config)});
}

}  // namespace beadwork::config
