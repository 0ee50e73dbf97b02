#include "config/formulas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"

namespace beadwork::config {
namespace {

using formula::Expr;

constexpr std::string_view axes = "xyz";

/// A particle's number from 1 to `count`, as an index from zero.
std::optional<std::size_t> particle_numbered(std::string_view digits, std::size_t count) {
  if (digits.empty() || digits[0] == '0' || !std::all_of(digits.begin(), digits.end(), is_digit)) {
    return std::nullopt;
  }
  const double number = to_number(digits).value_or(0);
  if (number < 1 || number > static_cast<double>(count)) return std::nullopt;
  return static_cast<std::size_t>(number) - 1;
}

/// The ways to read a name as a stem and a particle: `q12` is `q` of 12, or `q1` of 2.
std::vector<std::pair<std::string, std::size_t>> numbered_readings(const std::string& name,
                                                                   std::size_t count) {
  std::vector<std::pair<std::string, std::size_t>> readings;
  for (std::size_t digits = std::min<std::size_t>(2, name.size() - 1); digits > 0; --digits) {
    const std::size_t split = name.size() - digits;
    if (const auto particle = particle_numbered(name.substr(split), count)) {
      readings.emplace_back(name.substr(0, split), *particle);
    }
  }
  return readings;
}

bool is_axis(const std::string& name) {
  return name.size() == 1 && axes.find(name[0]) != std::string_view::npos;
}

std::optional<Expr> nothing(const std::string& /*name*/) { return std::nullopt; }

}  // namespace

Formulas::Formulas(Reader& reader, System& system)
    : reader_(reader),
      system_(system),
      species_parameters_(system.species.size()),
      functions_(read_functions(reader)) {
  for (std::size_t i = 0; i < system.species.size(); ++i) {
    for (const Setting* setting :
         reader.section("species." + system.species[i].name, limits::parameters)) {
      const std::string name = name_of(setting->key);
      if (is_species_key(name)) continue;
      check_free_name(*setting);
      if (name == "m") refuse(*setting, "\"m\" is the mass in formulas; set it as mass");
      try {
        species_parameters_[i].set(*setting, reader.number(*setting, setting->value));
      } catch (const InputError&) {
        if (const auto key = closest(name, species_keys())) {
          refuse(*setting, "unknown key; did you mean " + in_quotes(*key) + "?");
        }
        throw;
      }
    }
  }
}

Expr Formulas::run_time(const std::string& key, double value) {
  system_.parameters[key] = value;
  return formula::variable(key);
}

Formulas::Value Formulas::parameter(const Parameters& parameters, const std::string& name) {
  const Parameters::Entry* entry = parameters.find(name);
  if (entry == nullptr) return std::nullopt;
  reader_.use(*entry->setting, name);
  return run_time(section_of(entry->setting->key) + "." + name, entry->value);
}

bool Formulas::is_species_parameter(const std::string& name) const {
  return std::any_of(
      species_parameters_.begin(), species_parameters_.end(),
      [&](const Parameters& parameters) { return parameters.find(name) != nullptr; });
}

/// A value under [parameters] serves the species that do not have their own.
Formulas::Value Formulas::species_parameter(std::size_t species, const std::string& name) {
  if (Value own = parameter(species_parameters_[species], name)) return own;
  if (!is_species_parameter(name)) return std::nullopt;
  if (Value shared = parameter(reader_.parameters(), name)) return shared;
  throw InputError(fmt::format("species {0} has no {1}; set it under [species.{0}]",
                               system_.species[species].name, in_quotes(name)));
}

Expr Formulas::species_mass(std::size_t species) {
  std::optional<double> mass;
  for (const Particle& particle : system_.particles) {
    if (static_cast<std::size_t>(particle.species) != species) continue;
    if (mass.value_or(particle.mass) != particle.mass) {
      throw InputError(
          "m1 and m2 cannot come from a list of masses; give each mass a [species.NAME]");
    }
    mass = particle.mass;
  }
  const std::string& name = system_.species[species].name;
  return run_time(name.empty() ? "system.mass" : "species." + name + ".mass", mass.value_or(1));
}

Expr Formulas::coordinate(char axis, const std::string& suffix) const {
  const std::size_t needed = axes.find(axis) + 1;
  if (needed > static_cast<std::size_t>(system_.dimensions)) {
    throw InputError(
        fmt::format("there is no \"{}{}\" in {} dimension{}; remove it, or set dimensions = {}",
                    axis, suffix, system_.dimensions, system_.dimensions == 1 ? "" : "s", needed));
  }
  return formula::variable(axis + suffix);
}

Expr Formulas::parse(const Setting& setting, const std::string& text, formula::Scope scope,
                     const Lookup& own, const Lookup& of_species) {
  for (const std::string& name : reader_.parameters().names()) scope.names.push_back(name);
  scope.value = [&](const std::string& name) -> Value {
    const bool is_parameter = reader_.find("parameters." + name) != nullptr;
    if (Value value = own(name)) {
      if (!is_parameter) return value;
      throw InputError(in_quotes(name) +
                       " is a mass or coordinate here, and also a parameter; rename the parameter");
    }
    if (Value value = of_species(name)) return value;
    if (is_species_parameter(name)) {
      throw InputError(in_quotes(name) + " belongs to a species; use it in external, or as " +
                       name + "1 and " + name + "2 in pair and potential");
    }
    if (Value value = parameter(reader_.parameters(), name)) return value;
    return reader_.unit(name);
  };
  Expr result = parse_formula(setting, text, scope);
  // The text counts too, so that rereading it for each species cannot take long.
  operations_ += std::max(formula::node_count(result), text.size() / 4);
  if (operations_ > limits::operations) {
    refuse(setting,
           fmt::format("the formulas, written out for every species, exceed {} operations; "
                       "shorten them, or use a table",
                       limits::operations));
  }
  return result;
}

Expr Formulas::of_particle(const Setting& setting, const std::string& text,
                           std::optional<std::size_t> species, Purpose purpose) {
  const std::string_view used_axes = axes.substr(0, static_cast<std::size_t>(system_.dimensions));
  formula::Scope scope{{}, {"r", "m"}, functions_.general, purpose == Purpose::potential};
  for (const char axis : used_axes) scope.names.emplace_back(1, axis);
  if (species) {
    for (const std::string& name : species_parameters_[*species].names())
      scope.names.push_back(name);
  }
  const auto own = [&](const std::string& name) -> Value {
    if (is_axis(name)) return coordinate(name[0], "");
    if (name == "m") return formula::variable("m");
    if (name != "r") return std::nullopt;
    Expr squared;
    for (const char axis : used_axes) squared = squared + pow(coordinate(axis, ""), 2);
    return sqrt(squared);
  };
  return parse(setting, text, scope, own, [&](const std::string& name) {
    return species ? species_parameter(*species, name) : std::nullopt;
  });
}

Expr Formulas::of_pair(const Setting& setting, std::size_t first, std::size_t second) {
  formula::Scope scope{{}, {"r", "m1", "m2"}, functions_.of_pairs, true};
  for (const std::string& name : species_parameters_[first].names())
    scope.names.push_back(name + "1");
  for (const std::string& name : species_parameters_[second].names())
    scope.names.push_back(name + "2");
  const auto own = [&](const std::string& name) -> Value {
    if (is_axis(name)) {
      throw InputError("a pair has no " + in_quotes(name) +
                       "; use its distance r, or system.potential");
    }
    if (name == "m1" || name == "m2") return species_mass(name == "m1" ? first : second);
    return name == "r" ? Value(formula::variable("r", true)) : std::nullopt;
  };
  return parse(setting, setting.value, scope, own, [&](const std::string& name) -> Value {
    if (name.back() != '1' && name.back() != '2') return std::nullopt;
    return species_parameter(name.back() == '1' ? first : second, name.substr(0, name.size() - 1));
  });
}

Expr Formulas::of_any_pair(const Setting& setting) {
  const auto own = [](const std::string& name) {
    return name == "r" ? Value(formula::variable("r", true)) : std::nullopt;
  };
  return parse(setting, setting.value, {{}, {"r"}, functions_.of_pairs, false}, own, nothing);
}

/// `r12` for particles up to 9, and `r1_12` for any.
Formulas::Value Formulas::distance_named(const std::string& name) const {
  const std::size_t gap = name.find('_');
  if (name[0] != 'r' || (gap == std::string::npos && name.size() != 3)) return std::nullopt;
  const bool has_gap = gap != std::string::npos;
  const auto i = particle_numbered(name.substr(1, has_gap ? gap - 1 : 1), system_.particles.size());
  const auto j = particle_numbered(name.substr(has_gap ? gap + 1 : 2), system_.particles.size());
  if (!i || !j || i == j) return std::nullopt;
  Expr squared;
  for (const char axis : axes.substr(0, static_cast<std::size_t>(system_.dimensions))) {
    const Expr difference = coordinate(axis, std::to_string(std::min(*i, *j) + 1)) -
                            coordinate(axis, std::to_string(std::max(*i, *j) + 1));
    squared = squared + pow(difference, 2);
  }
  return sqrt(squared);
}

Expr Formulas::of_all(const Setting& setting) {
  const std::size_t count = system_.particles.size();
  const auto own = [&](const std::string& name) -> Value {
    if (Value distance = distance_named(name)) return distance;
    for (const auto& [stem, particle] : numbered_readings(name, count)) {
      const std::string number = std::to_string(particle + 1);
      if (is_axis(stem)) return coordinate(stem[0], number);
      if (stem == "m") return run_time("system.mass." + number, system_.particles[particle].mass);
    }
    const bool is_misnumbered = (is_axis(name.substr(0, 1)) || name[0] == 'r') &&
                                name.find_first_not_of("0123456789_", 1) == std::string::npos;
    if (is_misnumbered && reader_.parameters().find(name) == nullptr) {
      throw InputError(
          fmt::format("{} names no coordinate or distance of the {} particles; write x1 "
                      "for a coordinate, and r12 or r1_2 for a distance",
                      in_quotes(name), count));
    }
    return std::nullopt;
  };
  const auto of_species = [&](const std::string& name) -> Value {
    for (const auto& [stem, particle] : numbered_readings(name, count)) {
      const auto species = static_cast<std::size_t>(system_.particles[particle].species);
      if (Value value = species_parameter(species, stem)) return value;
    }
    return std::nullopt;
  };
  return parse(setting, setting.value, {{}, {"x1", "r12", "m1"}, functions_.general, true}, own,
               of_species);
}

void Formulas::report_unused() {
  for (const Setting& setting : reader_.source().settings) {
    const std::string name = name_of(setting.key);
    const bool of_species = setting.key.starts_with("species.");
    const bool is_named =
        of_species ? !is_species_key(name)
                   : setting.key.starts_with("parameters.") || setting.key.starts_with("tables.");
    if (!is_named || reader_.is_used(setting)) continue;
    if (const auto key = closest(name == "particles" ? "count" : name, species_keys());
        key && of_species) {
      refuse(setting, "no formula uses it as a parameter; did you mean " + in_quotes(*key) + "?");
    }
    reader_.warn(setting, "nothing uses it; check its spelling and its section");
  }
}

}  // namespace beadwork::config
