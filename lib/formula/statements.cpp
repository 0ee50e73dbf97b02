#include "formula/statements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "formula/node.hpp"

namespace beadwork::formula {
namespace {

/// Whether a power is written as multiplications.
bool is_multiplied_out(double exponent) {
  return is_integer(2 * exponent) && std::abs(exponent) <= 1024;
}

}  // namespace

std::string Term::magnitude() const { return right.empty() ? left : left + " * " + right; }
std::string Term::text() const { return negative ? "-" + magnitude() : magnitude(); }

Term literal(double value) {
  if (std::isnan(value)) return {"(real)(NAN)"};
  if (std::isinf(value)) return {"(real)(INFINITY)", "", value < 0};
  std::string digits = fmt::format("{}", std::abs(value));
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return {"NUMBER(" + digits + ")", "", value < 0};
}

std::string Statements::define(const std::string& expression) {
  const auto [entry, is_new] = names_.try_emplace(expression, fmt::format("f_{}", names_.size()));
  if (is_new) text_ += fmt::format("  const real {} = {};\n", entry->second, expression);
  return entry->second;
}

std::string Statements::name(const Term& term) {
  return term.right.empty() && !term.negative ? term.left : define(term.text());
}

Term Statements::multiply(const Term& a, const Term& b) {
  return {name({a.left, a.right}), name({b.left, b.right}), a.negative != b.negative};
}

Term Statements::add(const Term& a, const Term& b) {
  return {define(a.text() + (b.negative ? " - " : " + ") + b.magnitude())};
}

// NOLINTNEXTLINE(misc-no-recursion): at most 20 deep, as the exponent is at most 1024
Term Statements::whole_power(const std::string& base, int exponent) {
  if (exponent == 1) return {base};
  std::map<int, Term>& known = known_powers_[base];
  known.try_emplace(1, Term{base});
  if (const auto found = known.find(exponent); found != known.end()) return found->second;
  int part = exponent % 2 == 0 ? exponent / 2 : 1;
  for (const auto& entry : known) {
    if (known.contains(exponent - entry.first)) part = entry.first;
  }
  const Term first = whole_power(base, part);
  Term result = multiply(first, whole_power(base, exponent - part));
  known.emplace(exponent, result);
  return result;
}

std::map<double, Term> Statements::powers(const Term& base, bool nonnegative,
                                          const std::vector<double>& exponents) {
  std::vector<double> rising = exponents;  // in size, so that higher powers can use lower ones
  std::stable_sort(rising.begin(), rising.end(),
                   [](double a, double b) { return std::abs(a) < std::abs(b); });
  bool any_root = false;
  bool any_negative = false;
  for (const double exponent : rising) {
    if (!is_multiplied_out(exponent)) continue;
    any_root = any_root || !is_integer(exponent);
    any_negative = any_negative || exponent < 0;
  }
  // A base of unknown sign keeps its own reciprocal: a branch may use it where no root exists.
  const bool from_rsqrt = nonnegative && any_root && any_negative;
  const auto apply = [&](const char* function) {
    return define(fmt::format("real_{}({})", function, name(base)));
  };
  const auto root = [&] {
    if (!from_rsqrt) return apply("sqrt");
    const std::string inverse = apply("rsqrt");
    return define(fmt::format("(NUMBER(0.0) < {0}) ? {0} * {1} : {0}", name(base), inverse));
  };
  const auto reciprocal = [&] {
    return from_rsqrt ? name(whole_power(apply("rsqrt"), 2)) : apply("recip");
  };

  std::map<double, Term> result;
  for (const double exponent : rising) {
    Term& power = result[exponent];
    if (exponent == 1) {
      power = base;
    } else if (is_multiplied_out(exponent)) {
      const int whole = static_cast<int>(std::abs(exponent));
      if (!is_integer(exponent) && exponent < 0 && !from_rsqrt) {
        power = whole_power(apply("rsqrt"), 2 * whole + 1);
        continue;
      }
      if (whole > 0) power = whole_power(exponent > 0 ? name(base) : reciprocal(), whole);
      if (is_integer(exponent)) continue;
      const Term half{exponent > 0 ? root() : apply("rsqrt")};
      power = whole > 0 ? multiply(power, half) : half;
    } else if (is_integer(exponent)) {
      const std::string argument = name(base);
      power = {define(fmt::format("real_pow({}, {})", argument, literal(exponent).text()))};
    } else {
      const Term scaled = multiply(literal(exponent * std::numbers::log2e), {apply("log")});
      power = {define("real_exp2(" + scaled.text() + ")")};
    }
  }
  return result;
}

}  // namespace beadwork::formula
