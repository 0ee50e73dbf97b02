// Functions and conditions of formulas.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

// clang-format off
enum class Function {
  abs, sign, floor, cbrt, exp, exp2, log, erf, erfc,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh,
  min, max, pow, atan2,
};
// clang-format on

struct FunctionInfo {
  Function function;
  std::string_view name;         ///< In a formula.
  std::string_view device_name;  ///< The OpenCL built-in.
  int arity;
  double (*evaluate)(double, double);
};

std::span<const FunctionInfo> all_functions();
const FunctionInfo& info(Function function);

Expr call(Function function, const Expr& argument);
Expr call(Function function, const Expr& first, const Expr& second);

/// `a < b ? then : otherwise`, the form that every condition takes.
Expr select_less(const Expr& a, const Expr& b, const Expr& then, const Expr& otherwise);

/// `condition ? then : otherwise`; any value but zero is true.
Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise);

/// Formulas that are all positive where comparisons joined by `&&` hold. A formula that is no
/// condition stands for itself. Empty for other conditions, such as those with `||`.
std::optional<std::vector<Expr>> margins(const Expr& condition);

}  // namespace beadwork::formula
