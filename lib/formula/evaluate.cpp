#include "formula/evaluate.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "formula/node.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

double power(double base, double exponent) {
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  if (exponent == -1) return 1 / base;
  if (exponent == 0.5) return std::sqrt(base);
  return std::pow(base, exponent);
}

/// The value of an operation whose operands are in the given slots.
double compute(const Node& node, const std::size_t* slots, const std::vector<double>& values) {
  const auto operand = [&](std::size_t i) { return values[slots[i]]; };
  switch (node.kind) {
    case Kind::sum:
      return operand(0) + operand(1);
    case Kind::product: {
      double result = node.value;
      for (std::size_t i = 0; i < node.exponents.size(); ++i) {
        result *= power(operand(i), node.exponents[i]);
      }
      return result;
    }
    case Kind::call:
      return info(node.function).evaluate(operand(0), operand(node.operands.size() - 1));
    case Kind::select:
      return operand(0) < operand(1) ? operand(2) : operand(3);
    case Kind::table:
      return (*node.table)(operand(0), static_cast<int>(node.value));
    default:
      return node.value;
  }
}

}  // namespace

struct Evaluator::Tape {
  struct Step {
    const Node* node;
    std::size_t first_operand, result;
  };

  std::vector<Expr> roots;  ///< Keeps the steps' nodes alive.
  std::vector<Step> steps;  ///< The operations that depend on an input.
  std::vector<std::size_t> operand_slots, output_slots;
  std::vector<double> values;  ///< The inputs, then one slot for each other node.
  std::vector<double> outputs;
  std::size_t input_count = 0;
};

Evaluator::Evaluator(const std::vector<Expr>& outputs, const std::vector<std::string>& inputs,
                     const Values& fixed)
    : tape_(std::make_shared<Tape>()) {
  Tape& tape = *tape_;
  tape.roots = outputs;
  tape.input_count = inputs.size();
  tape.values.resize(inputs.size());
  std::vector<bool> varies(inputs.size(), true);
  std::unordered_map<const Node*, std::size_t> slots;
  for (const Expr& formula : postorder(outputs)) {
    const Node& node = formula.node();
    const std::size_t slot = tape.values.size();
    if (node.kind == Kind::variable) {
      const auto input = std::find(inputs.begin(), inputs.end(), node.name);
      if (input != inputs.end()) {
        slots[&node] = static_cast<std::size_t>(input - inputs.begin());
        continue;
      }
      const auto value = fixed.find(node.name);
      if (value == fixed.end()) throw std::logic_error("no value for the variable " + node.name);
      tape.values.push_back(value->second);
      varies.push_back(false);
    } else {
      const std::size_t first = tape.operand_slots.size();
      bool any_varies = false;
      for (const Expr& operand : node.operands) {
        tape.operand_slots.push_back(slots.at(&operand.node()));
        any_varies = any_varies || varies[tape.operand_slots.back()];
      }
      if (any_varies) tape.steps.push_back({&node, first, slot});
      tape.values.push_back(compute(node, tape.operand_slots.data() + first, tape.values));
      varies.push_back(any_varies);
    }
    slots[&node] = slot;
  }
  for (const Expr& output : outputs) tape.output_slots.push_back(slots.at(&output.node()));
  tape.outputs.resize(outputs.size());
}

std::span<const double> Evaluator::operator()(std::span<const double> inputs) const {
  Tape& tape = *tape_;
  if (inputs.size() < tape.input_count) throw std::logic_error("too few inputs for a formula");
  std::copy_n(inputs.begin(), tape.input_count, tape.values.begin());
  for (const Tape::Step& step : tape.steps) {
    tape.values[step.result] =
        compute(*step.node, &tape.operand_slots[step.first_operand], tape.values);
  }
  for (std::size_t i = 0; i < tape.outputs.size(); ++i) {
    tape.outputs[i] = tape.values[tape.output_slots[i]];
  }
  return tape.outputs;
}

double evaluate(const Expr& formula, const Values& values) {
  return Evaluator({formula}, {}, values)({})[0];
}

}  // namespace beadwork::formula
