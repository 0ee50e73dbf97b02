// Boost.Program_options reads the sections, keys and values. It knows no `;` comments, quotes or
// line numbers, so it gets one tidy line for each heading and key, and the places are kept here.
#include "config/ini.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <sstream>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/keys.hpp"
#include "config/limits.hpp"
#include "config/lines.hpp"

namespace beadwork::config {
namespace {

/// Stands in for a `#` inside a value, where Boost would cut it. No value holds this character.
constexpr std::string_view hidden_hash = "\x01";

using Quotes = std::pair<std::string_view, std::string_view>;
constexpr std::array<Quotes, 4> all_quotes{{{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}};

bool is_comment_or_blank(std::string_view text) {
  text = trim(text);
  return text.empty() || text[0] == '#' || text[0] == ';';
}

/// Trims no-break spaces too, which come with text pasted from a web page.
std::string_view trim_pasted(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  for (text = trim(text);; text = trim(text)) {
    if (text.starts_with(no_break_space)) {
      text.remove_prefix(no_break_space.size());
    } else if (text.ends_with(no_break_space)) {
      text.remove_suffix(no_break_space.size());
    } else {
      return text;
    }
  }
}

/// In `mass = 1; 2; 5` the semicolon was meant as a comma, and must not start a comment.
bool continues_list(const std::string& key, std::string_view comment) {
  if (key == "system.walls") return comment.find_first_of("<>") != nowhere;
  if (key != "system.mass" && key != "system.box" && key != "measure.density" &&
      key != "run.error") {
    return false;
  }
  std::string_view item = trim(comment.substr(0, comment.find_first_of(";#")));
  if (key == "measure.density") return !item.empty() && item.find_first_not_of("xyzr") == nowhere;
  return to_number(trim(item.substr(item.find(':') + 1))).has_value();
}

/// The value at the start of the text, without quotes and comment.
std::string_view bare_value(std::string_view text, const Setting& setting) {
  text = trim_pasted(text);
  for (const auto& [opening, closing] : all_quotes) {
    if (!text.starts_with(opening)) continue;
    text.remove_prefix(opening.size());
    for (auto end = text.find(closing); end != nowhere; end = text.find(closing, end + 1)) {
      const std::string_view rest = text.substr(end + closing.size());
      const std::size_t next = std::min(rest.find_first_not_of(" \t"), rest.size());
      if (is_comment_or_blank(rest.substr(next, 1))) return trim(text.substr(0, end));
    }
    refuse(setting,
           "the quotes do not enclose the whole value; close them at its end, or remove them");
  }
  std::size_t end = text.find_first_of("#;");
  if (names_file(setting.key)) {  // run#3.dat is a name; a comment there has a space beside it
    while (end != nowhere && end > 0 && end + 1 < text.size() && !is_space(text[end - 1]) &&
           !is_space(text[end + 1])) {
      end = text.find_first_of("#;", end + 1);
    }
  }
  if (end != nowhere && end > 0 && text[end] == ';' && !is_space(text[end - 1]) &&
      continues_list(setting.key, text.substr(end + 1))) {
    refuse(setting, "a semicolon starts a comment; separate a list with commas");
  }
  return trim_pasted(text.substr(0, end));
}

/// A value and the lines that continue it, each after a closing backslash.
std::string continued_value(std::string_view text, Lines& lines, const Setting& setting) {
  std::string value;
  while (true) {
    std::string_view part = bare_value(text, setting);
    require_text(part, lines.origin());
    if (!part.ends_with('\\') || names_file(setting.key)) return value.append(part);
    part.remove_suffix(1);
    value.append(trim(part)).append(" ");
    if (!lines.next()) refuse(setting, "nothing follows the backslash; remove it");
    text = lines.text();
  }
}

/// Every key repeats its section's name, so a long one would multiply the file's size.
void check_length(const std::string& name, const std::string& origin) {
  if (name.size() > 4 * limits::name_length) {
    throw InputError(fmt::format("{}: {} is too long; names have up to {} characters", origin,
                                 in_quotes(name), limits::name_length));
  }
}

std::string heading(std::string_view line, const std::string& origin) {
  const std::size_t end = line.find(']');
  if (end == nowhere || !is_comment_or_blank(trim_pasted(line.substr(end + 1)))) {
    throw InputError(origin + ": malformed heading; write it alone on its line, as [system]");
  }
  require_text(line.substr(0, end), origin);
  std::string name(trim(line.substr(1, end - 1)));
  if (name.empty() || name.ends_with('.') || name.find('#') != nowhere) {
    throw InputError(origin + ": the heading names no section; write one such as [system]");
  }
  if (const std::size_t gap = name.find_first_of(" \t");
      gap != nowhere && name.find('.') == nowhere && lower_case(name.substr(0, gap)) == "species") {
    name = "species." + std::string(trim(name.substr(gap)));
  }
  return section_of(canonical_key(name + ".key"));
}

std::vector<Setting> read_tidy(const std::string& text, const std::vector<std::string>& origins) {
  namespace options = boost::program_options;
  std::istringstream stream(text);
  const options::options_description none;
  std::vector<Setting> settings;
  const options::parsed_options parsed = options::parse_config_file(stream, none, true);
  for (const auto& option : parsed.options) {
    settings.push_back({canonical_key(option.string_key),
                        replace_all(option.value.at(0), hidden_hash, "#"),
                        origins.at(settings.size())});
  }
  return settings;
}

}  // namespace

std::string_view unquote(std::string_view value) {
  for (const auto& [opening, closing] : all_quotes) {
    const std::size_t both = opening.size() + closing.size();
    if (value.size() >= both && value.starts_with(opening) && value.ends_with(closing)) {
      return trim(value.substr(opening.size(), value.size() - both));
    }
  }
  return value;
}

Ini read_ini(std::string_view text, const std::string& name) {
  Ini ini;
  std::string tidy;
  std::vector<std::string> origins;
  std::string prefix;
  for (Lines lines(text, name); lines.next();) {
    const std::string_view line = trim_pasted(lines.text());
    if (is_comment_or_blank(line)) continue;
    const std::string origin = lines.origin();
    if (std::max(origins.size(), ini.headings.size()) == limits::keys) {
      throw InputError(
          fmt::format("{}: over the limit of {} keys; use fewer", origin, limits::keys));
    }
    if (line[0] == '[') {
      ini.headings.push_back({heading(line, origin), origin});
      check_length(ini.headings.back().section, origin);
      prefix = ini.headings.back().section + ".";
      tidy += "[" + ini.headings.back().section + "]\n";
      continue;
    }
    const std::size_t equals = line.find_first_of("=#;");
    require_text(line.substr(0, equals), origin);
    const std::string key(trim(plain_symbols(line.substr(0, equals))));
    if (equals == nowhere || line[equals] != '=' || key.empty() || key[0] == '[') {
      throw InputError(origin + ": " + in_quotes(trim(line.substr(0, equals))) +
                       " is no setting; write key = value, start a comment with #, or end the "
                       "line before with \\ to continue it");
    }
    check_length(key, origin);
    const Setting place{canonical_key(prefix + key), "", origin};
    const std::string value = continued_value(line.substr(equals + 1), lines, place);
    tidy += key + "=" + replace_all(value, "#", hidden_hash) + "\n";
    origins.push_back(origin);
  }
  ini.settings = read_tidy(tidy, origins);
  return ini;
}

}  // namespace beadwork::config
