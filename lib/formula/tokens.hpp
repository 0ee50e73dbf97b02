// Splits a formula into numbers, names and symbols.
#pragma once

#include <string_view>
#include <vector>

namespace beadwork::formula {

struct Token {
  enum class Type { number, name, symbol, end };

  Type type = Type::end;
  std::string_view text;  ///< Points into the formula.
  double value = 0;       ///< Of a number.
};

/// The tokens, closed by one of the type `end`. Throws InputError.
std::vector<Token> tokenize(std::string_view text);

}  // namespace beadwork::formula
