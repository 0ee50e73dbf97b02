// Straight-line OpenCL C under construction, in which no operation is written twice.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

namespace beadwork::formula {

/// A value whose last multiplication and sign are still open. OpenCL fuses a multiply and an add
/// only inside one expression, so a sum writes these out itself.
struct Term {
  std::string left;
  std::string right{};  ///< Empty if there is no multiplication.
  bool negative = false;

  [[nodiscard]] std::string magnitude() const;
  [[nodiscard]] std::string text() const;
};

/// A number of the type `real`.
Term literal(double value);

class Statements {
 public:
  /// The name of a constant that holds the expression.
  std::string define(const std::string& expression);

  /// A name or literal for the term.
  std::string name(const Term& term);

  Term multiply(const Term& a, const Term& b);
  Term add(const Term& a, const Term& b);

  /// `base` to each of the exponents, with shared multiplications, and one root or reciprocal
  /// where that can serve them all.
  std::map<double, Term> powers(const Term& base, bool nonnegative,
                                const std::vector<double>& exponents);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Term whole_power(const std::string& base, int exponent);

  std::string text_;
  std::unordered_map<std::string, std::string> names_;                 ///< By expression.
  std::unordered_map<std::string, std::map<int, Term>> known_powers_;  ///< By base.
};

}  // namespace beadwork::formula
