#include "report/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "report/json.hpp"

namespace beadwork::report {
namespace {

/// A JSON string that cannot end the script element around it.
std::string script_string(const std::string& text) {
  return replace_all(json_line(text), "<", "\\u003c");
}

std::string script_numbers(const std::vector<double>& numbers, int digits) {
  std::string text = "[";
  for (const double number : numbers) {
    if (text.size() > 1) text += ',';
    text += std::isfinite(number) ? fmt::format("{:.{}g}", number, digits) : "null";
  }
  return text + ']';
}

std::string series_json(const Series& series) {
  const int digits = series.style == "path" ? 6 : 10;
  return fmt::format(R"({{"name":{},"style":"{}","x":{},"y":{},"error":{},"value":{}}})",
                     script_string(series.name), series.style, script_numbers(series.x, digits),
                     script_numbers(series.y, digits), script_numbers(series.error, 3),
                     script_numbers(series.value, 4));
}

std::string figure_json(const Figure& figure) {
  std::vector<std::string> series;
  series.reserve(figure.series.size());
  for (const Series& each : figure.series) series.push_back(series_json(each));
  std::vector<double> level;
  if (figure.level && std::isfinite(figure.level->mean)) {
    level = {figure.level->mean, figure.level->error};
  }
  return fmt::format(R"({{"title":{},"xLabel":{},"yLabel":{},"logX":{},"fromZero":{},"square":{},)"
                     R"("marksWarmup":{},"level":{},"box":{},"series":[{}]}})",
                     script_string(figure.title), script_string(figure.x_label),
                     script_string(figure.y_label), figure.log_x, figure.from_zero, figure.square,
                     figure.marks_warmup, script_numbers(level, 10), script_numbers(figure.box, 6),
                     join(series, ","));
}

/// An estimate takes two cells, so that a column lines up on its ± signs.
std::string cell_html(const std::string& text, char alignment) {
  if (alignment != 'e') return element("td", text, alignment == 'r' ? "number" : "");
  const std::size_t sign = std::min(text.find(" ±"), text.size());
  return element("td", text.substr(0, sign), "mean") + element("td", text.substr(sign), "error");
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe = replace_all(text, "&", "&amp;");
  safe = replace_all(replace_all(safe, "<", "&lt;"), ">", "&gt;");
  return replace_all(safe, "\"", "&quot;");
}

std::string element(std::string_view tag, std::string_view text, std::string_view style) {
  const std::string attribute = style.empty() ? "" : fmt::format(R"( class="{}")", style);
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, escaped(text));
}

std::string table_html(const Table& table) {
  const std::vector<std::size_t> columns = used_columns(table);
  std::string html = R"(<div class="scroll"><table>)";
  if (!table.header.empty()) {
    html += "<thead><tr>";
    for (const std::size_t column : columns) {
      const char alignment = table.alignment[column];
      const std::string& name = table.header.at(column);
      html += alignment == 'e' ? fmt::format(R"(<th colspan="2">{}</th>)", escaped(name))
                               : element("th", name, alignment == 'r' ? "number" : "");
    }
    html += "</tr></thead>\n";
  }
  for (const std::vector<std::string>& row : table.rows) {
    html += "<tr>";
    for (const std::size_t column : columns)
      html += cell_html(row.at(column), table.alignment[column]);
    html += "</tr>\n";
  }
  return html + "</table></div>\n";
}

std::string figure_html(const Figure& figure) {
  return fmt::format(
      R"(<figure>{}<div class="plot"><canvas role="img" aria-label="{}"></canvas></div>{})"
      R"(<script type="application/json">{}</script></figure>)"
      "\n",
      element("h3", figure.title), escaped(figure.y_label + " against " + figure.x_label),
      element("figcaption", figure.caption), figure_json(figure));
}

}  // namespace beadwork::report
