// What a run measures.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"

namespace beadwork::config {
namespace {

std::vector<Density> read_densities(const Setting* setting, int dimensions) {
  if (setting == nullptr || is_word(setting, "none") || is_word(setting, "false")) return {};
  const std::vector<std::string> names{"x", "y", "z", "r", "xy", "xz", "yz"};  // as enumerated
  std::vector<Density> densities;
  for (const std::string& item : items_of(*setting)) {
    const Setting one{setting->key, lower_case(item) == "radial" ? "r" : item, setting->origin};
    const std::size_t index = choice(&one, names);
    if (names[index].back() - 'x' >= dimensions) {
      refuse(*setting, fmt::format("there is no {} with dimensions = {}; remove it",
                                   names[index].back(), dimensions));
    }
    const auto density = static_cast<Density>(index);
    if (std::count(densities.begin(), densities.end(), density) == 0) densities.push_back(density);
  }
  return densities;
}

/// Refuses a name that the program or another formula has, in any case, and takes it.
void claim_name(const Setting& setting, std::set<std::string>& taken) {
  const std::string name = lower_case(name_of(setting.key));
  if (name.starts_with("gap_") || name.starts_with("kinetic_energy_") ||
      !taken.insert(name).second) {
    refuse(setting, "another observable has this name; choose another");
  }
}

void read_formulas(Reader& reader, Formulas& formulas, const System& system, Measure& measure) {
  std::set<std::string> taken{"energy",
                              "kinetic_energy",
                              "potential_energy",
                              "energy_per_particle",
                              "internal_energy",
                              "heat_capacity",
                              "pressure",
                              "sign",
                              "superfluid_fraction",
                              "pair_correlation",
                              "structure_factor",
                              "cycle_lengths"};
  const auto of_particle = [&](const Setting& setting) {
    return NamedFormula{name_of(setting.key),
                        formulas.of_particle(setting, setting.value, std::nullopt, Purpose::other)};
  };
  for (const Setting* setting : reader.section("observables", limits::observables)) {
    claim_name(*setting, taken);
    measure.observables.push_back(of_particle(*setting));
  }
  for (const Setting* setting : reader.section("pair_observables", limits::observables)) {
    claim_name(*setting, taken);
    if (system.particles.size() < 2) refuse(*setting, "one particle has no pairs; set particles");
    measure.pair_observables.push_back({name_of(setting->key), formulas.of_any_pair(*setting)});
  }
  // A correlator may share an observable's name: its number is reported as gap_NAME.
  std::set<std::string> correlators;
  for (const Setting* setting : reader.section("correlators", limits::observables)) {
    claim_name(*setting, correlators);
    measure.correlators.push_back(of_particle(*setting));
  }
}

}  // namespace

Measure read_measure(Reader& reader, Formulas& formulas, const System& system) {
  const auto request = [&](const std::string& key, bool is_possible, const std::string& otherwise) {
    const Setting* setting = reader.find("measure." + key);
    if (setting == nullptr || !flag(setting)) return false;
    if (!is_possible) refuse(*setting, otherwise);
    return true;
  };
  Measure measure;
  measure.heat_capacity = flag(reader.find("measure.heat_capacity"));
  measure.pressure =
      request("pressure", system.box.has_value(), "it needs a periodic box; set box or density");
  measure.pair_correlation = request("pair_correlation", system.particles.size() > 1,
                                     "one particle has no pairs; set particles");
  measure.structure_factor = flag(reader.find("measure.structure_factor"));
  measure.densities = read_densities(reader.find("measure.density"), system.dimensions);
  const bool on_plane = std::any_of(measure.densities.begin(), measure.densities.end(),
                                    [](Density density) { return density >= Density::xy; });
  measure.bins =
      reader.optional_integer("measure.bins", 2, on_plane ? limits::plane_bins : limits::bins)
          .value_or(measure.bins);
  if (const Setting* snapshots = reader.find("measure.snapshots")) {
    const bool is_flag = is_word(snapshots, "true") || is_word(snapshots, "false");
    measure.snapshots =
        static_cast<int>(is_flag ? static_cast<std::int64_t>(flag(snapshots))
                                 : reader.integer(*snapshots, 0, limits::snapshots));
  }
  read_formulas(reader, formulas, system, measure);
  return measure;
}

std::vector<std::string> observable_names(const System& system, const Measure& measure) {
  std::vector<std::string> names{"energy", "kinetic_energy", "potential_energy",
                                 "energy_per_particle"};
  bool is_free = !system.box && system.walls.empty() && system.particles.size() > 1;
  for (const Species& species : system.species) {
    is_free = is_free && species.external.is_zero();
    if (!species.name.empty()) names.push_back("kinetic_energy_" + species.name);
  }
  if (is_free) names.emplace_back("internal_energy");
  if (measure.heat_capacity) names.emplace_back("heat_capacity");
  if (measure.pressure) names.emplace_back("pressure");
  if (system.has(Statistics::fermions)) names.emplace_back("sign");
  if (system.has(Statistics::bosons)) names.emplace_back("superfluid_fraction");
  for (const NamedFormula& named : measure.observables) names.push_back(named.name);
  for (const NamedFormula& named : measure.pair_observables) names.push_back(named.name);
  for (const NamedFormula& named : measure.correlators) names.push_back("gap_" + named.name);
  return names;
}

}  // namespace beadwork::config
