#include "config/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/potentials.hpp"
#include "config/values.hpp"

namespace beadwork::config {
namespace {

const UnitSystem& chosen_units(const Setting* setting) {
  std::vector<std::string> names;
  for (const UnitSystem& system : unit_systems()) names.push_back(system.symbols.name);
  return unit_systems()[choice(setting, names)];
}

/// The places of commas that stand directly between two digits.
std::vector<std::size_t> tight_commas(const std::string& text) {
  std::vector<std::size_t> places;
  int depth = 0;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    depth += (text[i] == '(' ? 1 : 0) - (text[i] == ')' ? 1 : 0);
    if (depth == 0 && i > 0 && text[i] == ',' && is_digit(text[i - 1]) && is_digit(text[i + 1])) {
      places.push_back(i);
    }
  }
  return places;
}

}  // namespace

formula::Expr parse_formula(const Setting& setting, const std::string& text,
                            const formula::Scope& scope) {
  try {
    return formula::parse(text, scope);
  } catch (const InputError& error) {
    refuse(setting, error.what());
  }
}

void check_free_name(const Setting& setting) {
  const std::string name = name_of(setting.key);
  static const auto potentials = potential_descriptions();
  const bool is_coordinate = name == "x" || name == "y" || name == "z" || name == "r";
  if (is_coordinate || formula::is_built_in(name) || potentials.contains(name)) {
    refuse(setting, in_quotes(name) + " already has a meaning in formulas; choose another name");
  }
}

void Parameters::set(const Setting& setting, double value) {
  entries_[name_of(setting.key)] = {&setting, value};
}

const Parameters::Entry* Parameters::find(const std::string& name) const {
  auto found = entries_.find(name);
  if (found == entries_.end()) found = entries_.find(upper_case(name));
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<std::string> Parameters::names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const auto& entry : entries_) names.push_back(entry.first);
  return names;
}

Reader::Reader(const Source& source) : source_(source) {
  for (const Setting& setting : source.settings) {
    check_key(setting);
    const auto alternative = alternative_of(setting.key);
    if (const Setting* other = alternative ? find(*alternative) : nullptr) {
      refuse(setting, fmt::format("{} at {} says the same thing; keep one of the two",
                                  name_of(other->key), other->origin));
    }
    by_key_[setting.key] = &setting;
  }
  units_ = &chosen_units(find("system.units"));
  evaluate_parameters();
}

/// Parameters may name each other in any order, so each waits for those that it names.
void Reader::evaluate_parameters() {
  const std::vector<const Setting*> all = section("parameters", limits::parameters);
  for (const Setting* setting : all) {
    check_free_name(*setting);
    parameters_.set(*setting, 0);
  }
  constant_names_ = parameters_.names();
  if (units_->energy > 0) {
    for (const std::string& name : unit_names()) constant_names_.push_back(name);
  }

  std::map<const Setting*, std::set<const Setting*>> awaited;
  for (const Setting* setting : all) {
    for (const std::string& name : formula::names_in(setting->value)) {
      if (const auto* other = parameters_.find(name)) awaited[setting].insert(other->setting);
    }
  }
  std::vector<const Setting*> pending = all;
  while (!pending.empty()) {
    const auto ready = std::find_if(pending.begin(), pending.end(),
                                    [&](const Setting* s) { return awaited[s].empty(); });
    if (ready == pending.end()) {
      // Following what each awaits for long enough ends inside a circle.
      const Setting* member = pending[0];
      for (std::size_t i = 0; i < all.size(); ++i) member = *awaited[member].begin();
      refuse(*member, "it depends on itself; give one parameter of the circle a number");
    }
    const Setting* setting = *ready;
    pending.erase(ready);
    parameters_.set(*setting, number(*setting, setting->value));
    for (auto& entry : awaited) entry.second.erase(setting);
  }
}

const Setting* Reader::find(const std::string& key) const {
  const auto found = by_key_.find(key);
  return found == by_key_.end() ? nullptr : found->second;
}

const Setting* Reader::find_given(const std::string& key) const {
  const Setting* setting = find(key);
  return is_word(setting, "auto") ? nullptr : setting;
}

std::vector<const Setting*> Reader::section(const std::string& name, std::size_t limit) const {
  const std::string prefix = name + ".";
  std::vector<const Setting*> settings;
  for (const Setting& setting : source_.settings) {
    if (!setting.key.starts_with(prefix)) continue;
    if (settings.size() == limit) {
      refuse(setting, fmt::format("[{}] is over its limit of {} keys; use fewer", name, limit));
    }
    settings.push_back(&setting);
  }
  return settings;
}

