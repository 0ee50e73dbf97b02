// Gives the names in a config's formulas their meanings. Everything here throws InputError.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/reader.hpp"
#include "config/tables.hpp"

namespace beadwork::config {

/// `inf` may be a branch in a potential only.
enum class Purpose { potential, other };

class Formulas {
 public:
  /// Reads the tables and the species' parameters. `system` has its particles, and receives the
  /// value of every parameter that a formula names.
  Formulas(Reader& reader, System& system);

  /// In x, y, z, r and m, with the parameters of the species if there is one.
  formula::Expr of_particle(const Setting& setting, const std::string& text,
                            std::optional<std::size_t> species, Purpose purpose);

  /// In r, with the masses and parameters of two species as m1, m2, charge1, charge2.
  formula::Expr of_pair(const Setting& setting, std::size_t first, std::size_t second);

  /// In r alone, for pairs of any species.
  formula::Expr of_any_pair(const Setting& setting);

  /// In x1, y2, distances such as r12, and masses and parameters such as m3 and charge3.
  formula::Expr of_all(const Setting& setting);

  /// Warns of parameters and tables that nothing used.
  void report_unused();

 private:
  using Value = std::optional<formula::Expr>;
  using Lookup = std::function<Value(const std::string&)>;

  formula::Expr parse(const Setting& setting, const std::string& text, formula::Scope scope,
                      const Lookup& own, const Lookup& of_species);
  formula::Expr run_time(const std::string& key, double value);
  Value parameter(const Parameters& parameters, const std::string& name);
  Value species_parameter(std::size_t species, const std::string& name);
  formula::Expr species_mass(std::size_t species);
  [[nodiscard]] bool is_species_parameter(const std::string& name) const;
  [[nodiscard]] Value distance_named(const std::string& name) const;
  [[nodiscard]] formula::Expr coordinate(char axis, const std::string& suffix) const;

  Reader& reader_;
  System& system_;
  std::vector<Parameters> species_parameters_;
  Functions functions_;
  std::size_t operations_ = 0;
};

}  // namespace beadwork::config
