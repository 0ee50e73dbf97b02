// Sums, products and powers.
#include <algorithm>
#include <utility>

#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

/// A product this long is kept whole inside another, so that each operation takes bounded time.
constexpr std::size_t longest_merged_product = 12;

/// Whether (c a b)^exponent becomes c^exponent a^exponent b^exponent. A high power such as
/// (x/10)^50 stays whole: its parts would overflow single precision where it does not.
bool distributes(const Node& base, double exponent) {
  if (base.operands.size() >= longest_merged_product) return false;
  const double size = std::abs(exponent);
  if (size > 4 && base.operands.size() > 1) return false;
  if (size > 2 && size * std::abs(std::log10(std::abs(base.value))) > 12) return false;
  if (is_integer(exponent)) return true;
  int unknown_signs = 0;
  for (std::size_t i = 0; i < base.operands.size(); ++i) {
    if (is_odd(base.exponents[i]) && !base.operands[i].node().nonnegative) ++unknown_signs;
  }
  // A lone factor of unknown sign is nonnegative wherever the root exists, unless another is zero.
  return base.value > 0 && (unknown_signs == 0 || base.operands.size() == 1);
}

bool is_reducible(const Factor& factor) {
  const Node& base = factor.base.node();
  return factor.exponent == 0 || base.kind == Kind::constant ||
         (is_call(factor.base, Function::abs) && is_even(factor.exponent)) ||
         (base.kind == Kind::product && distributes(base, factor.exponent));
}

/// Replaces each reducible factor by its parts.
void expand(double& coefficient, std::vector<Factor>& factors) {
  std::vector<Factor> pending = std::exchange(factors, {});
  while (!pending.empty()) {
    const Factor factor = std::move(pending.back());
    pending.pop_back();
    const Node& base = factor.base.node();
    if (!is_reducible(factor)) {
      factors.push_back(factor);
    } else if (factor.exponent == 0) {
      continue;
    } else if (base.kind == Kind::call) {
      pending.push_back({base.operands[0], factor.exponent});
    } else {
      coefficient *= std::pow(base.value, factor.exponent);
      for (const auto& [part, exponent] : factors_of(base)) {
        const bool loses_sign = is_even(exponent) && !is_even(exponent * factor.exponent);
        pending.push_back(
            {loses_sign ? call(Function::abs, part) : part, exponent * factor.exponent});
      }
    }
  }
}

/// Sorts by structure, which no address or earlier formula affects, and joins equal bases.
void merge(std::vector<Factor>& factors) {
  std::sort(factors.begin(), factors.end(), [](const Factor& a, const Factor& b) {
    return std::pair(a.base.node().hash, a.exponent) < std::pair(b.base.node().hash, b.exponent);
  });
  std::vector<Factor> merged;
  for (Factor& factor : factors) {
    if (!merged.empty() && merged.back().base == factor.base) {
      merged.back().exponent += factor.exponent;
    } else {
      merged.push_back(std::move(factor));
    }
  }
  factors = std::move(merged);
}

/// The coefficient and factors of any formula that is not a constant.
std::pair<double, std::vector<Factor>> as_product(const Expr& formula) {
  const Node& node = formula.node();
  if (node.kind == Kind::product) return {node.value, factors_of(node)};
  return {1, {{formula, 1}}};
}

bool same_factors(const std::vector<Factor>& a, const std::vector<Factor>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const Factor& p, const Factor& q) {
    return p.base == q.base && p.exponent == q.exponent;
  });
}

}  // namespace

std::vector<Factor> factors_of(const Node& node) {
  std::vector<Factor> factors;
  factors.reserve(node.exponents.size());
  for (std::size_t i = 0; i < node.exponents.size(); ++i) {
    factors.push_back({node.operands[i], node.exponents[i]});
  }
  return factors;
}

Expr product(double coefficient, std::vector<Factor> factors) {
  do {
    expand(coefficient, factors);
    merge(factors);
  } while (std::any_of(factors.begin(), factors.end(), is_reducible));
  if (coefficient == 0 || std::isnan(coefficient) || factors.empty()) return coefficient;
  if (coefficient == 1 && factors.size() == 1 && factors[0].exponent == 1) return factors[0].base;

  Node node;
  node.kind = Kind::product;
  node.value = coefficient;
  node.nonnegative = coefficient > 0;
  for (Factor& factor : factors) {
    if (!std::isfinite(factor.exponent)) return std::nan("");
    if (is_odd(factor.exponent) && !factor.base.node().nonnegative) node.nonnegative = false;
    node.operands.push_back(std::move(factor.base));
    node.exponents.push_back(factor.exponent);
  }
  return intern(std::move(node));
}

Expr operator+(const Expr& a, const Expr& b) {
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  if (is_constant(a) && is_constant(b)) return a.node().value + b.node().value;
  if (!is_constant(a) && !is_constant(b)) {
    auto [left, factors] = as_product(a);
    const auto [right, others] = as_product(b);
    if (same_factors(factors, others)) return product(left + right, std::move(factors));
  }
  Node node;
  node.kind = Kind::sum;
  node.operands = {a, b};
  node.nonnegative = a.node().nonnegative && b.node().nonnegative;
  return intern(std::move(node));
}

Expr operator-(const Expr& a) { return product(-1, {{a, 1}}); }
Expr operator-(const Expr& a, const Expr& b) { return a + -b; }
Expr operator*(const Expr& a, const Expr& b) { return product(1, {{a, 1}, {b, 1}}); }

Expr operator/(const Expr& a, const Expr& b) {
  if (is_constant(a) && is_constant(b)) return a.node().value / b.node().value;  // 49/49 is 1
  return product(1, {{a, 1}, {b, -1}});
}

Expr pow(const Expr& base, const Expr& exponent) { return call(Function::pow, base, exponent); }

Expr sqrt(const Expr& a) { return pow(a, 0.5); }

}  // namespace beadwork::formula
