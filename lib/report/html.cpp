#include "report/html.hpp"

#include <fmt/core.h>

#include "embedded/embedded.hpp"
#include "embedded/version.hpp"
#include "report/figures.hpp"
#include "report/markup.hpp"
#include "report/outcome.hpp"
#include "report/summary.hpp"

namespace beadwork::report {
namespace {

std::string figures_html(const std::vector<Figure>& figures) {
  std::string html = R"(<div class="figures">)";
  for (const Figure& figure : figures) html += figure_html(figure);
  return html + "</div>\n";
}

std::string warnings_html(const std::vector<std::string>& warnings) {
  if (warnings.empty()) return "";
  std::string html = R"(<ul class="warnings">)";
  for (const std::string& warning : warnings) html += element("li", warning);
  return html + "</ul>\n";
}

std::string folded(const std::string& label, const std::string& html) {
  return fmt::format("<details>{}\n{}</details>\n", element("summary", label), html);
}

std::string point_html(const result::Point& point) {
  std::string html = element("p", outcome_text(point), "status " + status_name(point.status));
  html += table_html(observables_table(point.observables)) + warnings_html(point.warnings);
  for (const std::string& fact : run_facts(point)) html += element("p", fact, "fact");
  html += figures_html(point_figures(point));
  if (!point.performance.profile.empty()) {
    html += folded("Profile", table_html(profile_table(point.performance.profile)));
  }
  return html + folded("Config", element("pre", point.config));
}

std::string scan_html(const result::Study& study) {
  std::string html =
      element("p", outcome_text(study), "status " + status_name(overall_status(study)));
  html += R"(<div class="points">)" + table_html(scan_table(study)) + "</div>\n";
  if (!study.extrapolated.empty()) {
    html += element("h2", "At zero time step") + table_html(observables_table(study.extrapolated));
  }
  html += warnings_html(all_warnings(study)) + figures_html(scan_figures(study));
  html += element("h2", "Points");
  for (const result::Point& point : study.points) {
    html += folded(values_text(point.values), point_html(point));
  }
  return html;
}

std::string scripts_html() {
  if (!is_embedded("chart.min.js")) {
    return element("p",
                   "This beadwork was built without Chart.js, so the page has no figures. Install "
                   "libjs-chart.js and build it again.",
                   "status unreliable") +
           "<style>figure { display: none }</style>";
  }
  return fmt::format("<!--\n{}-->\n<script>\n{}\n</script>\n<script>\n{}{}</script>\n",
                     embedded_file("lib/report/page/chart-license.txt"),
                     embedded_file("chart.min.js"), embedded_file("lib/report/page/marks.js"),
                     embedded_file("lib/report/page/figures.js"));
}

std::string page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}<noscript>The figures need JavaScript.</noscript>
<footer>Written by Beadwork {3}. Errors are one standard error.</footer>
{4}</body>
</html>
)",
                     escaped(title), embedded_file("lib/report/page/style.css"), body, version,
                     scripts_html());
}

}  // namespace

std::string html_page(const result::Study& study, const std::string& title) {
  return page(title, study.scan ? scan_html(study) : point_html(study.points.at(0)));
}

std::string html_page(const result::Timings& timings, const std::string& title) {
  std::string html = element("p", device_text(timings), "fact");
  for (const result::SettingSweep& sweep : timings.sweeps) {
    html += element("h2", sweep.setting) + R"(<div class="beside">)" +
            table_html(timings_table(sweep, timings.cache_bytes)) +
            figure_html(timings_figure(sweep)) + "</div>\n";
  }
  return page(title, html + folded("Config", element("pre", timings.config)));
}

}  // namespace beadwork::report
