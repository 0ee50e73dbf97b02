// Scales for what is measured, taken from the starts.
#pragma once

#include "engine/model.hpp"

namespace beadwork::engine {

/// Sets `scales` and `correlator_means`.
void size_up_formulas(Model& model);

/// The wave vectors of the structure factor; in a box, those that fit it.
std::vector<config::Vector> choose_waves(const Model& model);

}  // namespace beadwork::engine
