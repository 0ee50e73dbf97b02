// Recursive descent, from the loosest operator to the tightest:
//   ?:   ||   &&   < <= > >= == !=   + -   * /   a leading sign   ^
#include "formula/parse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "formula/calls.hpp"
#include "formula/node.hpp"
#include "formula/tokens.hpp"

namespace beadwork::formula {
namespace {

Expr compare(std::string_view relation, const Expr& a, const Expr& b) {
  const Expr yes = 1.0;
  const Expr no;
  if (relation == "<") return select_less(a, b, yes, no);
  if (relation == ">") return select_less(b, a, yes, no);
  if (relation == "<=") return select_less(b, a, no, yes);
  if (relation == ">=") return select_less(a, b, no, yes);
  if (relation == "==") return select_less(a, b, no, select_less(b, a, no, yes));
  return select_less(a, b, yes, select_less(b, a, yes, no));
}

// NOLINTBEGIN(misc-no-recursion): bounded by deepest_nesting
class Parser {
 public:
  Parser(std::string_view text, const Scope& scope) : tokens_(tokenize(text)), scope_(scope) {}

  Expr whole() {
    if (next().type == Token::Type::end) throw InputError("it is empty; give a number or formula");
    Expr result = conditional();
    if (next().type != Token::Type::end) refuse_next("an operator");
    return result;
  }

 private:
  [[nodiscard]] const Token& next() const { return tokens_[position_]; }

  bool accept(std::string_view text) {
    if (next().text != text) return false;
    ++position_;
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) refuse_next(in_quotes(text));
  }

  /// The text from the token `first` up to the last one read.
  [[nodiscard]] std::string_view text_since(std::size_t first) const {
    const std::string_view last = tokens_[position_ - 1].text;
    return {tokens_[first].text.data(), last.data() + last.size()};
  }

  [[nodiscard]] bool is_known(const std::string& name) const try {
    return is_built_in(name) || scope_.functions.contains(name) || scope_.value(name).has_value();
  } catch (const InputError&) {
    return false;
  }

  /// Explains what stands where `wanted` should, after a complete operand.
  [[noreturn]] void refuse_next(const std::string& wanted) const {
    const Token& last = tokens_[position_ - 1];
    const Token& token = next();
    if (token.type == Token::Type::end) {
      throw InputError(fmt::format("{} is missing at the end; add it", wanted));
    }
    if (token.text == "," && last.type == Token::Type::number &&
        tokens_[position_ + 1].type == Token::Type::number) {
      const std::string_view after = tokens_[position_ + 1].text;
      throw InputError(fmt::format(
          "\"{0},{1}\" has a comma; write one number, with a decimal point ({0}.{1}) and no "
          "thousands separator",
          last.text, after));
    }
    if (const std::string name(token.text); token.type == Token::Type::name && !is_known(name)) {
      const auto meant = scope_.synonyms.find(name);
      const std::string remedy =
          meant == scope_.synonyms.end()
              ? fmt::format("leave units out, or define it and write {}*{}", last.text, name)
              : fmt::format("write {}*{}", last.text, meant->second);
      throw InputError(fmt::format("no operator between {} and {}, which is no known name; {}",
                                   in_quotes(last.text), in_quotes(name), remedy));
    }
    if (token.type != Token::Type::symbol || token.text == "(") {
      const bool two_numbers = last.type == Token::Type::number && token.type == last.type;
      throw InputError(fmt::format("no operator between {} and {}; write {}*{} to multiply{}",
                                   in_quotes(last.text), in_quotes(token.text), last.text,
                                   token.text,
                                   two_numbers ? ", and separate a list with commas" : ""));
    }
    if (token.text == ")" && wanted == "an operator") {
      throw InputError("a \")\" has no \"(\" before it; balance the parentheses");
    }
    throw InputError(fmt::format("unexpected {} after {}; expected {}", in_quotes(token.text),
                                 in_quotes(last.text), wanted));
  }

  /// Refuses a part, read since the token `first`, whose constants came to infinity or NaN.
  [[nodiscard]] Expr finite(Expr part, std::size_t first) const {
    if (!std::isfinite(part.node().value)) {
      throw InputError(in_quotes(text_since(first)) +
                       " is not finite; look for a division by zero, an overflow, or a root or "
                       "logarithm of a negative number");
    }
    return part;
  }

  Expr nested(Expr (Parser::*rule)()) {
    if (++depth_ > deepest_nesting) {
      throw InputError(fmt::format("it is nested more than {} deep; flatten it", deepest_nesting));
    }
    Expr result = (this->*rule)();
    --depth_;
    return result;
  }

  Expr conditional() {
    Expr condition = disjunction();
    if (!accept("?")) return condition;
    const std::size_t first = position_ - 1;
    const Expr then = branch();
    expect(":");
    return finite(choose(condition, then, branch()), first);
  }

  Expr branch() {
    if (scope_.allows_infinity && next().text == "inf") {
      const std::string_view after = tokens_[position_ + 1].text;
      if (after.empty() || after == ":" || after == ")" || after == ",") {
        ++position_;
        return HUGE_VAL;
      }
    }
    return nested(&Parser::conditional);
  }

