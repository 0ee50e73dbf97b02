// Systems with exact answers, from data/cases.json.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::services {

struct Answers {
  std::map<std::string, double> numbers;  ///< By the name of the observable that gives each.
  std::vector<double> correlation;        ///< Of x, at `correlation_slices`.
  double gap = 0;                         ///< Zero if it is not known.
};

struct Case {
  std::string name;
  int slices = 0;
  bool exchange = false;
  config::Source source;  ///< The system with the observable `r2`; no [path] and no [run].
  Answers finite;         ///< With the primitive action on `slices` slices.
  Answers continuum;
  std::vector<int> correlation_slices;

  /// The config with further `section.key=value` settings.
  [[nodiscard]] config::Config with(const std::vector<std::string>& settings) const;
  /// The same, with the primitive action on the case's slices.
  [[nodiscard]] config::Config at_its_slices(std::vector<std::string> settings) const;
};

const std::vector<Case>& exact_cases();
/// Throws std::out_of_range for an unknown name.
const Case& exact_case(const std::string& name);

}  // namespace beadwork::services
