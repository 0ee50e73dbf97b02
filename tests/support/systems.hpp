// Configs from text, for tests.
#pragma once

#include <string>
#include <vector>

#include "config/read.hpp"

namespace beadwork::testing {

/// `settings` are `section.key=value`. The seed is 1 unless they change it.
inline config::Config config_of(const std::vector<std::string>& settings,
                                const std::string& text = "") {
  config::Source source = config::parse(text, "test.ini");
  config::override_setting(source, "run.seed=1");
  for (const std::string& setting : settings) config::override_setting(source, setting);
  return config::resolve(source);
}

inline std::vector<std::string> operator+(std::vector<std::string> first,
                                          const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace beadwork::testing
