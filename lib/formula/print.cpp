// Formulas as text in the language of configs.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formula/node.hpp"
#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

/// How tightly a formula's text holds together.
enum class Binding { condition, sum, product, atom };

Binding binding(const Node& node) {
  switch (node.kind) {
    case Kind::select:
      return Binding::condition;
    case Kind::sum:
      return Binding::sum;
    case Kind::product:
      return Binding::product;
    default:
      return node.kind == Kind::constant && node.value < 0 ? Binding::product : Binding::atom;
  }
}

/// Text, and then a formula if there is one, in parentheses if it binds less than `least`.
struct Piece {
  std::string text;
  const Node* node = nullptr;
  Binding least = Binding::condition;
  bool unsigned_form = false;  ///< The text before has printed its minus sign.
};

bool has_minus(const Node& node) {
  return (node.kind == Kind::constant || node.kind == Kind::product) && node.value < 0;
}

std::vector<Piece> product_pieces(const Node& node, double coefficient) {
  std::vector<Piece> pieces;
  std::string before = fmt::format("{}*", coefficient);
  if (std::abs(coefficient) == 1) before = coefficient < 0 ? "-" : "";
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    pieces.push_back({std::exchange(before, "*"), &node.operands[i].node(), Binding::atom});
    if (node.exponents[i] != 1) pieces.push_back({fmt::format("^{}", node.exponents[i])});
  }
  return pieces;
}

std::vector<Piece> pieces_of(const Node& node, bool unsigned_form) {
  const auto operand = [&](std::size_t i) { return &node.operands[i].node(); };
  const double value = unsigned_form ? -node.value : node.value;
  switch (node.kind) {
    case Kind::constant:
      return {{fmt::format("{}", value)}};
    case Kind::variable:
      return {{node.name}};
    case Kind::sum: {
      const bool minus = has_minus(*operand(1));
      return {{"", operand(0), Binding::sum},
              {minus ? " - " : " + ", operand(1), Binding::product, minus}};
    }
    case Kind::product:
      return product_pieces(node, value);
    case Kind::select:
      return {{"", operand(0), Binding::sum},
              {" < ", operand(1), Binding::sum},
              {" ? ", operand(2), Binding::sum},
              {" : ", operand(3)}};
    case Kind::table: {
      const std::string primes(static_cast<std::size_t>(node.value), '\'');
      return {{node.table->name() + primes + "(", operand(0)}, {")"}};
    }
    default: {
      std::vector<Piece> pieces{{std::string(info(node.function).name) + "(", operand(0)}};
      if (node.operands.size() == 2) pieces.push_back({", ", operand(1)});
      pieces.push_back({")"});
      return pieces;
    }
  }
}

}  // namespace

std::string to_string(const Expr& formula) {
  std::string text;
  std::vector<Piece> pending{{"", &formula.node()}};
  while (!pending.empty()) {
    const Piece piece = std::move(pending.back());
    pending.pop_back();
    text += piece.text;
    if (piece.node == nullptr) continue;
    if (binding(*piece.node) < piece.least) {
      text += '(';
      pending.push_back({")"});
    }
    const std::vector<Piece> pieces = pieces_of(*piece.node, piece.unsigned_form);
    pending.insert(pending.end(), pieces.rbegin(), pieces.rend());
  }
  return text;
}

}  // namespace beadwork::formula
