#include "landscape/seams.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "formula/smoothness.hpp"
#include "landscape/search.hpp"

namespace beadwork::landscape {
namespace {

using Inputs = std::vector<double>;

/// One term of the potential, and the region in which it matters.
struct Term {
  formula::Expr formula;
  std::vector<std::string> inputs;
  formula::Values fixed;
  std::vector<Inputs> anchors;  ///< Typical values of the inputs.
  double length = 0, energy = 0;
  bool radial = false;  ///< The one input is a distance.
};

Inputs between(const Inputs& a, const Inputs& b, double share) {
  Inputs point(a.size());
  for (std::size_t n = 0; n < a.size(); ++n) point[n] = a[n] + share * (b[n] - a[n]);
  return point;
}

class Inspector {
 public:
  explicit Inspector(const Term& term)
      : term_(term), value_(with_gradient(term), term.inputs, term.fixed) {
    Scatter scatter;
    for (std::size_t n = 0; n < 256; ++n) {
      Inputs point = term.anchors[n % term.anchors.size()];
      const double reach = term.length * scatter.scale(0.3, 300);
      for (double& input : point) input += reach * (2 * scatter.uniform() - 1);
      if (term.radial) point[0] = std::abs(point[0]);
      points_.push_back(point);
    }
    floor_ = value_(term.anchors[0])[0];
  }

  /// Follows lines from the anchors to where `seam` changes sign, and compares the two sides.
  [[nodiscard]] Smoothness across(const formula::Expr& seam) const {
    const formula::Evaluator side({seam}, term_.inputs, term_.fixed);
    Smoothness worst = Smoothness::smooth;
    for (std::size_t n = 0; n < points_.size(); ++n) {
      Inputs near = points_[(n * 7 + 1) % points_.size()], far = points_[n];
      const bool positive = side(near)[0] > 0;
      if ((side(far)[0] > 0) == positive) continue;
      for (int halving = 0; halving < 50; ++halving) {
        Inputs middle = between(near, far, 0.5);
        ((side(middle)[0] > 0) == positive ? near : far) = std::move(middle);
      }
      worst = std::max(worst, compare(between(near, far, -64), between(near, far, 65)));
    }
    return worst;
  }

  /// Whether paths can reach a place where `base` is zero, and the force there is not smooth.
  [[nodiscard]] bool sharp_at_zero(const formula::Expr& base) const {
    const formula::Evaluator size({base}, term_.inputs, term_.fixed);
    Inputs at = term_.anchors[0];
    const double typical = std::abs(size(points_[0])[0]) + std::abs(size(at)[0]);
    for (int pass = 0; pass < 4; ++pass) {
      for (double& input : at) {
        const Function along = [&](const Vector& trial) {
          input = trial[0];
          return std::abs(size(at)[0]);
        };
        const double best = descend(along, 1, {input, 0, 0}, term_.length, 150).at[0];
        input = best;
      }
    }
    if (!(std::abs(size(at)[0]) < 1e-10 * typical)) return false;
    // The slope of a smooth function settles as the point comes closer; r = 0 needs zero slope.
    const auto look = [&](double gap) {
      Inputs point = at;
      for (std::size_t n = 0; n < point.size(); ++n)
        point[n] += gap * term_.length / static_cast<double>(n + 1);
      const auto values = value_(point);
      return std::pair(values[0], values[1]);
    };
    const auto [level, slope] = look(0.1);
    if (!reachable(level) && !(look(1e-4).first < 3e3 * level && look(1e-4).first > 30 * level))
      return false;
    const double close = look(1e-7).second, mirrored = term_.radial ? 0 : look(-1e-7).second;
    return !(std::abs(close - mirrored) < 1e-4 * (std::abs(slope) + term_.energy / term_.length));
  }

 private:
  static std::vector<formula::Expr> with_gradient(const Term& term) {
    std::vector<formula::Expr> outputs = {term.formula};
    for (const auto& input : term.inputs) outputs.push_back(derivative(term.formula, input));
    return outputs;
  }

  [[nodiscard]] bool reachable(double level) const { return level < floor_ + 100 * term_.energy; }

