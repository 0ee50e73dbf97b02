// From a file and overrides to a checked config. Everything here throws InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace beadwork::config {

/// Reads the file, applies overrides such as `system.beta=2`, and loads the files that it names.
Source load(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

/// The settings in INI text. Attachments are left to the caller.
Source parse(const std::string& text, const std::string& name);

/// Sets one key from `section.key=value`, and drops its alternative (`beta` for `temperature`).
void override_setting(Source& source, const std::string& assignment);

Config resolve(const Source& source);

/// The size in the source's own units of a named one, such as `kelvin`. Empty for any other name,
/// and where a parameter has taken this one.
std::optional<double> unit_size(const Source& source, const std::string& name);

/// INI text that `parse` reads back to the same settings.
std::string to_ini(const Source& source);

/// Where a key was set, such as `well.ini:12`; the file's name if it was not.
std::string origin(const Config& config, const std::string& key);

/// The first key whose meaning differs in the system, the path or what is measured, if any does.
std::optional<std::string> differing_physics(const Config& a, const Config& b);

}  // namespace beadwork::config
