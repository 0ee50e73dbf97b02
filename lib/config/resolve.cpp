#include "config/read.hpp"
#include "config/sections.hpp"

namespace beadwork::config {

Config resolve(const Source& source) {
  Reader reader(source);
  Config config;
  config.system = read_particles(reader);
  Formulas formulas(reader, config.system);
  read_interactions(reader, formulas, config.system);
  read_start(reader, config.system);
  config.path = read_path(reader, config.system);
  config.measure = read_measure(reader, formulas, config.system);
  config.run = read_run(reader, config.system, config.measure);
  config.launch = read_launch(reader);
  formulas.report_unused();
  config.source = source;
  config.warnings = reader.warnings();
  return config;
}

}  // namespace beadwork::config
