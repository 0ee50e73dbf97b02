// Writes formulas as straight-line OpenCL C. No text of the user's appears in the output.
//
// The code relies on these names from kernels/: the type `real` (a float or double, scalar or
// vector), the macro `NUMBER(1.5)` for a literal of that type, `real_NAME(...)` for every function,
// and `table_value(tables, first, knots, order, x)` for a spline or its derivative.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

struct Assignment {
  std::string target;  ///< An OpenCL lvalue of type `real`.
  Expr value;
};

/// What emitted code reads at run time. Several calls of `emit` may add to one of these.
struct RuntimeData {
  /// The largest subformulas that hold variables but no input; the code reads the k-th as
  /// `constants[k]`, a scalar. Changing a parameter therefore needs no new kernel.
  std::vector<Expr> constants;
  /// The splines, packed as `table_value` expects them.
  std::vector<double> tables;
};

/// Statements that compute the assignments, sharing their common subformulas.
/// `inputs` maps a variable's name to the OpenCL expression of type `real` that holds it.
std::string emit(const std::vector<Assignment>& assignments,
                 const std::map<std::string, std::string>& inputs, RuntimeData& data);

}  // namespace beadwork::formula
