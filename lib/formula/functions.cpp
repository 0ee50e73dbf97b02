#include "formula/functions.hpp"

#include <array>
#include <unordered_map>
#include <utility>

#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

double sign(double a) { return (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0); }

// As on the device, these pass a NaN on, where std::fmin and std::fmax would hide it.
double lesser(double a, double b) { return a < b || std::isnan(a) ? a : b; }
double greater(double a, double b) { return a > b || std::isnan(a) ? a : b; }

/// In the order of the enumeration.
constexpr std::array<FunctionInfo, 22> functions{{
    {Function::abs, "abs", "fabs", 1, [](double a, double) { return std::fabs(a); }},
    {Function::sign, "sign", "sign", 1, [](double a, double) { return sign(a); }},
    {Function::floor, "floor", "floor", 1, [](double a, double) { return std::floor(a); }},
    {Function::cbrt, "cbrt", "cbrt", 1, [](double a, double) { return std::cbrt(a); }},
    {Function::exp, "exp", "exp", 1, [](double a, double) { return std::exp(a); }},
    {Function::exp2, "exp2", "exp2", 1, [](double a, double) { return std::exp2(a); }},
    {Function::log, "log", "log", 1, [](double a, double) { return std::log(a); }},
    {Function::erf, "erf", "erf", 1, [](double a, double) { return std::erf(a); }},
    {Function::erfc, "erfc", "erfc", 1, [](double a, double) { return std::erfc(a); }},
    {Function::sin, "sin", "sin", 1, [](double a, double) { return std::sin(a); }},
    {Function::cos, "cos", "cos", 1, [](double a, double) { return std::cos(a); }},
    {Function::tan, "tan", "tan", 1, [](double a, double) { return std::tan(a); }},
    {Function::asin, "asin", "asin", 1, [](double a, double) { return std::asin(a); }},
    {Function::acos, "acos", "acos", 1, [](double a, double) { return std::acos(a); }},
    {Function::atan, "atan", "atan", 1, [](double a, double) { return std::atan(a); }},
    {Function::sinh, "sinh", "sinh", 1, [](double a, double) { return std::sinh(a); }},
    {Function::cosh, "cosh", "cosh", 1, [](double a, double) { return std::cosh(a); }},
    {Function::tanh, "tanh", "tanh", 1, [](double a, double) { return std::tanh(a); }},
    {Function::min, "min", "fmin", 2, lesser},
    {Function::max, "max", "fmax", 2, greater},
    {Function::pow, "pow", "pow", 2, [](double a, double b) { return std::pow(a, b); }},
    {Function::atan2, "atan2", "atan2", 2, [](double a, double b) { return std::atan2(a, b); }},
}};

bool is_nonnegative(Function function, const std::vector<Expr>& operands) {
  const bool first = operands.front().node().nonnegative;
  const bool last = operands.back().node().nonnegative;
  switch (function) {
    case Function::abs:
    case Function::exp:
    case Function::exp2:
    case Function::erfc:
    case Function::cosh:
      return true;
    case Function::max:
      return first || last;
    case Function::min:
      return first && last;
    case Function::pow:
    case Function::cbrt:
      return first;
    default:
      return false;
  }
}

Expr call_node(Function function, std::vector<Expr> operands) {
  if (is_constant(operands.front()) && is_constant(operands.back())) {
    return info(function).evaluate(operands.front().node().value, operands.back().node().value);
  }
  Node node;
  node.kind = Kind::call;
  node.function = function;
  node.nonnegative = is_nonnegative(function, operands);
  node.operands = std::move(operands);
  return intern(std::move(node));
}

/// A power whose exponent is not a plain number.
Expr general_power(const Expr& base, const Expr& exponent) {
  const Node& node = base.node();
  if (node.kind == Kind::constant && node.value > 0) {
    return call(Function::exp, std::log(node.value) * exponent);
  }
  if (node.kind == Kind::product && node.value == 1 && node.operands.size() == 1 &&
      node.operands[0].node().nonnegative) {
    return call_node(Function::pow, {node.operands[0], node.exponents[0] * exponent});
  }
  return call_node(Function::pow, {base, exponent});
}

}  // namespace

std::span<const FunctionInfo> all_functions() { return functions; }

const FunctionInfo& info(Function function) {
  return functions.at(static_cast<std::size_t>(function));
}

Expr call(Function function, const Expr& argument) {
  if (function == Function::abs && argument.node().nonnegative) return argument;
  return call_node(function, {argument});
}

Expr call(Function function, const Expr& first, const Expr& second) {
  if (function != Function::pow) return call_node(function, {first, second});
  if (is_constant(second)) return product(1, {{first, second.node().value}});
  return general_power(first, second);
}

Expr select_less(const Expr& a, const Expr& b, const Expr& then, const Expr& otherwise) {
  if (then == otherwise || a == b) return otherwise;
  if (is_constant(a) && is_constant(b)) return a.node().value < b.node().value ? then : otherwise;
  Node node;
  node.kind = Kind::select;
  node.operands = {a, b, then, otherwise};
  node.nonnegative = then.node().nonnegative && otherwise.node().nonnegative;
  node.boolean = then.node().boolean && otherwise.node().boolean;
  return intern(std::move(node));
}

Expr choose(const Expr& condition, const Expr& then, const Expr& otherwise) {
  if (!condition.node().boolean) {
    return select_less(0.0, call(Function::abs, condition), then, otherwise);
  }
  // A boolean is a tree of selects that ends in ones and zeros: put the branches in their place.
  const Expr one = 1.0;
  const Expr zero;
  std::unordered_map<const Node*, Expr> images{{&one.node(), then}, {&zero.node(), otherwise}};
  std::vector<const Node*> pending{&condition.node()};
  while (!pending.empty()) {
    const Node* node = pending.back();
    if (images.contains(node)) {
      pending.pop_back();
      continue;
    }
    const std::vector<Expr>& operands = node->operands;
    const auto yes = images.find(&operands[2].node());
    const auto no = images.find(&operands[3].node());
    if (yes == images.end()) {
      pending.push_back(&operands[2].node());
    } else if (no == images.end()) {
      pending.push_back(&operands[3].node());
    } else {
      images.emplace(node, select_less(operands[0], operands[1], yes->second, no->second));
    }
  }
  return images.at(&condition.node());
}

std::optional<std::vector<Expr>> margins(const Expr& condition) {
  if (condition.node().kind != Kind::select || !condition.node().boolean) {
    return std::vector{condition};
  }
  std::vector<Expr> result;
  for (const Node* node = &condition.node(); node->kind == Kind::select;) {
    const std::vector<Expr>& operands = node->operands;
    const bool holds_if_less = operands[3].is_zero();
    if (!holds_if_less && !operands[2].is_zero()) return std::nullopt;
    result.push_back(holds_if_less ? operands[1] - operands[0] : operands[0] - operands[1]);
    node = &operands[holds_if_less ? 2 : 3].node();
  }
  return result;
}

}  // namespace beadwork::formula
