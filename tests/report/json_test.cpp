#include "report/json.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "store/samples.hpp"

namespace beadwork::report {
namespace {

Json printed(const auto& result) { return Json::parse(json_text(document(result))); }

TEST_CASE("a run's document has the names that scripts rely on") {
  Json run = printed(samples::run());
  CHECK(run["status"] == "done");
  CHECK(run["warnings"].size() == 2);
  CHECK(run["seed"].get<std::uint64_t>() == samples::point().seed);
  CHECK(run["slices"] == 512);
  CHECK(run["walkers"] == 1024);
  CHECK(run["sweeps"] == 10'000);
  CHECK(run["ranks"] == 2);
  CHECK(run["observables"]["energy"]["mean"] == 3.01034);
  CHECK(run["observables"]["energy"]["error"] == 0.00104);
  CHECK(run["observables"]["energy"]["time_step_error"] == 0.0004);
  CHECK(run["performance"]["device"] == "A device");
  CHECK(run["performance"]["bead_updates_per_second"] == 3.12e11);
  CHECK(run["performance"]["sampling_seconds"] == 1.5);
  CHECK(run["performance"]["total_seconds"] == 2.25);
  CHECK(run["performance"]["profile"][1]["name"] == "compile");
  CHECK(run["curves"]["density_x"]["value"] == samples::point().curves[0].value);
  CHECK_FALSE(run.contains("values"));
}

TEST_CASE("doubles read back exactly, NaN is null, and any bytes give valid JSON") {
  result::Point point;
  point.observables = {{.name = "caf\xE9\"", .estimate = {0.1 + 0.2, NAN}}};
  Json run = printed(point);
  CHECK(run["observables"]["caf\uFFFD\""]["mean"] == 0.1 + 0.2);
  CHECK(run["observables"]["caf\uFFFD\""].at("error").is_null());
  CHECK(run["warnings"] == Json::array());
}

TEST_CASE("a scan lists its points with their values") {
  Json scan = printed(samples::scan(4));
  CHECK(scan["points"].size() == 4);
  CHECK(scan["points"][3]["values"] == Json{{"system.beta", 2}, {"parameters.g", 1}});
  CHECK(scan["points"][3]["observables"]["energy"]["mean"] == 4.5);
}

TEST_CASE("timings list the chunks and the best") {
  Json sweep = printed(samples::timings());
  CHECK(sweep["chunks"][0]["chunk"] == 64);
  CHECK(sweep["chunks"][0]["bead_updates_per_second"] == 0.8e10);
  CHECK(sweep["best"] == 256);
  CHECK(sweep["settings"]["queues"]["candidates"][1]["queues"] == 2);
}

}  // namespace
}  // namespace beadwork::report
