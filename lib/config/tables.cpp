#include "config/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "config/columns.hpp"
#include "config/limits.hpp"
#include "config/potentials.hpp"
#include "formula/functions.hpp"
#include "formula/table.hpp"

namespace beadwork::config {
namespace {

using formula::Expr;

/// Whether dropping to zero after the last row is a visible step, beside the well or the
/// value halfway along.
bool ends_abruptly(const std::vector<double>& y) {
  const double well = -*std::min_element(y.begin(), y.end());
  return std::abs(y.back()) > 0.01 * std::max(well, std::abs(y[y.size() / 2]));
}

void add_table(Reader& reader, const Setting& setting, Functions& functions) {
  check_free_name(setting);
  const std::string name = name_of(setting.key);
  if (reader.find("parameters." + name) != nullptr) {
    refuse(setting, "a parameter has the same name; rename one of the two");
  }
  const TableSource source = table_source(setting);
  const TablePoints points = read_table(reader.attachment(setting, source.file), source);
  const auto table = std::make_shared<const formula::Table>(lower_case(name), points.x, points.y);
  if (table->misfit() > 1e-3) {
    refuse(setting,
           fmt::format("the rows are too unevenly spaced or too extreme: the spline misses "
                       "one by {:.2g} of its value; space them more evenly",
                       table->misfit()));
  }

  const auto continued = [&reader, &setting, table](const std::vector<Expr>& arguments) {
    reader.use(setting, name_of(setting.key));
    return formula::look_up(table, arguments[0]);
  };
  const std::string step =
      ends_abruptly(points.y)
          ? fmt::format(
                "between a pair it drops from {} to 0 past its last row, at {}; extend it, "
                "or shift it to end at 0",
                points.y.back(), points.x.back())
          : "";
  const auto ended = [&reader, &setting, continued, step,
                      end = points.x.back()](const std::vector<Expr>& arguments) {
    if (!step.empty()) reader.warn(setting, step);
    return formula::select_less(end, arguments[0], 0.0, continued(arguments));
  };
  functions.general[name] = {{"r"}, continued};
  functions.of_pairs[name] = {{"r"}, ended};
}

}  // namespace

Functions read_functions(Reader& reader) {
  Functions functions;
  functions.general = functions.of_pairs = named_potentials(reader.units());
  const auto tables = reader.section("tables", limits::tables);
  for (const Setting* setting : tables) add_table(reader, *setting, functions);
  // A key in capitals also answers to lower case, unless that means something else.
  for (const Setting* setting : tables) {
    const std::string name = name_of(setting->key);
    const std::string lower = lower_case(name);
    const bool is_taken =
        lower.size() == 1 && std::string("xyzrm").find(lower) != std::string::npos;
    if (name != upper_case(name) || is_taken || formula::is_built_in(lower) ||
        reader.find("parameters." + lower) != nullptr) {
      continue;
    }
    functions.general.try_emplace(lower, functions.general.at(name));
    functions.of_pairs.try_emplace(lower, functions.of_pairs.at(name));
  }
  return functions;
}

}  // namespace beadwork::config
