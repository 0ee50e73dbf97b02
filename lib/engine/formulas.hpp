// The user's formulas and their derivatives, as the OpenCL functions that kernels/terms.cl lists.
#pragma once

#include <string>
#include <vector>

#include "engine/model.hpp"

namespace beadwork::engine {

struct Formulas {
  std::string source;             ///< The same for configs that differ only in their numbers.
  std::vector<double> constants;  ///< What the code reads as `constants[k]`.
  std::vector<double> tables;
  /// Rough counts of operations, for one value.
  int external_cost = 0, pair_cost = 0, many_body_cost = 0;
  int pair_kinds = 0;  ///< Different pair formulas.
};

Formulas write_formulas(const Model& model);

}  // namespace beadwork::engine
