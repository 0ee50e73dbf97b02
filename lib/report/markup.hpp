// Pieces of HTML. Each escapes the text that it is given.
#pragma once

#include <string>
#include <string_view>

#include "report/figures.hpp"
#include "report/table.hpp"

namespace beadwork::report {

std::string escaped(std::string_view text);

/// `<tag class="style">text</tag>`
std::string element(std::string_view tag, std::string_view text, std::string_view style = "");

std::string table_html(const Table& table);

/// A canvas, and the data that page/figures.js draws on it.
std::string figure_html(const Figure& figure);

}  // namespace beadwork::report
