#include <algorithm>
#include <numbers>
#include <utility>

#include "formula/node.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

/// The chain rule's `outer * inner`. Where a condition makes `inner` zero, the result is zero even
/// if `outer` is not finite there, as in the slope of sqrt(max(x, 0)) at negative x.
Expr chain(const Expr& outer, const Expr& inner) {
  constexpr std::size_t most_conditions = 8;
  std::vector<const Node*> conditions;
  const Expr* rest = &inner;
  while (rest->node().kind == Kind::select && conditions.size() < most_conditions) {
    const std::vector<Expr>& operands = rest->node().operands;
    if (!operands[2].is_zero() && !operands[3].is_zero()) break;
    conditions.push_back(&rest->node());
    rest = &operands[operands[2].is_zero() ? 3 : 2];
  }
  Expr result = outer * *rest;
  for (; !conditions.empty(); conditions.pop_back()) {
    const std::vector<Expr>& operands = conditions.back()->operands;
    result = operands[2].is_zero() ? select_less(operands[0], operands[1], 0.0, result)
                                   : select_less(operands[0], operands[1], result, 0.0);
  }
  return result;
}

/// f'(a), where `value` is f(a).
Expr unary_slope(Function function, const Expr& a, const Expr& value) {
  switch (function) {
    case Function::abs:
      return call(Function::sign, a);
    case Function::cbrt:
      return pow(value, -2) / 3;
    case Function::exp:
      return value;
    case Function::exp2:
      return std::numbers::ln2 * value;
    case Function::log:
      return 1 / a;
    case Function::erf:
      return 2 * std::numbers::inv_sqrtpi * call(Function::exp, -(a * a));
    case Function::erfc:
      return -2 * std::numbers::inv_sqrtpi * call(Function::exp, -(a * a));
    case Function::sin:
      return call(Function::cos, a);
    case Function::cos:
      return -call(Function::sin, a);
    case Function::tan:
      return 1 + value * value;
    case Function::asin:
      return pow(1 - a * a, -0.5);
    case Function::acos:
      return -pow(1 - a * a, -0.5);
    case Function::atan:
      return 1 / (1 + a * a);
    case Function::sinh:
      return call(Function::cosh, a);
    case Function::cosh:
      return call(Function::sinh, a);
    case Function::tanh:
      return 1 - value * value;
    default:  // sign and floor are flat between their jumps
      return {};
  }
}

Expr call_slope(const Expr& value, const std::vector<Expr>& slopes) {
  const Node& node = value.node();
  const Expr& a = node.operands.front();
  const Expr& b = node.operands.back();
  switch (node.function) {
    case Function::min:
      return select_less(a, b, slopes[0], slopes[1]);
    case Function::max:
      return select_less(b, a, slopes[0], slopes[1]);
    case Function::atan2:
      return (b * slopes[0] - a * slopes[1]) / (a * a + b * b);
    case Function::pow: {
      Expr by_base = slopes[0].is_zero() ? Expr() : chain(b * pow(a, b - 1), slopes[0]);
      if (slopes[1].is_zero()) return by_base;
      return by_base + chain(value * call(Function::log, a), slopes[1]);
    }
    default:
      return chain(unary_slope(node.function, a, value), slopes[0]);
  }
}

Expr product_slope(const Node& node, const std::vector<Expr>& slopes) {
  Expr total;
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    if (slopes[i].is_zero()) continue;
    std::vector<Factor> factors = factors_of(node);
    factors[i].exponent -= 1;
    total = total + chain(product(node.value * node.exponents[i], std::move(factors)), slopes[i]);
  }
  return total;
}

}  // namespace

Expr derivative(const Expr& formula, const std::string& name) {
  const Expr zero;
  return transform({formula}, [&](const Expr& part, const std::vector<Expr>& slopes) -> Expr {
    const Node& node = part.node();
    if (node.kind == Kind::variable && node.name == name) return 1.0;
    if (std::all_of(slopes.begin(), slopes.end(), [&](const Expr& s) { return s == zero; })) {
      return Expr(zero);
    }
    switch (node.kind) {
      case Kind::sum:
        return slopes[0] + slopes[1];
      case Kind::product:
        return product_slope(node, slopes);
      case Kind::select:
        return select_less(node.operands[0], node.operands[1], slopes[2], slopes[3]);
      case Kind::table:
        return chain(look_up(node.table, node.operands[0], static_cast<int>(node.value) + 1),
                     slopes[0]);
      default:
        return call_slope(part, slopes);
    }
  })[0];
}

}  // namespace beadwork::formula