  [[nodiscard]] Smoothness compare(const Inputs& one, const Inputs& other) const {
    const auto first = value_(one);
    const Inputs a(first.begin(), first.end());
    const auto b = value_(other);
    if (!reachable(a[0]) && !reachable(b[0])) return Smoothness::smooth;
    if (!(std::abs(a[0] - b[0]) < 1e-6 * term_.energy)) return Smoothness::broken;
    for (std::size_t n = 1; n < a.size(); ++n) {
      if (!(std::abs(a[n] - b[n]) < 1e-4 * term_.energy / term_.length)) return Smoothness::kinked;
    }
    return Smoothness::smooth;
  }

  const Term& term_;
  formula::Evaluator value_;
  std::vector<Inputs> points_;
  double floor_ = 0;
};

void inspect(const Term& term, bool skip_origin, Landscape& landscape) {
  formula::Seams seams = formula::seams(term.formula, {term.inputs.begin(), term.inputs.end()});
  std::vector<formula::Expr> all = seams.switches;
  all.insert(all.end(), seams.kinks.begin(), seams.kinks.end());
  all.insert(all.end(), seams.poles.begin(), seams.poles.end());
  landscape.rugged = landscape.rugged || !all.empty();
  if (term.radial) seams.poles.push_back(formula::variable("r"));
  if (term.formula.is_zero() || (all.empty() && seams.poles.empty())) return;
  const Inspector inspector(term);
  for (const auto& seam : all)
    landscape.smoothness = std::max(landscape.smoothness, inspector.across(seam));
  for (const auto& base : seams.poles) {
    if (skip_origin || landscape.smoothness != Smoothness::smooth) break;
    if (inspector.sharp_at_zero(base)) landscape.smoothness = Smoothness::kinked;
  }
}

/// An external potential that is not periodic has a seam on the faces of the box.
Smoothness across_faces(const Potential& potential, std::size_t particle, const Term& term) {
  const config::System& system = potential.system();
  Scatter scatter;
  Smoothness worst = Smoothness::smooth;
  for (int n = 0; n < 30; ++n) {
    const int axis = n % system.dimensions;
    const double length = system.box->lengths[axis], step = 1e-6 * length;
    Vector at = scatter.near({}, length / 2, system.dimensions);
    const auto energy = [&](double offset) {
      at[axis] = length / 2 + offset;
      return potential.external(particle, at);
    };
    const double left = energy(-step), right = energy(step);
    const double left_rise = left - energy(-3 * step), right_rise = energy(3 * step) - right;
    const double scale = term.energy * step / term.length;
    if (std::abs(right - left) > 2 * (std::abs(left_rise) + std::abs(right_rise) + scale))
      return Smoothness::broken;
    if (std::abs(right_rise - left_rise) > 1e-2 * scale) worst = Smoothness::kinked;
  }
  return worst;
}

}  // namespace

void inspect_seams(const Potential& potential, Landscape& landscape) {
  const config::System& system = potential.system();
  const std::size_t count = system.particles.size();
  const auto term_for = [&](const formula::Expr& formula, std::vector<std::string> inputs,
                            std::size_t particle) {
    const Motion& motion = landscape.motions[particle];
    Term term{formula, std::move(inputs), system.parameters,
              {},      motion.width,      1 / system.beta + motion.frequency};
    term.fixed["m"] = system.particles[particle].mass;
    return term;
  };

  Term whole = term_for(system.potential, coordinate_names(system), 0);
  for (const Configuration& start : landscape.starts) {
    auto& flat = whole.anchors.emplace_back();
    for (const Vector& at : start)
      flat.insert(flat.end(), at.begin(), at.begin() + system.dimensions);
  }
  inspect(whole, false, landscape);

  for (const std::size_t leader : leaders(system)) {
    const int species = system.particles[leader].species;
    Term external =
        term_for(system.species[species].external, axis_names(system.dimensions), leader);
    for (const Configuration& start : landscape.starts) {
      external.anchors.emplace_back(start[leader].begin(),
                                    start[leader].begin() + system.dimensions);
    }
    inspect(external, false, landscape);
    if (system.box)
      landscape.smoothness =
          std::max(landscape.smoothness, across_faces(potential, leader, external));

    for (const std::size_t other : leaders(system)) {
      const std::size_t partner = other == leader ? other + 1 : other;
      if (other < leader || partner >= count) continue;
      Term pair = term_for(system.pair[species][system.particles[other].species], {"r"}, leader);
      pair.radial = true;
      pair.anchors = {
          {distance(landscape.starts[0][leader], landscape.starts[0][partner]) + pair.length}};
      inspect(pair, system.hard_core > 0, landscape);
    }
  }
}

}  // namespace beadwork::landscape
