// What the pairs beyond a cutoff contribute, if the liquid is uniform there.
#pragma once

#include "config/config.hpp"

namespace beadwork::analysis {

struct Tail {
  double energy = 0, pressure = 0;
};

Tail tail_correction(const config::System& system);

double box_volume(const config::System& system);
/// Of a ball in this many dimensions.
double ball_volume(int dimensions, double radius);

}  // namespace beadwork::analysis
