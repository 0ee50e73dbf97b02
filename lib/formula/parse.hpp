// Reads a formula from text.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formula/expression.hpp"

namespace beadwork::formula {

constexpr std::size_t longest_formula = 100'000;  ///< Bytes.
constexpr int deepest_nesting = 200;              ///< Parentheses, signs, powers and conditions.

/// A function that the caller supplies, such as a named potential or a table.
struct Callable {
  std::vector<std::string> arguments;  ///< Their names, for messages.
  std::function<Expr(const std::vector<Expr>&)> apply;
};

/// What the names in a formula mean, beyond `pi` and the built-in functions.
struct Scope {
  /// Empty for an unknown name. May throw InputError to explain why a name cannot be used.
  std::function<std::optional<Expr>(const std::string&)> value;
  std::vector<std::string> names;  ///< Offered in place of an unknown one.
  std::map<std::string, Callable> functions;
  bool allows_infinity = false;  ///< Whether `inf` may be a branch of `?:`.
  /// Unknown names, such as `K`, and the known ones that they are likely to mean.
  std::map<std::string, std::string> synonyms;
};

/// Throws InputError with the cause and a remedy; the caller adds the place.
/// A prime after the name of a supplied function, as in `v'(r)`, takes its derivative.
Expr parse(std::string_view text, const Scope& scope);

/// As above, with every name a variable and `inf` allowed.
Expr parse(std::string_view text);

/// The names that the text mentions, in order; none if it has a character or number that `parse`
/// would refuse.
std::vector<std::string> names_in(std::string_view text);

/// Whether the language itself gives this name a meaning.
bool is_built_in(const std::string& name);

}  // namespace beadwork::formula
