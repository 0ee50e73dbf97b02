// Finds where a formula may fail to be smooth.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

/// The formula is smooth in `inputs` except, perhaps, where one of these changes sign or is zero.
struct Seams {
  std::vector<Expr> switches;  ///< `a - b` for each comparison; arguments of sign, floor and such
  std::vector<Expr> kinks;     ///< Arguments of abs; `a - b` for each min and max
  std::vector<Expr> poles;     ///< Bases of negative and fractional powers; arguments of log
};

Seams seams(const Expr& formula, const std::set<std::string>& inputs);

}  // namespace beadwork::formula
