// The graph behind Expr, for use inside this library. Nothing here recurses, so depth is no limit.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "formula/expression.hpp"
#include "formula/functions.hpp"

namespace beadwork::formula {

class Table;

enum class Kind {
  constant,  ///< `value`
  variable,  ///< `name`
  sum,       ///< Two operands. Sums keep the order and grouping typed, and so their precision.
  product,   ///< `value` times each operand to the power of its entry in `exponents`
  call,      ///< `function` of one or two operands
  select,    ///< Four operands: `a < b ? p : q`
  table,     ///< The derivative of `table` of order `value`, at the operand
};

struct Node {
  Kind kind = Kind::constant;
  Function function = Function::abs;
  bool nonnegative = false;  ///< Wherever it is defined.
  bool boolean = false;      ///< Zero, one, or a select between booleans.
  double value = 0;
  std::uint64_t hash = 0;  ///< Of the structure alone, so the same in every process.
  std::string name;
  std::vector<Expr> operands;
  std::vector<double> exponents;
  std::shared_ptr<const Table> table;
};

struct Factor {
  Expr base;
  double exponent = 1;
};

inline bool is_integer(double value) { return std::floor(value) == value; }
inline bool is_even(double value) { return is_integer(value / 2); }
inline bool is_odd(double value) { return is_integer(value) && !is_even(value); }
inline bool is_constant(const Expr& formula) { return formula.node().kind == Kind::constant; }
inline bool is_call(const Expr& formula, Function function) {
  return formula.node().kind == Kind::call && formula.node().function == function;
}

std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word);

/// The one node with this structure. Fills in `hash`; does not simplify.
Expr intern(Node node);

/// The simplified product.
Expr product(double coefficient, std::vector<Factor> factors);
std::vector<Factor> factors_of(const Node& node);

/// The distinct nodes under the roots, each after its operands.
std::vector<Expr> postorder(const std::vector<Expr>& roots);

/// The nodes of a postorder that depend on an input.
std::unordered_set<const Node*> varying_nodes(
    const std::vector<Expr>& order, const std::function<bool(const std::string&)>& is_input);

/// `formula` with other operands, simplified.
Expr with_operands(const Expr& formula, const std::vector<Expr>& operands);

/// Maps each node once, given the images of its operands, and returns the images of the roots.
using Rule = std::function<Expr(const Expr& formula, const std::vector<Expr>& images)>;
std::vector<Expr> transform(const std::vector<Expr>& roots, const Rule& rule);

}  // namespace beadwork::formula
