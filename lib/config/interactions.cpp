// The potentials and walls.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/sections.hpp"
#include "config/values.hpp"
#include "formula/functions.hpp"

namespace beadwork::config {
namespace {

using formula::Expr;

void read_external(Reader& reader, Formulas& formulas, System& system) {
  const Setting* shared = reader.find("system.external");
  bool shared_is_used = false;
  for (std::size_t i = 0; i < system.species.size(); ++i) {
    const Setting* own = reader.find("species." + system.species[i].name + ".external");
    shared_is_used = shared_is_used || own == nullptr;
    if (const Setting* setting = own != nullptr ? own : shared) {
      system.species[i].external =
          formulas.of_particle(*setting, setting->value, i, Purpose::potential);
    }
  }
  if (shared != nullptr && !shared_is_used) {
    reader.warn(*shared, "every species has its own, which replaces it; remove it");
  }
}

/// Whether the pair potential's integral over all space diverges, because it falls no faster than
/// r^-dimensions. Compares two stretches far outside the box, in case it oscillates.
bool is_long_ranged(const Expr& pair, const System& system, const Box& box) {
  const formula::Evaluator potential({pair}, {"r"}, system.parameters);
  const auto weight_near = [&](double start) {
    constexpr int samples = 32;
    double largest = 0;
    for (int i = 0; i < samples; ++i) {
      const double r = start * std::exp2(static_cast<double>(i) / samples);
      largest =
          std::fmax(largest, std::abs(potential({&r, 1})[0]) * std::pow(r, system.dimensions));
    }
    return largest;
  };
  const double side = *std::max_element(box.lengths.begin(), box.lengths.end());
  const double far = weight_near(3000 * side);
  return far > 0 && far >= 0.7 * weight_near(30 * side);
}

std::size_t species_named(const std::string& name, const Setting& setting, const System& system) {
  std::vector<std::string> names;
  for (const Species& species : system.species) names.push_back(species.name);
  if (names[0].empty()) {
    refuse(setting, "there are no species; add [species.NAME] sections, or use system.pair");
  }
  auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) {
    found = std::find_if(names.begin(), names.end(), [&](const std::string& other) {
      return upper_case(other) == name || other == upper_case(name);
    });
  }
  if (found == names.end()) {
    refuse(setting, "unknown species " + in_quotes(name) + "; " +
                        did_you_mean(name, names, "the species are " + join(names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

void read_pairs(Reader& reader, Formulas& formulas, System& system) {
  const std::size_t count = system.species.size();
  system.pair.assign(count, std::vector<Expr>(count));
  std::vector<std::vector<const Setting*>> set_by(count, std::vector<const Setting*>(count));
  const auto set = [&](const Setting& setting, std::size_t a, std::size_t b) {
    const Expr pair = formulas.of_pair(setting, a, b);
    system.pair[a][b] = system.pair[b][a] = pair;
    set_by[a][b] = set_by[b][a] = &setting;
    if (system.box && is_long_ranged(pair, system, *system.box)) {
      refuse(setting,
             fmt::format(
                 "it is long-ranged: it falls no faster than 1/r^{}, so its sum over a periodic "
                 "box's images diverges, and there is no Ewald sum; screen it, make it end at 0, "
                 "or use a trap instead of the box",
                 system.dimensions));
    }
  };

  for (const Setting* setting : reader.section("pairs", limits::keys)) {
    const std::string name = name_of(setting->key);
    const std::size_t dash = name.find('-');
    if (dash == std::string::npos)
      refuse(*setting, "it names no pair; join two species, as in A-B");
    const std::size_t a = species_named(name.substr(0, dash), *setting, system);
    const std::size_t b = species_named(name.substr(dash + 1), *setting, system);
    if (const Setting* earlier = set_by[a][b]) {
      refuse(*setting, "this pair is already set at " + earlier->origin + "; keep one of the two");
    }
    set(*setting, a, b);
  }
  const Setting* shared = reader.find("system.pair");
  if (shared == nullptr) return;
  bool shared_is_used = false;
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = a; b < count; ++b) {
      if (set_by[a][b] != nullptr) continue;
      set(*shared, a, b);
      shared_is_used = shared_is_used || a != b || system.species[a].count > 1;
    }
  }
  if (system.particles.size() > 1 && !shared_is_used) {
    reader.warn(*shared, "every pair has its own under [pairs], which replaces it; remove it");
  }
  if (system.particles.size() == 1 && !system.pair[0][0].is_zero()) {
    reader.warn(*shared, "one particle has no pairs; set particles, or use external");
  }
}

/// Refuses a potential that changes when two identical particles trade places.
void check_symmetry(const Setting& setting, const System& system) {
  const std::size_t count = system.particles.size();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < 3 * count; ++i)
    names.push_back(fmt::format("{}{}", "xyz"[i % 3], i / 3 + 1));
  const formula::Evaluator potential({system.potential}, names, system.parameters);
  for (const double scale : {0.3, 1.0, 4.0}) {
    std::vector<double> positions(names.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
      positions[i] = scale * std::sin(std::numbers::phi * static_cast<double>((i + 1) * (i + 2)));
    }
    const double original = potential(positions)[0];
    for (std::size_t i = 1; i < count; ++i) {
      const int species = system.particles[i].species;
      if (species != system.particles[i - 1].species ||
          system.species[static_cast<std::size_t>(species)].statistics ==
              Statistics::distinguishable) {
        continue;
      }
      std::vector<double> swapped = positions;
      std::swap_ranges(&swapped[3 * i - 3], &swapped[3 * i], &swapped[3 * i]);
      if (std::abs(potential(swapped)[0] - original) > 1e-6 * std::abs(original) + 1e-12) {
        refuse(
            setting,
            fmt::format("it changes when the identical particles {} and {} trade places; make it "
                        "symmetric, or make them distinguishable",
                        i, i + 1));
      }
    }
  }
}

void read_potential(Reader& reader, Formulas& formulas, System& system) {
  const Setting* setting = reader.find("system.potential");
  if (setting == nullptr) return;
  if (system.particles.size() > limits::particles_in_potential) {
    refuse(*setting, fmt::format("it serves up to {} particles; use external and pair for more",
                                 limits::particles_in_potential));
  }
  system.potential = formulas.of_all(*setting);
  if (system.box && !system.potential.is_zero()) {
    refuse(*setting, "it knows nothing of periodic images; in a box, use external and pair");
  }
  check_symmetry(*setting, system);
}

void read_walls(Reader& reader, Formulas& formulas, System& system) {
  const Setting* setting = reader.find("system.walls");
  if (setting == nullptr || is_word(setting, "none")) return;
  for (const std::string& item : items_of(*setting)) {
    const auto margins =
        formula::margins(formulas.of_particle(*setting, item, std::nullopt, Purpose::other));
    if (!margins) {
      refuse(*setting, in_quotes(item) +
                           " is no single region; give comparisons that must all hold, or a "
                           "formula that is positive inside");
    }
    for (const Expr& margin : *margins) {
      const auto names = formula::variables(margin);
      if (names.contains("m"))
        refuse(*setting, "a wall is the same for all particles; leave m out");
      if (!names.contains("x") && !names.contains("y") && !names.contains("z")) {
        refuse(*setting,
               in_quotes(item) + " names no coordinate; write walls such as x > 0, x < 1.5");
      }
      system.walls.push_back(margin);
    }
    if (system.walls.size() > limits::walls) {
      refuse(*setting, fmt::format("over the limit of {} walls; use fewer", limits::walls));
    }
  }
}

}  // namespace

void read_interactions(Reader& reader, Formulas& formulas, System& system) {
  read_external(reader, formulas, system);
  read_pairs(reader, formulas, system);
  read_potential(reader, formulas, system);
  read_walls(reader, formulas, system);
}

}  // namespace beadwork::config
