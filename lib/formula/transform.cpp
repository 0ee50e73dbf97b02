// Walks over formulas, visiting each distinct node once.
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "formula/node.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {

std::vector<Expr> postorder(const std::vector<Expr>& roots) {
  std::vector<Expr> order;
  std::unordered_set<const Node*> seen;
  std::vector<std::pair<const Expr*, std::size_t>> path;  // each node with its next operand
  for (const Expr& root : roots) {
    if (seen.insert(&root.node()).second) path.emplace_back(&root, 0);
    while (!path.empty()) {
      auto& [formula, next] = path.back();
      if (next == formula->node().operands.size()) {
        order.push_back(*formula);
        path.pop_back();
        continue;
      }
      const Expr& operand = formula->node().operands[next++];
      if (seen.insert(&operand.node()).second) path.emplace_back(&operand, 0);
    }
  }
  return order;
}

std::unordered_set<const Node*> varying_nodes(
    const std::vector<Expr>& order, const std::function<bool(const std::string&)>& is_input) {
  std::unordered_set<const Node*> varying;
  for (const Expr& formula : order) {
    const Node& node = formula.node();
    bool varies = node.kind == Kind::variable && is_input(node.name);
    for (const Expr& operand : node.operands) varies = varies || varying.contains(&operand.node());
    if (varies) varying.insert(&node);
  }
  return varying;
}

Expr with_operands(const Expr& formula, const std::vector<Expr>& operands) {
  const Node& node = formula.node();
  if (operands == node.operands) return formula;
  switch (node.kind) {
    case Kind::sum:
      return operands[0] + operands[1];
    case Kind::product: {
      std::vector<Factor> factors = factors_of(node);
      for (std::size_t i = 0; i < factors.size(); ++i) factors[i].base = operands[i];
      return product(node.value, std::move(factors));
    }
    case Kind::call:
      return operands.size() == 1 ? call(node.function, operands[0])
                                  : call(node.function, operands[0], operands[1]);
    case Kind::select:
      return select_less(operands[0], operands[1], operands[2], operands[3]);
    case Kind::table:
      return look_up(node.table, operands[0], static_cast<int>(node.value));
    default:
      return formula;
  }
}

std::vector<Expr> transform(const std::vector<Expr>& roots, const Rule& rule) {
  std::unordered_map<const Node*, Expr> images;
  const auto images_of = [&](const std::vector<Expr>& formulas) {
    std::vector<Expr> result;
    result.reserve(formulas.size());
    for (const Expr& formula : formulas) result.push_back(images.at(&formula.node()));
    return result;
  };
  for (const Expr& formula : postorder(roots)) {
    images.emplace(&formula.node(), rule(formula, images_of(formula.node().operands)));
  }
  return images_of(roots);
}

Expr substitute(const Expr& formula, const std::map<std::string, Expr>& replacements) {
  return transform({formula}, [&](const Expr& part, const std::vector<Expr>& operands) {
    if (part.node().kind != Kind::variable) return with_operands(part, operands);
    const auto replacement = replacements.find(part.node().name);
    return replacement == replacements.end() ? part : replacement->second;
  })[0];
}

std::set<std::string> variables(const Expr& formula) {
  std::set<std::string> names;
  for (const Expr& part : postorder({formula})) {
    if (part.node().kind == Kind::variable) names.insert(part.node().name);
  }
  return names;
}

std::size_t node_count(const Expr& formula) { return postorder({formula}).size(); }

}  // namespace beadwork::formula
