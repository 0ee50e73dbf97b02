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

std::optional<double> unit_size(const Source& source, const std::string& name) {
  // The other settings may need values that the caller has yet to give.
  Source units;
  for (const Setting& setting : source.settings) {
    if (setting.key == "parameters." + name) return std::nullopt;
    if (setting.key == "system.units") units.settings.push_back(setting);
  }
  return Reader(units).unit(name);
}

}  // namespace beadwork::config
