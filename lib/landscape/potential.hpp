// The potential, evaluated on the host.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formula/evaluate.hpp"
#include "landscape/landscape.hpp"

namespace beadwork::landscape {

/// x, y and z, as far as there are dimensions.
std::vector<std::string> axis_names(int dimensions);
/// x1, y1, ... for every particle.
std::vector<std::string> coordinate_names(const config::System& system);

/// The first particle of each species.
std::vector<std::size_t> leaders(const config::System& system);

bool has_pairs(const config::System& system);
double distance(const Vector& a, const Vector& b);
/// Each particle's part counts with the root of its inertia.
double weighted_distance(const config::System& system, const Configuration& a,
                         const Configuration& b);

/// Forbidden positions have an infinite energy; those where a formula is undefined, NaN.
class Potential {
 public:
  explicit Potential(const config::System& system);

  [[nodiscard]] const config::System& system() const { return system_; }

  /// With `soft`, walls and cores also repel as zero-point motion does, so that a search for the
  /// lowest energy keeps clear of them.
  [[nodiscard]] double external(std::size_t particle, const Vector& at, bool soft = false) const;
  [[nodiscard]] double pair(std::size_t first, std::size_t second, double separation,
                            bool soft = false) const;
  [[nodiscard]] double many_body(const Configuration& positions) const;

  /// The terms that involve `particle`, were it `at`, among the first `present` particles.
  [[nodiscard]] double around(const Configuration& positions, std::size_t present,
                              std::size_t particle, const Vector& at, bool soft) const;
  [[nodiscard]] double total(const Configuration& positions) const;

 private:
  [[nodiscard]] Vector nearest_image(Vector position) const;

  const config::System& system_;
  std::vector<formula::Evaluator> external_, pair_;
  formula::Evaluator many_body_, walls_;
  bool has_pairs_;
};

}  // namespace beadwork::landscape
