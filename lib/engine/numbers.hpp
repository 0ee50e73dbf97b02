// The run-time data of one ensemble, as the kernels read it.
#pragma once

#include <vector>

#include "engine/layout.hpp"
#include "engine/steps.hpp"

namespace beadwork::engine {

/// The slices between the fixed ends of a bridge, as the layout can do them.
int segment_slices(const Model& model, const Layout& layout, const Steps& steps);

/// The share of a segment's shape that a bridge replaces, for one class of particles.
double renewal(const Model& model, const Layout& layout, const Steps& steps, int step_class);

/// A job with everything but its sweeps and its places in the buffers.
Job describe_job(const Model& model, const Layout& layout, const Steps& steps);

/// Physics, Setup, the particles, their wells, the formulas' constants and the wave vectors.
std::vector<double> job_numbers(const Model& model, const Formulas& formulas, const Layout& layout,
                                const Steps& steps);

/// The particles, the starts, and the way of the last start's kinks.
std::vector<double> start_numbers(const Model& model, const Layout& layout);

}  // namespace beadwork::engine
