// Formulas as immutable graphs. Every constructor simplifies, and equal subformulas are one node.
//
// Simplifying keeps a formula's value wherever it has one. It may give it more: x/x becomes 1.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>

namespace beadwork::formula {

struct Node;

/// A cheap handle to a formula. Handles compare equal when their formulas have the same structure.
class Expr {
 public:
  Expr();              ///< The constant zero.
  Expr(double value);  // NOLINT(google-explicit-constructor): numbers mix freely with formulas
  explicit Expr(std::shared_ptr<const Node> node);

  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] bool is_zero() const;
  friend bool operator==(const Expr& a, const Expr& b) { return a.node_ == b.node_; }

 private:
  std::shared_ptr<const Node> node_;
};

/// A variable. A `nonnegative` one lets `sqrt(v)^2` become `v`, and `abs(v)` too.
Expr variable(const std::string& name, bool nonnegative = false);

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator-(const Expr& a);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
Expr pow(const Expr& base, const Expr& exponent);
Expr sqrt(const Expr& a);

Expr derivative(const Expr& formula, const std::string& name);
Expr substitute(const Expr& formula, const std::map<std::string, Expr>& replacements);
std::set<std::string> variables(const Expr& formula);

/// The number of distinct subformulas.
std::size_t node_count(const Expr& formula);

/// Text that parses back to the same formula.
std::string to_string(const Expr& formula);

}  // namespace beadwork::formula
