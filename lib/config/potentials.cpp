#include "config/potentials.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "config/ini.hpp"
#include "config/keys.hpp"
#include "config/values.hpp"
#include "embedded/embedded.hpp"

namespace beadwork::config {
namespace {

using formula::Expr;

struct Definition {
  std::string about, energy, length;
  std::vector<std::string> arguments;
  std::vector<std::pair<std::string, std::string>> steps;  ///< The last is `formula`.
};

std::map<std::string, Definition> read_definitions() {
  const std::string file = "data/potentials.ini";
  std::map<std::string, Definition> all;
  const Ini ini = read_ini(embedded_file(file), file);
  for (const Setting& setting : ini.settings) {
    Definition& definition = all[section_of(setting.key)];
    const std::string name = name_of(setting.key);
    if (name == "about") {
      definition.about = setting.value;
    } else if (name == "energy") {
      definition.energy = setting.value;
    } else if (name == "length") {
      definition.length = setting.value;
    } else if (name == "arguments") {
      definition.arguments = items_of(setting);
    } else {
      definition.steps.emplace_back(name, setting.value);
    }
  }
  return all;
}

const std::map<std::string, Definition>& definitions() {
  static const std::map<std::string, Definition> all = read_definitions();
  return all;
}

/// The potential of the given arguments, in its own units.
Expr write_out(const Definition& definition, const std::vector<Expr>& arguments) {
  std::map<std::string, Expr> known;
  for (std::size_t i = 0; i < arguments.size(); ++i) known[definition.arguments[i]] = arguments[i];
  formula::Scope scope;
  scope.value = [&](const std::string& name) { return known.at(name); };
  for (const auto& [name, text] : definition.steps) known[name] = formula::parse(text, scope);
  return known.at("formula");
}

}  // namespace

std::map<std::string, formula::Callable> named_potentials(const UnitSystem& units) {
  std::map<std::string, formula::Callable> functions;
  for (const auto& entry : definitions()) {
    const auto apply =
        [&entry, energy = units.size_of(entry.second.energy),
         length = units.size_of(entry.second.length)](const std::vector<Expr>& arguments) {
          const auto& [name, definition] = entry;
          if (definition.energy.empty()) return write_out(definition, arguments);
          if (!energy || !length) {
            throw InputError(
                fmt::format("{} is fitted in {} and {}, which natural units lack; set units = "
                            "kelvin-angstrom or atomic",
                            name, definition.energy, definition.length));
          }
          return *energy * write_out(definition, {arguments[0] / *length});
        };
    functions[entry.first] = {entry.second.arguments, apply};
  }
  return functions;
}

std::map<std::string, std::string> potential_descriptions() {
  std::map<std::string, std::string> descriptions;
  for (const auto& [name, definition] : definitions()) descriptions[name] = definition.about;
  return descriptions;
}

}  // namespace beadwork::config
