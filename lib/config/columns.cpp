#include "config/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/fields.hpp"
#include "config/ini.hpp"
#include "config/keys.hpp"
#include "config/limits.hpp"
#include "config/lines.hpp"
#include "formula/table.hpp"

namespace beadwork::config {
namespace {

using Fields = std::vector<std::string>;

/// Whether a line before the first row is a title, the columns' names or the number of rows, such
/// as `N 500`. A row with one damaged field is none of these: skipping it would hide the damage.
bool is_table_header(const Fields& fields, const TableSource& source) {
  if (fields.size() == 1) return !looks_numeric(fields[0]) || is_whole_number(fields[0]);
  const auto has_number = [&](std::size_t column) {
    return column < fields.size() && looks_numeric(fields[column]);
  };
  if (has_number(0) || (has_number(source.x_column) && has_number(source.y_column))) return false;
  if (fields.size() == 2 && is_identifier(fields[0]) && is_whole_number(fields[1])) return true;
  return !std::all_of(fields.begin() + 1, fields.end(),
                      [](const std::string& field) { return to_number(field).has_value(); });
}

void check_width(const Fields& fields, const TableSource& source, const Lines& lines) {
  const std::size_t needed = std::max(source.x_column, source.y_column) + 1;
  if (fields.size() < needed) {
    field_value(fields[0], lines);
    throw InputError(
        fmt::format("{}: column {} is missing; give a position and a value in each row",
                    lines.origin(), needed));
  }
  if (fields.size() > needed && !source.names_columns) {
    throw InputError(fmt::format(
        "{}: the row has {} columns; write decimal points, not commas, or choose two columns by "
        "adding \"columns 1 2\" after the file's name",
        lines.origin(), fields.size()));
  }
}

void check_order(const TablePoints& points, double x, const Lines& lines) {
  if (!points.x.empty() && x <= points.x.back()) {
    throw InputError(fmt::format(
        "{}: {} follows {}, so the table is not sorted; make the positions rise, with no repeats",
        lines.origin(), x, points.x.back()));
  }
  if (points.x.size() == limits::table_rows) {
    throw InputError(fmt::format("{}: over the limit of {} rows; thin the table out",
                                 lines.origin(), limits::table_rows));
  }
}

}  // namespace

TableSource table_source(const Setting& setting) {
  constexpr std::string_view keyword = " columns ";
  const std::size_t at = lower_case(setting.value).rfind(keyword);
  if (at == std::string::npos) return {setting.value};
  const std::string rest = replace_all(setting.value.substr(at + keyword.size()), ",", " ");
  if (rest.find_first_not_of("0123456789 ") != std::string::npos) return {setting.value};

  const std::string_view numbers = trim(rest);
  const std::size_t gap = std::min(numbers.find(' '), numbers.size());
  const double x = to_number(numbers.substr(0, gap)).value_or(0);
  const double y = to_number(trim(numbers.substr(gap))).value_or(0);
  if (x == y || std::min(x, y) < 1 || std::max(x, y) > 1000) {
    refuse(setting, "the columns are unclear; give two different ones, as in \"columns 1 2\"");
  }
  return {std::string(unquote(trim(std::string_view(setting.value).substr(0, at)))),
          static_cast<std::size_t>(x) - 1, static_cast<std::size_t>(y) - 1, true};
}

TablePoints read_table(const Attachment& file, const TableSource& source) {
  TablePoints points;
  Lines lines(file.text, file.name);
  while (lines.next()) {
    const Fields fields = fields_of(lines);
    if (fields.empty() || (points.x.empty() && is_table_header(fields, source))) continue;
    for (const std::size_t column : {source.x_column, source.y_column}) {
      if (column < fields.size()) field_value(fields[column], lines);
    }
    check_width(fields, source, lines);
    const double x = field_value(fields[source.x_column], lines);
    check_order(points, x, lines);
    points.x.push_back(x);
    points.y.push_back(field_value(fields[source.y_column], lines));
  }
  if (points.x.size() < formula::Table::fewest_points) {
    throw InputError(fmt::format("{}: the table has {} rows of numbers; a spline needs at least {}",
                                 lines.origin(), points.x.size(), formula::Table::fewest_points));
  }
  return points;
}

}  // namespace beadwork::config
