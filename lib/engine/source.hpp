// The whole OpenCL program for one model and layout.
#pragma once

#include <string>

#include "engine/layout.hpp"

namespace beadwork::engine {

/// The part of the source that the layout does not touch. Models that have the same one, and the
/// same tables, can share launches.
std::string model_definitions(const Model& model, const Formulas& formulas);

std::string kernel_source(const Model& model, const Formulas& formulas, const Layout& layout);

/// The number types and the random numbers alone, for small kernels of other purposes.
std::string random_source(int lanes, bool doubles);

}  // namespace beadwork::engine
