// Writes formulas as straight-line OpenCL C. No text of the user's appears in the output.
//
// The code relies on these names from kernels/: the type `real` (a float or double, scalar or
// vector), the macro `NUMBER(1.5)` for a literal of that type, `real_NAME(...)` for every function,
// and `table_value(tables, first, knots, order, x)` for a spline or its derivative.
//
// The functions, all on `real`, are
//   real_exp2  real_log   real_sqrt  real_rsqrt real_recip (1/x)
//   real_fabs  real_sign  real_floor real_cbrt  real_erf   real_erfc
//   real_sin   real_cos   real_tan   real_asin  real_acos  real_atan
//   real_sinh  real_cosh  real_tanh
//   real_fmin  real_fmax  real_pow   real_atan2            (two arguments)
// real_fmin and real_fmax give NaN if either argument is NaN, as the host does.
//
// `first`, `knots` and `order` (0 to 3) are integer literals, and `first` is a multiple of 4. A
// spline has an even grid of `knots` points and `knots + 1` cells of four coefficients; its first
// and last cells are the straight lines that continue it. Its value is
//   scale = tables[first + 1]                       (1 / grid spacing)
//   u     = (x - tables[first]) * scale + 1
//   cell  = fmin(fmax(floor(u), 0), knots)          (in this order, so that NaN picks cell 0)
//   t     = u - cell
//   c     = tables + first + 4 + 4 * cell
//   order 0:  c[0] + t * (c[1] + t * (c[2] + t * c[3]))
//   order 1:  (c[1] + t * (2 * c[2] + t * 3 * c[3])) * scale
//   order 2:  (2 * c[2] + t * 6 * c[3]) * scale^2
//   order 3:  6 * c[3] * scale^3
#pragma once

#include <cstddef>
#include <cstdint>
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
  /// Where each spline starts in `tables`, by the hash of its contents.
  std::map<std::uint64_t, std::size_t> table_starts;
};

/// Statements that compute the assignments, sharing their common subformulas.
/// `inputs` maps a variable's name to the OpenCL expression of type `real` that holds it.
/// The statements form one block in braces, which reads every input before it writes a target.
std::string emit(const std::vector<Assignment>& assignments,
                 const std::map<std::string, std::string>& inputs, RuntimeData& data);

}  // namespace beadwork::formula
