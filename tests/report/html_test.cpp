#include "report/html.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "report/figures.hpp"
#include "store/files.hpp"
#include "store/samples.hpp"

namespace beadwork::report {
namespace {

using samples::mentions;

/// The data of each figure, cut out where a browser would end its script element.
std::vector<nlohmann::json> figures_in(const std::string& page) {
  const std::string opening = R"(<script type="application/json">)";
  std::vector<nlohmann::json> figures;
  for (auto at = page.find(opening); at != std::string::npos; at = page.find(opening, at)) {
    at += opening.size();
    figures.push_back(nlohmann::json::parse(page.substr(at, page.find("</script", at) - at)));
  }
  return figures;
}

TEST_CASE("a run's page has the table and warnings first, then every figure, and loads nothing") {
  const std::string page = html_page(samples::run(), "run.h5");
  CHECK(page.find("3.0103") < page.find("is not used"));
  CHECK(page.find("is not used") < page.find("<figure>"));
  std::vector<std::string> titles;
  for (const nlohmann::json& figure : figures_in(page)) titles.push_back(figure["title"]);
  CHECK(titles == std::vector<std::string>{"Energy trajectory", "Measured sweeps",
                                           "Error against block length", "Time-step extrapolation",
                                           "density_x", "density_xy", "Paths"});
  CHECK_FALSE(mentions(page, " src="));
  CHECK_FALSE(mentions(page, " href="));
  CHECK(figures_in(html_page(samples::timings(), "sweep.h5")).size() == 2);
  CHECK(figures_in(html_page(result::Study{.points = {result::Point()}}, "new.h5")).empty());
}

TEST_CASE("users' text stays text on the page") {
  const std::string name = R"(</script><marquee a="\">&amp;)";
  result::Study scan = samples::scan(1);
  result::Point& point = scan.points[0];
  point.values[0].first = point.config = point.warnings[0] = point.performance.device = name;
  point.observables[1].name = point.observables[0].unit = point.observables[0].note = name;
  point.curves[0].name = point.curves[0].axes[0].label = point.performance.profile[0].name = name;
  point.curves[0].value[3] = NAN;
  const std::string page = html_page(scan, name);
  CHECK_FALSE(mentions(page, "<marquee"));
  CHECK(mentions(page, "<h1>&lt;/script&gt;&lt;marquee a=&quot;\\&quot;&gt;&amp;amp;</h1>"));
  CHECK(figures_in(page).at(0)["xLabel"] == name);
}

TEST_CASE("a scan is drawn against its longest key, with doubtful points set apart") {
  result::Study scan = samples::scan(8);
  scan.points[2].status = result::Status::unreliable;
  const Figure figure = scan_figures(scan).at(0);
  CHECK(figure.x_label == "system.beta");
  CHECK(figure.y_label == "energy (K)");
  CHECK(figure.log_x);
  REQUIRE(figure.series.size() == 3);
  CHECK(figure.series[0].x == std::vector<double>{1, 4, 8});
  CHECK(figure.series[1].name == "parameters.g = 1");
  CHECK(figure.series[1].y == std::vector<double>{5.5, 4.5, 4, 3.75});
  CHECK(figure.series[2].name == "unreliable");
}

TEST_CASE("a path that winds through the box is drawn unbroken, and left open") {
  const result::Snapshots winding{4, 2, {"X"}, {4, 4}, {0.5, 0, 1.5, 0, -1.5, 0, -0.5, 0}};
  CHECK(paths_figure(winding, 100)->series.at(0).x == std::vector<double>{0.5, 1.5, 2.5, 3.5});
  const result::Snapshots ring{3, 2, {"X"}, {}, {0, 0, 1, 0, 0, 1}};
  CHECK(paths_figure(ring, 100)->series.at(0).x == std::vector<double>{0, 1, 0, 0});
}

}  // namespace
}  // namespace beadwork::report
