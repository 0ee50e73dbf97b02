// The steps that turn settings into a Config, in their order. Each throws InputError.
#pragma once

#include "config/formulas.hpp"
#include "config/reader.hpp"

namespace beadwork::config {

/// Units, dimensions, temperature, species, particles, box and hard core.
System read_particles(Reader& reader);

/// The potentials and walls.
void read_interactions(Reader& reader, Formulas& formulas, System& system);

void read_start(Reader& reader, System& system);
Path read_path(Reader& reader, const System& system);
Measure read_measure(Reader& reader, Formulas& formulas, const System& system);
Run read_run(Reader& reader, const System& system, const Measure& measure);
Launch read_launch(Reader& reader);

/// The scalar observables that a run will report.
std::vector<std::string> observable_names(const System& system, const Measure& measure);

}  // namespace beadwork::config
