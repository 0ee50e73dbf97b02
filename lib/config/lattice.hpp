// Starting positions on crystal lattices.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

/// In two dimensions sc is square, bcc centred and hcp triangular. One dimension has only sc.
enum class Lattice { sc, bcc, fcc, hcp };

std::optional<Lattice> lattice_named(const std::string& name);
bool exists_in(Lattice lattice, int dimensions);

/// `count` sites in a periodic box around the origin, as far apart as the lattice allows, with any
/// vacancies spread evenly. With no lattice given, the one that keeps them farthest apart.
std::vector<Vector> fill_box(std::optional<Lattice> lattice, int dimensions, int count,
                             const Vector& lengths);

/// A compact cluster around the origin, with neighbours `spacing` apart.
std::vector<Vector> fill_cluster(Lattice lattice, int dimensions, int count, double spacing);

}  // namespace beadwork::config
