// The sections and keys that a config may hold.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "config/config.hpp"

namespace beadwork::config {

/// `section.key` in lower case, but for the names that are the user's own.
std::string canonical_key(std::string_view key);

std::string section_of(const std::string& key);  ///< `species.He` of `species.He.mass`
std::string name_of(const std::string& key);     ///< `mass` of `species.He.mass`

/// The key that says the same thing another way, as `system.temperature` for `system.beta`.
std::optional<std::string> alternative_of(const std::string& key);

/// Whether the key's value may be a file's name.
bool names_file(const std::string& key);

/// Throws InputError for an unknown section.
void check_section(const std::string& section, const std::string& origin);

/// Throws InputError for an unknown key or a malformed name.
void check_key(const Setting& setting);

/// The setting's place and key, then `text`.
std::string located(const Setting& setting, const std::string& text);

/// Throws InputError at the setting's place. `text` gives the cause and the remedy.
[[noreturn]] void refuse(const Setting& setting, const std::string& text);

/// The keys of a species section that are not its parameters.
const std::vector<std::string>& species_keys();
bool is_species_key(const std::string& name);

}  // namespace beadwork::config
