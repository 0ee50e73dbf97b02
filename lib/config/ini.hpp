// INI text as people type it, without regard to which sections and keys exist.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

struct Heading {
  std::string section, origin;
};

struct Ini {
  std::vector<Heading> headings;
  std::vector<Setting> settings;
};

/// Throws InputError for a line that is no heading, key or comment.
Ini read_ini(std::string_view text, const std::string& name);

/// The value without the quotes around it, if it has any.
std::string_view unquote(std::string_view value);

}  // namespace beadwork::config
