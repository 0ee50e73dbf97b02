// A config's settings and attached files, before they are understood.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/columns.hpp"
#include "config/ini.hpp"
#include "config/keys.hpp"
#include "config/lattice.hpp"
#include "config/limits.hpp"
#include "config/lines.hpp"
#include "config/read.hpp"

namespace beadwork::config {
namespace {

/// The file that a setting names, if it names one.
std::optional<std::string> file_named_by(const Setting& setting) {
  if (!names_file(setting.key)) return std::nullopt;
  if (setting.key != "system.start") return table_source(setting).file;
  if (lower_case(setting.value) == "auto" || lattice_named(setting.value)) return std::nullopt;
  return setting.value;
}

void attach_files(Source& source, const std::filesystem::path& folder) {
  std::set<std::string> attached;
  std::size_t total = 0;
  for (const Setting& setting : source.settings) {
    const auto name = file_named_by(setting);
    if (!name || !attached.insert(*name).second) continue;
    // A name on the command line may be relative to where the command was typed.
    std::error_code ignored;
    const bool typed_here =
        setting.origin == "--" + setting.key && std::filesystem::exists(*name, ignored);
    try {
      const auto file = typed_here ? std::filesystem::path(*name) : folder / *name;
      source.attachments.push_back({*name, read_file(file, limits::attachment_bytes)});
    } catch (const InputError& error) {
      const bool is_start = setting.key == "system.start";
      refuse(setting, error.what() + std::string(is_start ? ", or give sc, bcc, fcc or hcp" : ""));
    }
    total += source.attachments.back().text.size();
    if (total > limits::attachment_bytes) {
      refuse(setting, fmt::format("the named files together exceed {} bytes; use fewer rows",
                                  limits::attachment_bytes));
    }
  }
}

std::string quoted_if_needed(const std::string& value) {
  const bool plain =
      value.find_first_of("#;") == std::string::npos &&
      (value.empty() || is_name_part(value[0]) || value[0] == '-' || value[0] == '(');
  if (plain) return value;
  return value.find('"') == std::string::npos ? '"' + value + '"' : "'" + value + "'";
}

}  // namespace

Source parse(const std::string& text, const std::string& name) {
  if (text.size() > limits::config_bytes) {
    throw InputError(fmt::format("{}: over the limit of {} bytes; put long data in a table", name,
                                 limits::config_bytes));
  }
  Ini ini = read_ini(text, name);
  for (const Heading& heading : ini.headings) check_section(heading.section, heading.origin);
  std::map<std::string, const Setting*> seen;
  std::set<std::string> filled;
  for (const Setting& setting : ini.settings) {
    check_key(setting);
    if (const auto [first, is_new] = seen.emplace(setting.key, &setting); !is_new) {
      refuse(setting, "it is already set at " + first->second->origin + "; keep one of the two");
    }
    filled.insert(section_of(setting.key));
  }
  for (const Heading& heading : ini.headings) {
    if (heading.section.starts_with("species.") && !filled.contains(heading.section)) {
      throw InputError(heading.origin + ": the species is empty; give at least its count");
    }
  }
  return {name, std::move(ini.settings), {}};
}

void override_setting(Source& source, const std::string& assignment) {
  std::string_view text = assignment;
  if (text.starts_with("--")) text.remove_prefix(2);
  require_text(text, "the command line");
  const std::size_t equals = text.find('=');
  const std::string key = canonical_key(trim(text.substr(0, equals)));
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--{0}: the value is missing; write --{0}=VALUE", key));
  }
  const Setting setting{key, std::string(unquote(trim(text.substr(equals + 1)))), "--" + key};
  check_key(setting);

  std::vector<Setting>& settings = source.settings;
  const auto alternative = alternative_of(key);
  std::erase_if(settings, [&](const Setting& other) { return other.key == alternative; });
  // An override of `g` also replaces a `G` that the file gave in capitals.
  auto old = std::find_if(settings.begin(), settings.end(),
                          [&](const Setting& other) { return other.key == key; });
  if (old == settings.end()) {
    old = std::find_if(settings.begin(), settings.end(), [&](const Setting& other) {
      return other.key == section_of(key) + "." + upper_case(name_of(key));
    });
  }
  if (old == settings.end()) {
    settings.push_back(setting);
  } else {
    *old = {old->key, setting.value, "--" + old->key};
  }
}

Source load(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  Source source = parse(read_file(file, limits::config_bytes), file.string());
  for (const std::string& assignment : overrides) override_setting(source, assignment);
  attach_files(source, file.parent_path());
  return source;
}

std::string to_ini(const Source& source) {
  std::vector<std::string> order;
  std::map<std::string, std::string> sections;
  for (const Setting& setting : source.settings) {
    const std::string section = section_of(setting.key);
    if (!sections.contains(section)) order.push_back(section);
    sections[section] += name_of(setting.key) + " = " + quoted_if_needed(setting.value) + "\n";
  }
  for (std::string& section : order) section = fmt::format("[{}]\n{}", section, sections[section]);
  return join(order, "\n");
}

std::string origin(const Config& config, const std::string& key) {
  for (const Setting& setting : config.source.settings) {
    if (setting.key == key || setting.key == alternative_of(key)) return setting.origin;
  }
  return config.source.name;
}

}  // namespace beadwork::config
