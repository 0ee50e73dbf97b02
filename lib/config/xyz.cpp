#include "config/xyz.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "config/fields.hpp"
#include "config/limits.hpp"
#include "config/lines.hpp"

namespace beadwork::config {
namespace {

using Fields = std::vector<std::string>;

/// Whether the first field is an element's symbol or number.
bool has_label(const Fields& fields) {
  return !looks_numeric(fields[0]) || (fields.size() > 3 && is_whole_number(fields[0]));
}

/// Whether a line is numbers, perhaps after a label.
bool is_position(const Fields& fields) {
  return looks_numeric(fields.back()) &&
         std::all_of(fields.begin() + 1, fields.end(), looks_numeric);
}

Site read_site(const Fields& fields, std::size_t dimensions, const Lines& lines) {
  const std::size_t first = has_label(fields) ? 1 : 0;
  Site site{first == 1 ? fields[0] : "", {}, lines.origin()};
  for (std::size_t axis = 0; axis < 3 && first + axis < fields.size(); ++axis) {
    const double value = field_value(fields[first + axis], lines);
    if (axis >= dimensions && value != 0) {
      throw InputError(fmt::format("{}: {} is {} though dimensions = {}; make it 0", site.origin,
                                   "xyz"[axis], value, dimensions));
    }
    if (std::abs(value) > limits::largest) {
      throw InputError(fmt::format("{}: {} is absurdly far out; check it", site.origin, value));
    }
    site.position.at(axis) = value;
  }
  if (fields.size() < first + dimensions) {
    throw InputError(fmt::format("{}: too few coordinates; give a label and {} of them",
                                 site.origin, dimensions));
  }
  // Split at its commas, "He,1,5,0,25,2,0" would pass for a position with extra columns.
  const auto is_whole = [](const std::string& field) { return field.find('.') == field.npos; };
  if (fields.size() > first + 3 && lines.text().find(',') != std::string_view::npos &&
      std::all_of(fields.begin(), fields.end(), is_whole)) {
    throw InputError(site.origin + ": the numbers seem to have decimal commas; write points");
  }
  return site;
}

/// The number on a line that holds only a whole number.
std::optional<double> lone_count(const Fields& fields) {
  return fields.size() == 1 && is_whole_number(fields[0]) ? to_number(fields[0]) : std::nullopt;
}

}  // namespace

std::vector<Site> read_xyz(const Attachment& file, int dimensions, std::size_t count) {
  std::vector<Site> sites;
  bool has_header = false;
  Lines lines(file.text, file.name);
  while (lines.next()) {
    const Fields fields = fields_of(lines);
    if (fields.empty()) continue;
    const auto announced = lone_count(fields);
    if (announced && has_header && sites.size() == count) break;  // the next frame
    if (announced && !has_header && sites.empty()) {
      if (*announced != static_cast<double>(count)) {
        throw InputError(
            fmt::format("{}: the file announces {} positions; give {}, one for each particle",
                        lines.origin(), *announced, count));
      }
      has_header = true;
      if (lines.next()) require_text(lines.text(), lines.origin());  // free text follows the count
      continue;
    }
    // Titles and column names may come first. After a count, a label and a number start a row.
    const bool starts_row = has_header && fields.size() > 1 && looks_numeric(fields[1]);
    if (sites.empty() && !starts_row && !is_position(fields)) continue;
    if (sites.size() == count) {
      throw InputError(fmt::format("{}: more lines follow {} positions; give one for each particle",
                                   lines.origin(), count));
    }
    sites.push_back(read_site(fields, static_cast<std::size_t>(dimensions), lines));
  }
  if (sites.size() < count) {
    throw InputError(fmt::format("{}: too few positions, {} for {} particles; give one for each{}",
                                 lines.origin(), sites.size(), count,
                                 has_header ? ", after the count and a comment line" : ""));
  }
  return sites;
}

}  // namespace beadwork::config
