// What the system is made of, where it is, and how warm.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"

namespace beadwork::config {
namespace {

int count_or_one(Reader& reader, const std::string& key, int most) {
  const Setting* setting = reader.find(key);
  return setting == nullptr ? 1 : static_cast<int>(reader.integer(*setting, 1, most));
}

double read_beta(Reader& reader) {
  if (const Setting* beta = reader.find("system.beta")) return reader.magnitude(*beta, beta->value);
  const Setting* setting = reader.find("system.temperature");
  if (setting == nullptr) {
    const auto system = reader.section("system", limits::keys);
    throw InputError((system.empty() ? reader.source().name + ":1" : system[0]->origin) +
                     ": the temperature is missing; set beta or temperature under [system]");
  }
  if (reader.number(*setting, setting->value) == 0) {
    refuse(*setting,
           "paths need a temperature above 0; for the ground state, choose one well below the "
           "first excitation");
  }
  const double temperature = reader.magnitude(*setting, setting->value);
  if (reader.units().symbols.name == "atomic" && temperature >= 2 && to_number(setting->value)) {
    reader.warn(*setting, fmt::format("it is in hartree, so {:.3g} K; for kelvin write {}*kelvin",
                                      temperature * reader.units().energy, setting->value));
  }
  return 1 / temperature;
}

std::vector<std::string> species_names(const Reader& reader) {
  std::vector<std::string> names;
  for (const Setting* setting : reader.section("species", limits::keys)) {
    const std::string name = name_of(section_of(setting->key));
    if (std::find(names.begin(), names.end(), name) != names.end()) continue;
    if (names.size() == limits::species) {
      refuse(*setting, fmt::format("over the limit of {} species; use fewer", limits::species));
    }
    names.push_back(name);
  }
  return names;
}

/// Adds a species. With an empty name it is the only one, and [system] describes it.
void add_species(Reader& reader, const std::string& name, System& system) {
  const std::string prefix = "species." + name + ".";
  const auto own_or_shared = [&](const std::string& key) {
    const Setting* own = reader.find(prefix + key);
    return own != nullptr ? own : reader.find("system." + key);
  };
  Species species;
  species.name = name;
  species.count =
      count_or_one(reader, name.empty() ? "system.particles" : prefix + "count", limits::particles);
  species.statistics = static_cast<Statistics>(
      choice(own_or_shared("statistics"), {"distinguishable", "bosons", "fermions"}));
  if (system.particles.size() + static_cast<std::size_t>(species.count) > limits::particles) {
    refuse(
        *reader.section("species." + name, limits::keys)[0],
        fmt::format("the species add up to more than {} particles; use fewer", limits::particles));
  }

  std::vector<double> masses(static_cast<std::size_t>(species.count), 1);
  if (const Setting* mass = own_or_shared("mass")) {
    if (!name.empty() && items_of(*mass).size() > 1) {
      refuse(*mass,
             "a species has one mass; give one number, with a decimal point if it needs one");
    }
    masses = reader.magnitudes(*mass, species.count, species.count == 1 ? "particle" : "particles");
    const auto [lightest, heaviest] = std::minmax_element(masses.begin(), masses.end());
    if (*lightest != *heaviest && species.statistics != Statistics::distinguishable) {
      refuse(*mass, "identical particles cannot differ in mass; give each mass a [species.NAME]");
    }
    if (system.units.name == "mev-fm" && *heaviest < 0.1) {
      reader.warn(*mass,
                  "it is in MeV/c^2, where a nucleon has 939; for mass/hbar^2 use natural units");
    }
  }
  for (const double mass : masses) {
    system.particles.push_back(
        {static_cast<int>(system.species.size()), mass, mass / reader.units().hbar_squared});
  }
  system.species.push_back(species);
}

void read_species(Reader& reader, System& system) {
  const std::vector<std::string> names = species_names(reader);
  for (const std::string& name : names) add_species(reader, name, system);
  if (names.empty()) add_species(reader, "", system);
  for (const std::string key : {"mass", "statistics"}) {
    const Setting* shared = reader.find("system." + key);
    const auto has_own = [&](const Species& species) {
      return reader.find(fmt::format("species.{}.{}", species.name, key)) != nullptr;
    };
    if (shared != nullptr && std::ranges::all_of(system.species, has_own)) {
      reader.warn(*shared,
                  fmt::format("every species has its own, which replaces it; remove it, or "
                              "set species.{}.{}",
                              names[0], key));
    }
  }
  const auto total = static_cast<int>(system.particles.size());
  if (const Setting* particles = reader.find("system.particles");
      particles != nullptr && reader.integer(*particles, 1, limits::particles) != total) {
    refuse(*particles, fmt::format("the species' counts add up to {}; remove this key", total));
  }
}

std::optional<Box> read_box(Reader& reader, const System& system) {
  const auto dimensions = static_cast<std::size_t>(system.dimensions);
  const Setting* cutoff = reader.find_given("system.cutoff");
  std::vector<double> sides;
  if (const Setting* box = reader.find("system.box"); box != nullptr && !is_word(box, "none")) {
    sides =
        reader.magnitudes(*box, system.dimensions, dimensions == 1 ? "dimension" : "dimensions");
  } else if (const Setting* density = reader.find("system.density")) {
    const double volume =
        static_cast<double>(system.particles.size()) / reader.magnitude(*density, density->value);
    sides.assign(dimensions,
                 dimensions == 3 ? std::cbrt(volume) : std::pow(volume, 1.0 / system.dimensions));
  } else if (cutoff != nullptr && !is_word(cutoff, "none")) {
    refuse(*cutoff, "a cutoff needs a periodic box; set box or density, or remove it");
  } else {
    return std::nullopt;
  }

  Box box;
  std::copy(sides.begin(), sides.end(), box.lengths.begin());
  if (is_word(cutoff, "none")) return box;
  const double half = *std::min_element(sides.begin(), sides.end()) / 2;
  const double length = cutoff == nullptr ? half : reader.magnitude(*cutoff, cutoff->value);
  if (length > half * (1 + 1e-12)) {
    refuse(
        *cutoff,
        fmt::format("{} is over half the box, so a pair would meet twice; give at most {}, or none",
                    length, half));
  }
  box.cutoff = std::min(length, half);
  return box;
}

double read_hard_core(Reader& reader, const System& system) {
  const Setting* setting = reader.find("system.hard_core");
  if (setting == nullptr || is_word(setting, "none") ||
      reader.number(*setting, setting->value) == 0)
    return 0;
  const double core = reader.magnitude(*setting, setting->value);
  if (system.box) {
    const Vector& sides = system.box->lengths;
    const double half = *std::min_element(sides.begin(), sides.begin() + system.dimensions) / 2;
    if (core >= half) {
      refuse(*setting,
             fmt::format("{} is half the box or more; give less than {}, or enlarge the box", core,
                         half));
    }
  }
  return core;
}

}  // namespace

System read_particles(Reader& reader) {
  System system;
  system.units = reader.units().symbols;
  system.dimensions = count_or_one(reader, "system.dimensions", 3);
  system.beta = read_beta(reader);
  read_species(reader, system);
  system.box = read_box(reader, system);
  system.hard_core = read_hard_core(reader, system);
  return system;
}

}  // namespace beadwork::config