  /// Folds from the right, which takes time in proportion to the number of parts.
  Expr logical(std::string_view symbol, Expr (Parser::*rule)()) {
    std::vector<Expr> parts{(this->*rule)()};
    while (accept(symbol)) parts.push_back((this->*rule)());
    if (parts.size() == 1) return parts[0];
    const bool all = symbol == "&&";
    Expr result = all ? 1.0 : 0.0;
    for (; !parts.empty(); parts.pop_back()) {
      result = all ? choose(parts.back(), result, 0.0) : choose(parts.back(), 1.0, result);
    }
    return result;
  }

  Expr disjunction() { return logical("||", &Parser::conjunction); }
  Expr conjunction() { return logical("&&", &Parser::comparison); }

  [[nodiscard]] bool at_relation() const {
    const std::string_view text = next().text;
    return text.starts_with('<') || text.starts_with('>') || text == "==" || text == "!=";
  }

  Expr comparison() {
    Expr left = sum();
    if (!at_relation()) return left;
    const std::string_view relation = tokens_[position_++].text;
    const Expr right = sum();
    if (at_relation()) throw InputError("comparisons do not chain; write a < x && x < b");
    return compare(relation, left, right);
  }

  Expr sum() {
    const std::size_t first = position_;
    Expr result = term();
    while (next().text == "+" || next().text == "-") {
      const bool minus = tokens_[position_++].text == "-";
      const Expr right = term();
      result = finite(minus ? result - right : result + right, first);
    }
    return result;
  }

  Expr term() {
    const std::size_t first = position_;
    Expr result = signed_power();
    while (next().text == "*" || next().text == "/") {
      const bool divides = tokens_[position_++].text == "/";
      const Expr right = signed_power();
      result = finite(divides ? result / right : result * right, first);
    }
    return result;
  }

  Expr signed_power() {
    if (accept("-")) return -nested(&Parser::signed_power);
    if (accept("+")) return nested(&Parser::signed_power);
    const std::size_t first = position_;
    Expr base = operand();
    if (!accept("^") && !accept("**")) return base;
    return finite(pow(base, nested(&Parser::signed_power)), first);
  }

  Expr operand() {
    const Token& token = next();
    if (token.type == Token::Type::number) return tokens_[position_++].value;
    if (token.type == Token::Type::name) {
      const std::string_view after = tokens_[position_ + 1].text;
      return after == "(" || after == "'" ? function_call() : named_value();
    }
    if (accept("(")) {
      Expr inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    const std::string place =
        position_ == 0 ? "at the start" : "after " + in_quotes(tokens_[position_ - 1].text);
    const std::string found =
        token.type == Token::Type::end ? "nothing" : "unexpected " + in_quotes(token.text);
    throw InputError(fmt::format("{} {}; expected a number, a name or \"(\"", found, place));
  }

  Expr function_call() {
    const std::size_t first = position_;
    const std::string name(tokens_[position_++].text);
    if (!is_function(name, scope_)) refuse_function(name, scope_);
    int primes = 0;
    while (accept("'")) ++primes;
    expect("(");
    std::vector<Expr> arguments;
    do {
      arguments.push_back(nested(&Parser::conditional));
    } while (accept(","));
    expect(")");
    return finite(apply_function(name, primes, arguments, scope_), first);
  }

  Expr named_value() {
    const std::string name(tokens_[position_++].text);
    if (name == "pi") return std::numbers::pi;
    const std::string lower = lower_case(name);
    if (lower == "inf" || lower == "infinity" || lower == "nan") {
      const bool is_wall = scope_.allows_infinity && lower != "nan";
      throw InputError(
          in_quotes(name) + " is not a finite number; " +
          (is_wall ? "use it only as a whole branch, as in x < 0 ? inf : x" : "give one"));
    }
    if (is_function(name, scope_)) {
      throw InputError(
          fmt::format("{} is a function; give its argument, as in {}(r)", in_quotes(name), name));
    }
    if (auto value = scope_.value(name)) return *value;
    std::vector<std::string> names = scope_.names;
    names.emplace_back("pi");
    std::string remedy = did_you_mean(name, names, "");
    if (const auto meant = scope_.synonyms.find(name); meant != scope_.synonyms.end())
      remedy = "write " + meant->second + ", or define it under [parameters]";
    if (name == "e" && remedy.empty())
      remedy = "write exp(x) for e^x, or define it under [parameters]";
    if (remedy.empty()) {
      names.resize(std::min<std::size_t>(names.size(), 12));
      remedy = "use one of " + join(names) + ", or define it under [parameters]";
    }
    throw InputError("unknown name " + in_quotes(name) + "; " + remedy);
  }

  std::vector<Token> tokens_;
  const Scope& scope_;
  std::size_t position_ = 0;
  int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Expr parse(std::string_view text, const Scope& scope) {
  if (text.size() > longest_formula) {
    throw InputError(fmt::format("it has {} characters, and the limit is {}; use a table",
                                 text.size(), longest_formula));
  }
  const std::string plain = plain_symbols(text);
  return Parser(plain, scope).whole();
}

Expr parse(std::string_view text) {
  Scope scope;
  scope.value = [](const std::string& name) { return variable(name); };
  scope.allows_infinity = true;
  return parse(text, scope);
}

}  // namespace beadwork::formula
