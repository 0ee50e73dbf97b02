#include "services/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "config/read.hpp"
#include "embedded/embedded.hpp"

namespace beadwork::services {
namespace {

using nlohmann::json;

Answers answers_in(const json& values, int particles) {
  Answers answers;
  for (const auto& [key, name] : {std::pair("energy", "energy"),
                                  {"kinetic", "kinetic_energy"},
                                  {"potential", "potential_energy"},
                                  {"heat_capacity", "heat_capacity"},
                                  {"average_sign", "sign"},
                                  {"superfluid_fraction", "superfluid_fraction"}}) {
    if (values.contains(key)) answers.numbers[name] = values[key];
  }
  if (values.contains("r2")) answers.numbers["r2"] = values["r2"].get<double>() / particles;
  answers.correlation = values.value("correlation", std::vector<double>());
  if (values.contains("e1")) answers.gap = values["e1"].get<double>() - values["e0"].get<double>();
  return answers;
}

Case case_in(const json& entry) {
  std::vector<std::string> masses;
  for (const double mass : entry["masses"]) masses.push_back(fmt::format("{}", mass));
  const auto text = [&](const char* key) { return entry[key].get<std::string>(); };
  const int particles = entry["particles"];
  std::string ini = fmt::format(
      "[system]\nparticles = {}\ndimensions = {}\nmass = {}\nstatistics = {}\nbeta = {}\nexternal "
      "= {}\npair = {}\n",
      particles, entry["dimensions"].get<int>(), join(masses), text("statistics"),
      entry["beta"].get<double>(), text("external"), text("pair"));
  if (entry.contains("walls")) ini += fmt::format("walls = {}\n", text("walls"));
  ini += entry.contains("box_length") ? fmt::format("box = {}\n", entry["box_length"].get<double>())
                                      : "[observables]\nr2 = r^2\n";
  return {text("name"),
          entry["slices"],
          text("statistics") != "distinguishable",
          config::parse(ini, text("name")),
          answers_in(entry["expected"].value("finite_p", json::object()), particles),
          answers_in(entry["expected"]["continuum"], particles),
          entry.value("correlation_slices", std::vector<int>())};
}

}  // namespace

config::Config Case::with(const std::vector<std::string>& settings) const {
  config::Source changed = source;
  for (const std::string& setting : settings) config::override_setting(changed, setting);
  return config::resolve(changed);
}

config::Config Case::at_its_slices(std::vector<std::string> settings) const {
  settings.insert(settings.begin(),
                  {"path.action=primitive", fmt::format("path.slices={}", slices)});
  return with(settings);
}

const std::vector<Case>& exact_cases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    const json document = json::parse(embedded_file("data/cases.json"));
    for (const json& entry : document["cases"]) all.push_back(case_in(entry));
    return all;
  }();
  return cases;
}

const Case& exact_case(const std::string& name) {
  return exact_cases().at(std::ranges::find(exact_cases(), name, &Case::name) -
                          exact_cases().begin());
}

}  // namespace beadwork::services
