#include "report/table.hpp"

#include <algorithm>

#include "report/format.hpp"

namespace beadwork::report {
namespace {

/// The width of what stands before ` ±`.
std::size_t mean_width(const std::string& cell) {
  return text_width(cell.substr(0, cell.find(" ±")));
}

/// The cells of one column, the header first, padded to one width.
std::vector<std::string> padded_column(const Table& table, std::size_t column) {
  const auto cell_of = [column](const std::vector<std::string>& row) {
    return column < row.size() ? printable(row[column]) : std::string();
  };
  std::vector<std::string> cells;
  std::size_t widest = 0;
  for (const auto& row : table.rows) {
    widest = std::max(widest, mean_width(cells.emplace_back(cell_of(row))));
  }
  const char alignment = table.alignment[column];
  if (alignment == 'e') {
    for (std::string& cell : cells) cell.insert(0, widest - mean_width(cell), ' ');
  }
  if (!table.header.empty()) cells.insert(cells.begin(), cell_of(table.header));
  for (const std::string& cell : cells) widest = std::max(widest, text_width(cell));
  for (std::string& cell : cells) {
    cell.insert(alignment == 'r' ? 0 : cell.size(), widest - text_width(cell), ' ');
  }
  return cells;
}

}  // namespace

std::vector<std::size_t> used_columns(const Table& table) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.alignment.size(); ++column) {
    const auto fills = [column](const auto& row) {
      return column < row.size() && !row[column].empty();
    };
    if (std::any_of(table.rows.begin(), table.rows.end(), fills)) columns.push_back(column);
  }
  return columns;
}

std::string to_text(const Table& table, const std::string& indent) {
  std::vector<std::string> lines;
  for (const std::size_t column : used_columns(table)) {
    const std::vector<std::string> cells = padded_column(table, column);
    lines.resize(std::max(lines.size(), cells.size()), indent);
    for (std::size_t row = 0; row < cells.size(); ++row) lines[row] += cells[row] + "  ";
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace beadwork::report
