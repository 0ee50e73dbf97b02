#include "engine/rewrite.hpp"

#include <algorithm>
#include <cmath>

#include "formula/node.hpp"
#include "landscape/potential.hpp"

namespace beadwork::engine {
namespace {

using formula::Expr;

bool is_forbidden(const Expr& value) {
  return formula::is_constant(value) && value.node().value == INFINITY;
}

/// Takes out the infinite branches that depend on no other condition, and lists margins that are
/// positive where they are not taken.
Expr without_infinities(const Expr& value, std::vector<Expr>& margins, int depth = 0) {
  const formula::Node& node = value.node();
  const std::vector<Expr>& parts = node.operands;
  if (depth > 64) return value;
  if (node.kind == formula::Kind::sum) {
    const Expr first = without_infinities(parts[0], margins, depth + 1);
    return first + without_infinities(parts[1], margins, depth + 1);
  }
  if (node.kind != formula::Kind::select || is_forbidden(parts[2]) == is_forbidden(parts[3]))
    return value;
  const bool if_less = is_forbidden(parts[3]);
  const Expr allowed = formula::choose(formula::select_less(parts[0], parts[1], 1, 0),
                                       if_less ? 1 : 0, if_less ? 0 : 1);
  const auto found = formula::margins(allowed);
  if (!found) return value;
  margins.insert(margins.end(), found->begin(), found->end());
  return without_infinities(parts[if_less ? 2 : 3], margins, depth + 1);
}

/// A margin such as 1 - |x| is two walls, each of which needs its own image.
void add_walls(const Expr& margin, std::vector<Expr>& walls) {
  for (const Expr& part : formula::postorder({margin})) {
    if (!formula::is_call(part, formula::Function::abs)) continue;
    const auto with = [&](const Expr& other) {
      return formula::transform({margin}, [&](const Expr& each, const std::vector<Expr>& images) {
        return each == part ? other : images.empty() ? each : formula::with_operands(each, images);
      })[0];
    };
    const Expr slope = derivative(with(formula::variable("size")), "size"),
               inner = part.node().operands[0];
    if (!formula::is_constant(slope) || slope.node().value >= 0) break;
    walls.insert(walls.end(), {with(inner), with(-inner)});
    return;
  }
  walls.push_back(margin);
}

void find_walls(config::System& system) {
  std::vector<Expr> margins, finite;
  for (const config::Species& species : system.species) {
    std::vector<Expr> own;
    finite.push_back(without_infinities(species.external, own));
    if (finite.size() > 1 && own != margins) return;
    margins = own;
  }
  if (std::ranges::any_of(margins,
                          [](const Expr& margin) { return variables(margin).contains("m"); }))
    return;
  for (const Expr& margin : margins) add_walls(margin, system.walls);
  for (std::size_t n = 0; n < finite.size(); ++n) system.species[n].external = finite[n];
}

void find_core(config::System& system) {
  if (system.species.size() > 1) return;
  std::vector<Expr> margins;
  const Expr finite = without_infinities(system.pair[0][0], margins);
  if (margins.size() != 1 || !(derivative(margins[0], "r") == Expr(1))) return;
  const double core = -evaluate(substitute(margins[0], {{"r", 0}}), system.parameters);
  system.hard_core = std::max(system.hard_core, core);
  system.pair[0][0] = finite;
}

void fold_lone_potential(config::System& system) {
  std::map<std::string, Expr> names;
  for (const auto& axis : landscape::axis_names(3)) names[axis + "1"] = formula::variable(axis);
  system.species[0].external = system.species[0].external + substitute(system.potential, names);
  system.potential = {};
}

}  // namespace

void simplify_system(config::Config& config) {
  config::System& system = config.system;
  if (system.particles.size() == 1) fold_lone_potential(system);
  if (config.path.slices) return;
  find_walls(system);
  if (system.particles.size() > 1) find_core(system);
}

}  // namespace beadwork::engine
