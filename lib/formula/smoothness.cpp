#include "formula/smoothness.hpp"

#include <numbers>
#include <unordered_set>

#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

void add_call_seams(const Node& node, Seams& found) {
  const Expr& a = node.operands.front();
  switch (node.function) {
    case Function::sign:
    case Function::atan2:  // jumps by 2 pi where its first argument changes sign
      found.switches.push_back(a);
      break;
    case Function::floor:
      found.switches.push_back(call(Function::sin, std::numbers::pi * a));
      break;
    case Function::abs:
      found.kinks.push_back(a);
      break;
    case Function::min:
    case Function::max:
      found.kinks.push_back(a - node.operands[1]);
      break;
    case Function::log:
    case Function::cbrt:
    case Function::pow:
      found.poles.push_back(a);
      break;
    case Function::tan:
      found.poles.push_back(call(Function::cos, a));
      break;
    case Function::asin:
    case Function::acos:
      found.poles.push_back(1 - a * a);
      break;
    default:
      break;
  }
}

/// Drops repeats, and the formulas that no input affects.
void keep_varying(std::vector<Expr>& formulas, const std::set<std::string>& inputs) {
  std::unordered_set<const Node*> varying = varying_nodes(
      postorder(formulas), [&](const std::string& name) { return inputs.contains(name); });
  std::vector<Expr> kept;
  for (const Expr& formula : formulas) {
    if (varying.erase(&formula.node()) > 0) kept.push_back(formula);
  }
  formulas = kept;
}

}  // namespace

Seams seams(const Expr& formula, const std::set<std::string>& inputs) {
  Seams found;
  for (const Expr& part : postorder({formula})) {
    const Node& node = part.node();
    if (node.kind == Kind::select) found.switches.push_back(node.operands[0] - node.operands[1]);
    if (node.kind == Kind::call) add_call_seams(node, found);
    for (const auto& [base, exponent] : factors_of(node)) {
      if (exponent < 0 || !is_integer(exponent)) found.poles.push_back(base);
    }
  }
  keep_varying(found.switches, inputs);
  keep_varying(found.kinks, inputs);
  keep_varying(found.poles, inputs);
  return found;
}

}  // namespace beadwork::formula
