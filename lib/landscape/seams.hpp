// Decides whether the branches, kinks and poles of the formulas lie where paths can go.
#pragma once

#include "landscape/potential.hpp"

namespace beadwork::landscape {

/// Sets `smoothness` and `rugged`, given the rest of the landscape.
void inspect_seams(const Potential& potential, Landscape& landscape);

}  // namespace beadwork::landscape
