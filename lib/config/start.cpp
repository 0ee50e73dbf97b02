// Where the particles start.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/lattice.hpp"
#include "config/sections.hpp"
#include "config/xyz.hpp"

namespace beadwork::config {
namespace {

/// Hands lattice sites to the particles so that the species are mixed.
std::vector<Vector> mixed(const std::vector<Vector>& sites, const System& system) {
  std::vector<double> places;  // of each particle within its species, from 0 to 1
  for (const Species& species : system.species) {
    for (int i = 0; i < species.count; ++i) places.push_back((i + 0.5) / species.count);
  }
  std::vector<std::size_t> order(sites.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return places[a] < places[b]; });
  std::vector<Vector> start(sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i) start[order[i]] = sites[i];
  return start;
}

/// Sorts the sites by species if their labels are the species' names.
void order_by_label(std::vector<Site>& sites, const System& system) {
  std::vector<std::string> names;
  for (const Species& species : system.species) names.push_back(lower_case(species.name));
  const auto species_of = [&](const Site& site) {
    return std::find(names.begin(), names.end(), lower_case(site.label)) - names.begin();
  };
  const auto is_named = [&](const Site& site) { return species_of(site) < std::ssize(names); };
  if (names.size() == 1 || std::none_of(sites.begin(), sites.end(), is_named)) return;
  std::vector<int> seen(names.size());
  for (const Site& site : sites) {
    const auto species = static_cast<std::size_t>(species_of(site));
    if (species == names.size()) {
      throw InputError(site.origin + ": unknown species " + in_quotes(site.label) +
                       "; label every position with a species of the config, or none");
    }
    if (++seen[species] > system.species[species].count) {
      throw InputError(fmt::format("{}: too many positions for {}; give {}", site.origin,
                                   site.label, system.species[species].count));
    }
  }
  std::stable_sort(sites.begin(), sites.end(),
                   [&](const Site& a, const Site& b) { return species_of(a) < species_of(b); });
}

double distance(const Vector& a, const Vector& b, const System& system) {
  Vector gap{};
  for (std::size_t axis = 0; axis < static_cast<std::size_t>(system.dimensions); ++axis) {
    gap[axis] = a[axis] - b[axis];
    if (system.box) gap[axis] = std::remainder(gap[axis], system.box->lengths[axis]);
  }
  return std::hypot(gap[0], gap[1], gap[2]);
}

/// Refuses a start outside the walls or inside a core. `places` has one for each particle.
void check_start(const System& system, const std::vector<std::string>& places,
                 const std::string& remedy) {
  const formula::Evaluator walls(system.walls, {"x", "y", "z"}, system.parameters);
  for (std::size_t i = 0; i < system.start.size(); ++i) {
    const auto margins = walls(system.start[i]);
    if (!std::all_of(margins.begin(), margins.end(), [](double margin) { return margin > 0; })) {
      throw InputError(
          fmt::format("{}particle {} starts outside the walls; {}", places[i], i + 1, remedy));
    }
    for (std::size_t j = 0; j < i && system.hard_core > 0; ++j) {
      const double gap = distance(system.start[i], system.start[j], system);
      if (gap <= system.hard_core) {
        throw InputError(
            fmt::format("{}particles {} and {} start {:.6g} apart, within the hard core; {}",
                        places[i], j + 1, i + 1, gap, remedy));
      }
    }
  }
}

void start_from_file(Reader& reader, const Setting& setting, System& system) {
  std::vector<Site> sites = read_xyz(reader.attachment(setting, setting.value), system.dimensions,
                                     system.particles.size());
  order_by_label(sites, system);
  std::vector<std::string> places;
  for (const Site& site : sites) {
    system.start.push_back(site.position);
    places.push_back(site.origin + ": ");
  }
  check_start(system, places, "move it");
  if (system.units.name == "atomic") {
    reader.warn(setting, "its coordinates are read in bohr, though most XYZ files are in angstrom");
  }
}

void start_on_sites(const std::vector<Vector>& sites, const Setting* cause, System& system) {
  system.start = mixed(sites, system);
  if (cause == nullptr) return;
  check_start(system, std::vector(sites.size(), located(*cause, "")),
              system.box ? "lower the density, or start from an XYZ file"
                         : "change the spacing, or start from an XYZ file");
}

bool interacts(const System& system) {
  bool any = system.hard_core > 0;
  for (const auto& row : system.pair) {
    for (const formula::Expr& pair : row) any = any || !pair.is_zero();
  }
  return any && system.particles.size() > 1;
}

}  // namespace

void read_start(Reader& reader, System& system) {
  const Setting* setting = reader.find_given("system.start");
  const Setting* spacing = reader.find("system.spacing");
  const auto lattice = setting != nullptr ? lattice_named(setting->value) : std::nullopt;
  const auto count = static_cast<int>(system.particles.size());
  if (spacing != nullptr && (!lattice || system.box)) {
    refuse(*spacing,
           "it is for a lattice start with no box; set start to sc, bcc, fcc or hcp there, or "
           "remove it");
  }
  if (setting == nullptr) {
    if (system.box && system.walls.empty() && interacts(system)) {
      start_on_sites(fill_box(std::nullopt, system.dimensions, count, system.box->lengths),
                     reader.find("system.hard_core"), system);
    }
  } else if (!lattice) {
    start_from_file(reader, *setting, system);
  } else if (!exists_in(*lattice, system.dimensions)) {
    refuse(*setting,
           fmt::format("there is no such lattice with dimensions = {}; use {}", system.dimensions,
                       system.dimensions == 1 ? "sc" : "sc, bcc or hcp"));
  } else if (system.box) {
    start_on_sites(fill_box(lattice, system.dimensions, count, system.box->lengths), setting,
                   system);
  } else if (spacing == nullptr) {
    refuse(*setting,
           "with no box the lattice has no size; set spacing, the distance between neighbours");
  } else {
    const double gap = reader.magnitude(*spacing, spacing->value);
    start_on_sites(fill_cluster(*lattice, system.dimensions, count, gap), setting, system);
  }
}

}  // namespace beadwork::config
