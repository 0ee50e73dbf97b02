// Whether two configs describe the same calculation.
#include <algorithm>

#include "config/columns.hpp"
#include "config/keys.hpp"
#include "config/read.hpp"

namespace beadwork::config {
namespace {

using Key = std::optional<std::string>;

const Setting* find(const Config& config, const std::string& key) {
  for (const Setting& setting : config.source.settings) {
    if (setting.key == key) return &setting;
  }
  return nullptr;
}

/// The value of a key, and for a table also the text of its file.
std::string content(const Config& config, const std::string& key) {
  const Setting* setting = find(config, key);
  if (setting == nullptr) return "";
  if (!key.starts_with("tables.")) return setting->value;
  const std::string file = table_source(*setting).file;
  for (const Attachment& attachment : config.source.attachments) {
    if (attachment.name == file) return setting->value.substr(file.size()) + attachment.text;
  }
  return setting->value;
}

class Comparison {
 public:
  Comparison(const Config& a, const Config& b) : a_(a), b_(b) {}

  /// Notes a difference, if it is the first, and lays it to a suspect whose text has changed, or
  /// else to a table or parameter that has. A suspect that ends in a dot is a whole section.
  void require(bool is_same, const std::vector<std::string>& suspects) {
    if (!is_same && !key_) {
      key_ = changed(suspects).value_or(changed({"tables.", "parameters."}).value_or(suspects[0]));
    }
  }

  [[nodiscard]] const Key& key() const { return key_; }

 private:
  [[nodiscard]] Key changed(const std::vector<std::string>& suspects) const {
    for (const Config* config : {&b_, &a_}) {
      for (const Setting& setting : config->source.settings) {
        const std::string& key = setting.key;
        const bool is_suspect =
            std::any_of(suspects.begin(), suspects.end(), [&](const std::string& suspect) {
              return suspect.ends_with('.') ? key.starts_with(suspect) : key == suspect;
            });
        if (is_suspect && content(a_, key) != content(b_, key)) return key;
      }
    }
    return std::nullopt;
  }

  const Config& a_;
  const Config& b_;
  Key key_;
};

void compare_species(const System& a, const System& b, Comparison& comparison) {
  comparison.require(
      a.species.size() == b.species.size() && a.particles.size() == b.particles.size(),
      {"system.particles", "species."});
  if (comparison.key()) return;
  for (std::size_t i = 0; i < a.species.size(); ++i) {
    const Species& p = a.species[i];
    const Species& q = b.species[i];
    const std::string prefix = "species." + q.name + ".";
    comparison.require(p.name == q.name && p.count == q.count, {prefix + "count", "species."});
    comparison.require(p.statistics == q.statistics, {"system.statistics", prefix + "statistics"});
    comparison.require(p.external == q.external, {"system.external", prefix + "external"});
  }
  for (std::size_t i = 0; i < a.particles.size(); ++i) {
    const std::string& name = b.species[static_cast<std::size_t>(b.particles[i].species)].name;
    comparison.require(a.particles[i].mass == b.particles[i].mass,
                       {"system.mass", "species." + name + ".mass"});
  }
}

void compare_systems(const System& a, const System& b, Comparison& comparison) {
  comparison.require(a.units.name == b.units.name, {"system.units"});
  comparison.require(a.dimensions == b.dimensions, {"system.dimensions"});
  comparison.require(a.beta == b.beta, {"system.beta", "system.temperature"});
  compare_species(a, b, comparison);
  comparison.require(a.pair == b.pair, {"system.pair", "pairs."});
  comparison.require(a.potential == b.potential, {"system.potential"});
  const Box none;
  comparison.require(a.box.value_or(none).lengths == b.box.value_or(none).lengths,
                     {"system.box", "system.density"});
  comparison.require(a.box.value_or(none).cutoff == b.box.value_or(none).cutoff, {"system.cutoff"});
  comparison.require(a.walls == b.walls, {"system.walls"});
  comparison.require(a.hard_core == b.hard_core, {"system.hard_core"});
  comparison.require(a.start == b.start, {"system.start", "system.spacing"});
}

bool same_formulas(const std::vector<NamedFormula>& a, const std::vector<NamedFormula>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& p, const auto& q) {
    return p.name == q.name && p.value == q.value;
  });
}

void compare_measures(const Measure& a, const Measure& b, Comparison& comparison) {
  comparison.require(a.heat_capacity == b.heat_capacity, {"measure.heat_capacity"});
  comparison.require(a.pressure == b.pressure, {"measure.pressure"});
  comparison.require(a.pair_correlation == b.pair_correlation, {"measure.pair_correlation"});
  comparison.require(a.structure_factor == b.structure_factor, {"measure.structure_factor"});
  comparison.require(a.densities == b.densities, {"measure.density"});
  comparison.require(a.bins == b.bins, {"measure.bins"});
  comparison.require(same_formulas(a.observables, b.observables), {"observables", "observables."});
  comparison.require(same_formulas(a.pair_observables, b.pair_observables),
                     {"pair_observables", "pair_observables."});
  comparison.require(same_formulas(a.correlators, b.correlators), {"correlators", "correlators."});
}

}  // namespace

std::optional<std::string> differing_physics(const Config& a, const Config& b) {
  Comparison comparison(a, b);
  compare_systems(a.system, b.system, comparison);
  comparison.require(a.path.action == b.path.action, {"path.action"});
  comparison.require(a.path.slices == b.path.slices, {"path.slices", "path.time_step"});
  compare_measures(a.measure, b.measure, comparison);
  for (const auto& [key, value] : a.system.parameters) {
    const auto other = b.system.parameters.find(key);
    comparison.require(other != b.system.parameters.end() && other->second == value, {key});
  }
  return comparison.key();
}

}  // namespace beadwork::config
