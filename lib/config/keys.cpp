#include "config/keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"

namespace beadwork::config {
namespace {

struct Section {
  std::string name;
  std::vector<std::string> keys;  ///< Empty where the user chooses the names.
};

const std::vector<Section>& sections() {
  static const std::vector<Section> all{
      {"system",
       {"units", "particles", "dimensions", "mass", "beta", "temperature", "statistics", "external",
        "pair", "potential", "box", "density", "cutoff", "walls", "hard_core", "start", "spacing"}},
      {"path", {"slices", "time_step", "action"}},
      {"run",
       {"walkers", "moves", "warmup", "error", "sweeps", "time", "seed", "precision",
        "checkpoint"}},
      {"launch", {"chunk", "launches_per_flush", "queues", "work_group", "vector_width"}},
      {"measure",
       {"heat_capacity", "pressure", "pair_correlation", "structure_factor", "density", "bins",
        "snapshots"}},
      {"parameters", {}},
      {"species", {}},
      {"pairs", {}},
      {"tables", {}},
      {"observables", {}},
      {"pair_observables", {}},
      {"correlators", {}},
  };
  return all;
}

const Section* find_section(std::string_view key) {
  for (const Section& section : sections()) {
    if (section.name == key.substr(0, key.find('.'))) return &section;
  }
  return nullptr;
}

bool contains(const std::vector<std::string>& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// `it belongs under [run]`, or nothing if no section has the key.
std::string home_of(const std::string& name) {
  for (const Section& section : sections()) {
    if (contains(section.keys, name)) return "it belongs under [" + section.name + "]";
  }
  return "";
}

void check_name(const std::string& name, const std::string& origin) {
  if (is_identifier(name) && name.size() <= limits::name_length) return;
  throw InputError(
      fmt::format("{}: {} cannot be a name; use up to {} ASCII letters, digits and underscores, "
                  "with no digit first",
                  origin, in_quotes(name), limits::name_length));
}

}  // namespace

const std::vector<std::string>& species_keys() {
  static const std::vector<std::string> keys{"count", "mass", "statistics", "external"};
  return keys;
}

bool is_species_key(const std::string& name) { return contains(species_keys(), name); }

std::string section_of(const std::string& key) {
  const std::size_t dot = key.rfind('.');
  return dot == std::string::npos ? "" : key.substr(0, dot);
}

std::string name_of(const std::string& key) { return key.substr(key.rfind('.') + 1); }

std::string canonical_key(std::string_view key) {
  std::string lower = lower_case(key);
  const Section* section = find_section(lower);
  if (section == nullptr || !section->keys.empty()) return lower;
  std::string result = section->name + std::string(key.substr(section->name.size()));
  if (section->name == "species" && is_species_key(name_of(lower))) {
    return section_of(result) + "." + name_of(lower);
  }
  if (section->name == "pairs") return replace_all(result, " ", "");
  return result;
}

std::optional<std::string> alternative_of(const std::string& key) {
  for (const auto& [one, other] :
       {std::pair{"system.beta", "system.temperature"}, std::pair{"system.box", "system.density"},
        std::pair{"path.slices", "path.time_step"}}) {
    if (key == one) return other;
    if (key == other) return one;
  }
  return std::nullopt;
}

bool names_file(const std::string& key) {
  return key == "system.start" || key.starts_with("tables.");
}

void check_section(const std::string& section, const std::string& origin) {
  if (section == "species") {
    throw InputError(origin + ": the species has no name; write [species.NAME]");
  }
  if (section.starts_with("species.")) {
    check_name(section.substr(section.find('.') + 1), origin);
    return;
  }
  std::vector<std::string> names;
  for (const Section& known : sections()) names.push_back(known.name);
  if (contains(names, section)) return;
  throw InputError(origin + ": unknown section " + in_quotes(section) + "; " +
                   did_you_mean(section, names, "the sections are " + join(names)));
}

void check_key(const Setting& setting) {
  const std::string section = section_of(setting.key);
  const std::string name = name_of(setting.key);
  const std::string home = home_of(name);
  if (section.empty()) {
    throw InputError(setting.origin + ": " + in_quotes(name) + " is in no section; " +
                     (home.empty() ? "put it under one such as [system]" : home));
  }
  check_section(section, setting.origin);
  const std::vector<std::string>& keys = find_section(section)->keys;
  if (keys.empty() && section != "pairs") check_name(name, setting.origin);
  if (!keys.empty() && !contains(keys, name)) {
    const std::string remedy =
        home.empty() ? did_you_mean(name, keys, "its keys are " + join(keys)) : home;
    throw InputError(fmt::format("{}: unknown key {} in [{}]; {}", setting.origin, in_quotes(name),
                                 section, remedy));
  }
  if (setting.value.empty()) refuse(setting, "the value is missing; give one, or remove the key");
}

std::string located(const Setting& setting, const std::string& text) {
  if (setting.origin == "--" + setting.key) return setting.origin + ": " + text;
  return setting.origin + ": " + setting.key + ": " + text;
}

void refuse(const Setting& setting, const std::string& text) {
  throw InputError(located(setting, text));
}

}  // namespace beadwork::config
