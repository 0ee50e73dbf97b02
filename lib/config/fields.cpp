#include "config/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/ini.hpp"

namespace beadwork::config {
namespace {

constexpr std::size_t longest_line = 100'000;

/// The character between fields. A comma counts only if no semicolon or bare gap does the job:
/// otherwise it is a decimal comma, which stays in its field and is refused there.
char separator_of(std::string_view line) {
  if (line.find(';') != nowhere) return ';';
  if (line.find(',') == nowhere) return line.find('|') == nowhere ? ' ' : '|';
  for (auto gap = line.find_first_of(" \t"); gap != nowhere; gap = line.find_first_of(" \t", gap)) {
    const char before = line[gap - 1];
    gap = line.find_first_not_of(" \t", gap);
    if (is_digit(before) && line[gap] != ',' && !is_letter(line[gap])) return ' ';
  }
  return ',';
}

/// A spreadsheet's failed cell starts like a comment, but stands for a missing number.
void refuse_spreadsheet_error(std::string_view text, const Lines& lines) {
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"}) {
    if (text.starts_with(error)) field_value(std::string(error), lines);
  }
}

std::vector<std::string> split(std::string_view line, char separator) {
  std::vector<std::string> fields;
  std::size_t start = 0;
  bool in_quote = false;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      if (line[i] == '"') in_quote = !in_quote;
      if (in_quote || !(separator == ' ' ? is_space(line[i]) : line[i] == separator)) continue;
    }
    std::string_view field = trim(line.substr(start, i - start));
    start = i + 1;
    if (separator == ' ' && field.ends_with(',')) field.remove_suffix(1);
    if (separator != ' ' || !field.empty()) fields.emplace_back(unquote(field));
  }
  return fields;
}

}  // namespace

std::vector<std::string> fields_of(const Lines& lines) {
  if (trim(lines.text()).empty()) return {};
  if (lines.text().size() > longest_line) {
    throw InputError(fmt::format("{}: the line has over {} characters; give one point a line",
                                 lines.origin(), longest_line));
  }
  require_text(lines.text(), lines.origin());
  const std::string plain = plain_symbols(lines.text());
  std::string_view line = trim(plain);
  const std::size_t comment = line.find_first_of("#!");
  if (comment != nowhere) refuse_spreadsheet_error(line.substr(comment), lines);
  line = trim(line.substr(0, comment));
  // A semicolon starts a comment if words follow it, and otherwise separates fields.
  if (const std::size_t mark = line.find(';'); mark != nowhere) {
    const std::string_view rest = trim(line.substr(mark + 1));
    const bool spaced = mark > 0 && is_space(line[mark - 1]);
    if (mark == 0 || rest.empty() || (spaced && is_letter(rest[0])))
      line = trim(line.substr(0, mark));
  }
  if (line.empty() || line[0] == '%' || line[0] == '@') return {};

  std::vector<std::string> fields = split(line, separator_of(line));
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

bool looks_numeric(const std::string& field) {
  const std::size_t start = field.find_first_not_of("+-.");
  if (start == nowhere) return false;
  const std::string rest = lower_case(field.substr(start));
  return is_digit(rest[0]) || rest == "nan" || rest == "inf" || rest == "infinity";
}

bool is_whole_number(const std::string& field) {
  return !field.empty() && std::all_of(field.begin(), field.end(), is_digit);
}

double field_value(const std::string& field, const Lines& lines) {
  if (const auto value = to_number(field)) return *value;
  if (field.empty()) throw InputError(lines.origin() + ": a value is missing; fill it in");
  if (looks_numeric(field) && field.find(',') != nowhere) {
    throw InputError(lines.origin() + ": " + in_quotes(field) +
                     " has a comma; write a decimal point, and no thousands separator");
  }
  throw InputError(lines.origin() + ": " + in_quotes(field) +
                   " is not a finite number; correct it, or start the line with \"# \"");
}

}  // namespace beadwork::config
