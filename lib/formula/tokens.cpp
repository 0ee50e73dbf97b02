#include "formula/tokens.hpp"

#include <string>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formula/parse.hpp"

namespace beadwork::formula {
namespace {

std::size_t number_length(std::string_view text) {
  const auto at = [&](std::size_t i) { return i < text.size() ? text[i] : '\0'; };
  std::size_t end = 0;
  bool has_point = false;
  for (; is_digit(at(end)) || at(end) == '.'; ++end) has_point = has_point || at(end) == '.';
  // Fortran's 1.0D-3 needs its point: 2d-3 is more likely 2*d - 3, and is refused.
  const char mark = at(end);
  if (mark != 'e' && mark != 'E' && !(has_point && (mark == 'd' || mark == 'D'))) return end;
  std::size_t digits = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
  if (!is_digit(at(digits))) return end;
  while (is_digit(at(digits))) ++digits;
  return digits;
}

Token number(std::string_view text) {
  const std::string_view word = text.substr(0, number_length(text));
  const auto value = to_number(word);
  if (!value) {
    throw InputError(in_quotes(word) +
                     " is malformed or out of range; write numbers as 1.5 or 2e-3");
  }
  return {Token::Type::number, word, *value};
}

Token name(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && is_name_part(text[end])) ++end;
  return {Token::Type::name, text.substr(0, end)};
}

Token symbol(std::string_view text) {
  for (const std::string_view pair : {"**", "<=", ">=", "==", "!=", "&&", "||"}) {
    if (text.starts_with(pair)) return {Token::Type::symbol, text.substr(0, 2)};
  }
  const auto is_one_of = [&](std::string_view set) { return set.find(text[0]) != set.npos; };
  if (is_one_of("+-*/^()<>?:,'")) return {Token::Type::symbol, text.substr(0, 1)};

  std::size_t end = 1;
  while (end < text.size() && continues_character(text[end])) ++end;
  std::string remedy = "formulas hold numbers, names in ASCII letters, + - * / ^ and parentheses";
  if (is_one_of("[]{}")) remedy = "group with ( and )";
  if (is_one_of("|")) remedy = "write abs(x) for |x|, and || for \"or\"";
  if (is_one_of("&")) remedy = "write && for \"and\"";
  if (is_one_of("=")) remedy = "give only the right-hand side, and compare with ==";
  if (is_one_of("%")) remedy = "write a fraction such as 0.01";
  throw InputError("unexpected character " + in_quotes(text.substr(0, end)) + "; " + remedy);
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    if (is_space(text[0])) {
      text.remove_prefix(1);
      continue;
    }
    if (is_digit(text[0]) || text[0] == '.') {
      tokens.push_back(number(text));
    } else {
      tokens.push_back(is_name_part(text[0]) ? name(text) : symbol(text));
    }
    text.remove_prefix(tokens.back().text.size());
  }
  tokens.push_back({Token::Type::end, text});
  return tokens;
}

std::vector<std::string> names_in(std::string_view text) {
  if (text.size() > longest_formula) return {};
  const std::string plain = plain_symbols(text);
  std::vector<std::string> names;
  try {
    for (const Token& token : tokenize(plain)) {
      if (token.type == Token::Type::name) names.emplace_back(token.text);
    }
  } catch (const InputError&) {
    return {};
  }
  return names;
}

}  // namespace beadwork::formula
