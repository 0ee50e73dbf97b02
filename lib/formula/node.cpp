#include "formula/node.hpp"

#include <bit>
#include <limits>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "formula/table.hpp"

namespace beadwork::formula {
namespace {

std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }

std::uint64_t structural_hash(const Node& node) {
  std::uint64_t hash = mix_hash(static_cast<std::uint64_t>(node.kind), bits(node.value));
  hash = mix_hash(hash, 2 * static_cast<std::uint64_t>(node.function) + (node.nonnegative ? 1 : 0));
  for (const char c : node.name) hash = mix_hash(hash, static_cast<unsigned char>(c));
  for (const Expr& operand : node.operands) hash = mix_hash(hash, operand.node().hash);
  for (const double exponent : node.exponents) hash = mix_hash(hash, bits(exponent));
  return node.table ? mix_hash(hash, node.table->hash()) : hash;
}

bool same_structure(const Node& a, const Node& b) {
  return a.kind == b.kind && a.function == b.function && a.nonnegative == b.nonnegative &&
         bits(a.value) == bits(b.value) && a.name == b.name && a.operands == b.operands &&
         a.exponents == b.exponents && (a.table == b.table || *a.table == *b.table);
}

/// The living nodes by hash.
struct Registry {
  struct Entry {
    const Node* node;
    std::weak_ptr<const Node> handle;
  };
  std::mutex mutex;
  std::unordered_multimap<std::uint64_t, Entry> entries;
};

Registry& registry() {
  static auto* const instance = new Registry;  // never destroyed: static formulas may outlive it
  return *instance;
}

void unregister(const Node* node) {
  Registry& nodes = registry();
  const std::lock_guard lock(nodes.mutex);
  for (auto [entry, end] = nodes.entries.equal_range(node->hash); entry != end; ++entry) {
    if (entry->second.node == node) {
      nodes.entries.erase(entry);
      return;
    }
  }
}

/// Frees a node. The outermost call also frees the operands that this orphans, in a loop.
void release(const Node* node) {
  thread_local std::vector<const Node*>* orphans = nullptr;
  unregister(node);
  if (orphans != nullptr) {
    orphans->push_back(node);
    return;
  }
  std::vector<const Node*> pending{node};
  orphans = &pending;
  while (!pending.empty()) {
    const std::unique_ptr<const Node> last(pending.back());
    pending.pop_back();
  }
  orphans = nullptr;
}

Expr constant(double value) {
  Node node;
  if (value != 0) node.value = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
  node.nonnegative = value >= 0;
  node.boolean = value == 0 || value == 1;
  return intern(std::move(node));
}

}  // namespace

std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  // Two rounds of multiply and shift spread every bit of the word over the result.
  hash = (std::rotl(hash, 23) + 0x9e3779b97f4a7c15ULL) * 0xd6e8feb86659fd93ULL ^ word;
  hash = (hash ^ (hash >> 32U)) * 0xd6e8feb86659fd93ULL;
  return hash ^ (hash >> 29U);
}

Expr intern(Node node) {
  node.hash = structural_hash(node);
  Registry& nodes = registry();
  const std::lock_guard lock(nodes.mutex);
  for (auto [entry, end] = nodes.entries.equal_range(node.hash); entry != end; ++entry) {
    if (!same_structure(*entry->second.node, node)) continue;
    if (auto living = entry->second.handle.lock()) return Expr(std::move(living));
  }
  std::shared_ptr<const Node> created(new Node(std::move(node)), release);
  nodes.entries.emplace(created->hash, Registry::Entry{created.get(), created});
  return Expr(std::move(created));
}

Expr::Expr() : Expr(0.0) {}
Expr::Expr(double value) : node_(constant(value).node_) {}
Expr::Expr(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

bool Expr::is_zero() const { return node_->kind == Kind::constant && node_->value == 0; }

Expr variable(const std::string& name, bool nonnegative) {
  Node node;
  node.kind = Kind::variable;
  node.name = name;
  node.nonnegative = nonnegative;
  return intern(std::move(node));
}

}  // namespace beadwork::formula