const Attachment& Reader::attachment(const Setting& setting, const std::string& name) const {
  for (const Attachment& attachment : source_.attachments) {
    if (attachment.name == name) return attachment;
  }
  refuse(setting, "the file " + in_quotes(name) + " was not loaded; name it in the config itself");
}

std::optional<double> Reader::unit(const std::string& name) const {
  if (units_->energy == 0 && unit_systems().back().size_of(name)) {
    throw InputError(in_quotes(name) + " has no size in natural units; set system.units");
  }
  return units_->size_of(name);
}

double Reader::number(const Setting& setting, const std::string& text) {
  if (const auto plain = to_number(text); plain && text.find_first_of("dD") == std::string::npos) {
    return *plain;
  }
  formula::Scope scope;
  scope.names = constant_names_;
  if (units_->energy > 0)
    scope.synonyms = {{"K", "kelvin"}, {"Ha", "hartree"}, {"A", "angstrom"}, {"u", "amu"}};
  scope.value = [&](const std::string& name) -> std::optional<formula::Expr> {
    if (const auto* parameter = parameters_.find(name)) {
      use(*parameter->setting, name);
      return parameter->value;
    }
    if (lower_case(name) == "auto") throw InputError("it cannot be auto; give a number");
    return unit(name);
  };
  return formula::evaluate(parse_formula(setting, text, scope), {});
}

double Reader::magnitude(const Setting& setting, const std::string& text) {
  const double value = number(setting, text);
  if (value <= 0) refuse(setting, fmt::format("{} is not positive; give a value above 0", value));
  if (value < limits::smallest || value > limits::largest) {
    refuse(setting, fmt::format("{} is outside the limits of {:g} to {:g}; check it, or choose "
                                "units that bring it nearer 1",
                                value, limits::smallest, limits::largest));
  }
  return value;
}

std::vector<double> Reader::magnitudes(const Setting& setting, int count,
                                       const std::string& things) {
  const std::vector<std::string> items = items_of(setting);
  const auto wanted = static_cast<std::size_t>(count);
  const std::vector<std::size_t> tight = tight_commas(setting.value);
  const bool may_be_decimal = !tight.empty() && setting.value.find('.') == std::string::npos;
  if (items.size() != 1 && items.size() != wanted) {
    refuse(setting, fmt::format("it lists {} values for {} {}; give one for all or one for each{}",
                                items.size(), count, things,
                                may_be_decimal ? ", and write a decimal comma as a point" : ""));
  }
  // "4,0026" and "1,5, 2,5" have decimal commas; "1,5" may have one.
  const auto starts_with_zero = [&](std::size_t comma) { return setting.value[comma + 1] == '0'; };
  if (may_be_decimal && ((2 * tight.size() == items.size() && items.size() > 2) ||
                         std::any_of(tight.begin(), tight.end(), starts_with_zero))) {
    refuse(setting, "it seems to have a decimal comma; write points, and \", \" between values");
  }
  if (may_be_decimal && items.size() == 2) {
    warn(setting, fmt::format("read as the two values {0} and {1}; write \"{0}, {1}\" to confirm "
                              "that, or {0}.{1} for one value",
                              items[0], items[1]));
  }
  std::vector<double> values;
  values.reserve(wanted);
  for (const std::string& item : items) values.push_back(magnitude(setting, item));
  values.resize(wanted, values[0]);
  return values;
}

std::int64_t Reader::integer(const Setting& setting, std::int64_t least, std::int64_t most) {
  const std::string& text = setting.value;
  if (text.size() > 4 && text.size() < 8 && text.ends_with(".000") && is_digit(text[0])) {
    refuse(setting,
           in_quotes(text) + " may have a thousands separator; write it without the point");
  }
  const double value = number(setting, text);
  const double whole = std::round(value);
  if (std::abs(value - whole) > 1e-14 * std::abs(whole) || whole < static_cast<double>(least) ||
      whole > static_cast<double>(most)) {
    refuse(setting,
           fmt::format("{} is not allowed; give a whole number from {} to {}", value, least, most));
  }
  return static_cast<std::int64_t>(whole);
}

std::optional<int> Reader::optional_integer(const std::string& key, int least, int most) {
  const Setting* setting = find_given(key);
  if (setting == nullptr) return std::nullopt;
  return static_cast<int>(integer(*setting, least, most));
}

void Reader::use(const Setting& parameter, const std::string& name) {
  used_.insert(&parameter);
  if (name != name_of(parameter.key)) warn(parameter, "formulas read it as " + in_quotes(name));
}

void Reader::warn(const Setting& setting, const std::string& text) {
  const std::string warning = located(setting, text);
  if (std::find(warnings_.begin(), warnings_.end(), warning) == warnings_.end()) {
    warnings_.push_back(warning);
  }
}

}  // namespace beadwork::config
