// A config's settings, with the parameters and units that give its numbers their values.
// Everything here throws InputError.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "config/keys.hpp"
#include "config/units.hpp"
#include "formula/parse.hpp"

namespace beadwork::config {

/// Numbers that the user named: those of [parameters], or of one species.
class Parameters {
 public:
  struct Entry {
    const Setting* setting = nullptr;
    double value = 0;
  };

  void set(const Setting& setting, double value);

  /// The parameter of this name, or else of this name in capitals.
  [[nodiscard]] const Entry* find(const std::string& name) const;

  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::map<std::string, Entry> entries_;
};

class Reader {
 public:
  /// Checks the keys, and evaluates the parameters. The source must outlive the reader.
  explicit Reader(const Source& source);

  /// Null if the key is not set.
  [[nodiscard]] const Setting* find(const std::string& key) const;

  /// Null also if the value is `auto`.
  [[nodiscard]] const Setting* find_given(const std::string& key) const;

  /// The settings whose keys start with `name` and a dot, in the order typed.
  [[nodiscard]] std::vector<const Setting*> section(const std::string& name,
                                                    std::size_t limit) const;

  [[nodiscard]] const Attachment& attachment(const Setting& setting, const std::string& name) const;
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const UnitSystem& units() const { return *units_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

  /// The value of a constant formula in the setting.
  double number(const Setting& setting, const std::string& text);

  /// As `number`, and positive and not absurd.
  double magnitude(const Setting& setting, const std::string& text);

  /// One magnitude for each of `count` things, which the user may give as one for all.
  std::vector<double> magnitudes(const Setting& setting, int count, const std::string& things);

  std::int64_t integer(const Setting& setting, std::int64_t least, std::int64_t most);

  /// Empty if the key is not set or is `auto`.
  std::optional<int> optional_integer(const std::string& key, int least, int most);

  /// A unit's size. Empty for another name; throws under natural units.
  [[nodiscard]] std::optional<double> unit(const std::string& name) const;

  /// Notes that a formula uses the parameter, under this name.
  void use(const Setting& parameter, const std::string& name);
  [[nodiscard]] bool is_used(const Setting& parameter) const { return used_.contains(&parameter); }

  void warn(const Setting& setting, const std::string& text);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void evaluate_parameters();

  const Source& source_;
  std::map<std::string, const Setting*> by_key_;
  const UnitSystem* units_ = nullptr;
  Parameters parameters_;
  std::vector<std::string> constant_names_;
  std::set<const Setting*> used_;
  std::vector<std::string> warnings_;
};

/// Parses text of the setting, and gives a failure the setting's place.
formula::Expr parse_formula(const Setting& setting, const std::string& text,
                            const formula::Scope& scope);

/// Refuses a name for a parameter or table that formulas already give a meaning.
void check_free_name(const Setting& setting);

}  // namespace beadwork::config
