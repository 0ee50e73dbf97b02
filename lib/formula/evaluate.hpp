// Evaluates formulas on the host, in double precision.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

using Values = std::map<std::string, double>;

/// One evaluation. `values` names every variable of the formula.
double evaluate(const Expr& formula, const Values& values);

/// Formulas flattened for many evaluations. Not for use from two threads at once.
class Evaluator {
 public:
  /// Every variable is either one of `inputs` or has a value in `fixed`.
  Evaluator(const std::vector<Expr>& outputs, const std::vector<std::string>& inputs,
            const Values& fixed);

  /// The outputs, valid until the next call.
  std::span<const double> operator()(std::span<const double> inputs) const;

 private:
  struct Tape;
  std::shared_ptr<Tape> tape_;
};

}  // namespace beadwork::formula
