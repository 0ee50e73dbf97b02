#include "formula/emit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <unordered_map>
#include <utility>

#include "formula/node.hpp"
#include "formula/statements.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

using Inputs = std::map<std::string, std::string>;

std::unordered_set<const Node*> varying_in(const std::vector<Expr>& order, const Inputs& inputs) {
  return varying_nodes(order, [&](const std::string& name) { return inputs.contains(name); });
}

/// `argument * log2(e)`. The factor goes into each term of a sum if all have a coefficient to
/// absorb it, which costs no operation and no precision; x - 1000 is multiplied as a whole.
Expr in_base_two(const Expr& argument, const Inputs& inputs) {
  constexpr std::size_t most_terms = 8;
  const auto is_uniform = [&](const Expr& part) {
    const Node& node = part.node();
    return node.kind == Kind::constant ||
           (node.kind == Kind::variable && !inputs.contains(node.name));
  };
  const auto absorbs = [&](const Expr& term) {
    const Node& node = term.node();
    return is_uniform(term) ||
           (node.kind == Kind::product &&
            (std::abs(node.value) != 1 ||
             std::any_of(node.operands.begin(), node.operands.end(), is_uniform)));
  };
  std::vector<Expr> terms;  // last to first
  const Expr* rest = &argument;
  while (rest->node().kind == Kind::sum && terms.size() < most_terms) {
    terms.push_back(rest->node().operands.back());
    rest = &rest->node().operands.front();
  }
  terms.push_back(*rest);
  if (!std::all_of(terms.begin(), terms.end(), absorbs)) return std::numbers::log2e * argument;
  Expr total;
  for (; !terms.empty(); terms.pop_back()) total = total + std::numbers::log2e * terms.back();
  return total;
}

std::vector<Expr> with_base_two(const std::vector<Expr>& roots, const Inputs& inputs) {
  const auto varying = varying_in(postorder(roots), inputs);
  return transform(roots, [&](const Expr& formula, const std::vector<Expr>& operands) {
    if (is_call(formula, Function::exp) && varying.contains(&formula.node())) {
      return call(Function::exp2, in_base_two(operands[0], inputs));
    }
    return with_operands(formula, operands);
  });
}

class Emitter {
 public:
  Emitter(const std::vector<Expr>& roots, const Inputs& inputs, RuntimeData& data)
      : inputs_(inputs), data_(data) {
    const std::vector<Expr> order = postorder(roots);
    varying_ = varying_in(order, inputs);
    for (std::size_t k = 0; k < data.constants.size(); ++k) {
      constant_slots_.emplace(&data.constants[k].node(), k);
    }
    for (const Expr& formula : order) {
      for (const auto& [base, exponent] : factors_of(formula.node())) {
        exponents_[&base.node()].insert(exponent);
      }
    }
    for (const Expr& formula : order) {
      if (varying_.contains(&formula.node())) write(formula.node());
    }
  }

  Term term(const Expr& formula) {
    const Node& node = formula.node();
    if (varying_.contains(&node)) return terms_.at(&node);
    if (node.kind == Kind::constant) return literal(node.value);
    const bool negative = node.kind == Kind::product && node.value < 0;
    const Expr size = negative ? -formula : formula;
    const auto [slot, is_new] = constant_slots_.try_emplace(&size.node(), data_.constants.size());
    if (is_new) data_.constants.push_back(size);
    return {fmt::format("(real)(constants[{}])", slot->second), "", negative};
  }

  [[nodiscard]] const std::string& text() const { return code_.text(); }

 private:
  void write(const Node& node) {
    const Term value = compute(node);
    terms_.emplace(&node, value);
    if (const auto needed = exponents_.find(&node); needed != exponents_.end()) {
      powers_[&node] =
          code_.powers(value, node.nonnegative, {needed->second.begin(), needed->second.end()});
    }
  }

  Term compute(const Node& node) {
    if (node.kind == Kind::variable) return {code_.define(inputs_.at(node.name))};
    if (node.kind == Kind::product) return multiply_out(node);
    std::vector<Term> operands;
    operands.reserve(node.operands.size());
    for (const Expr& operand : node.operands) operands.push_back(term(operand));
    if (node.kind == Kind::sum) return code_.add(operands[0], operands[1]);

    std::vector<std::string> names;
    names.reserve(operands.size());
    for (const Term& operand : operands) names.push_back(code_.name(operand));
    if (node.kind == Kind::select) {
      return {
          code_.define(fmt::format("({} < {}) ? {} : {}", names[0], names[1], names[2], names[3]))};
    }
    if (node.kind == Kind::table) {
      return {code_.define(fmt::format("table_value(tables, {}, {}, {}, {})", start(*node.table),
                                       node.table->knots(), node.value, names[0]))};
    }
    const std::string arguments = names.size() == 1 ? names[0] : names[0] + ", " + names[1];
    return {code_.define(fmt::format("real_{}({})", info(node.function).device_name, arguments))};
  }

  /// One coefficient, from every factor that holds no input, times the other factors.
  Term multiply_out(const Node& node) {
    std::vector<Factor> uniform;
    std::optional<Term> result;
    for (const Factor& factor : factors_of(node)) {
      if (!varying_.contains(&factor.base.node())) {
        uniform.push_back(factor);
        continue;
      }
      const Term& power = powers_.at(&factor.base.node()).at(factor.exponent);
      result = result ? code_.multiply(*result, power) : power;
    }
    if (!uniform.empty() || std::abs(node.value) != 1) {
      return code_.multiply(term(product(node.value, std::move(uniform))), result.value());
    }
    return {result.value().left, result->right, result->negative != (node.value < 0)};
  }

  std::size_t start(const Table& table) {
    const auto [entry, is_new] = data_.table_starts.try_emplace(table.hash(), data_.tables.size());
    if (is_new)
      data_.tables.insert(data_.tables.end(), table.packed().begin(), table.packed().end());
    return entry->second;
  }

  const Inputs& inputs_;
  RuntimeData& data_;
  Statements code_;
  // These are looked up by address, but never walked, so addresses cannot affect the text.
  std::unordered_set<const Node*> varying_;
  std::unordered_map<const Node*, Term> terms_;
  std::unordered_map<const Node*, std::set<double>> exponents_;
  std::unordered_map<const Node*, std::map<double, Term>> powers_;
  std::unordered_map<const Node*, std::size_t> constant_slots_;
};

}  // namespace

std::string emit(const std::vector<Assignment>& assignments, const Inputs& inputs,
                 RuntimeData& data) {
  std::vector<Expr> values;
  values.reserve(assignments.size());
  for (const Assignment& assignment : assignments) values.push_back(assignment.value);
  values = with_base_two(values, inputs);

  Emitter emitter(values, inputs, data);
  std::string stores;
  for (std::size_t i = 0; i < values.size(); ++i) {
    stores += fmt::format("  {} = {};\n", assignments[i].target, emitter.term(values[i]).text());
  }
  return "{\n" + emitter.text() + stores + "}\n";
}

}  // namespace beadwork::formula
