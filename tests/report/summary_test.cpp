#include "report/summary.hpp"

#include <doctest/doctest.h>

#include "report/outcome.hpp"
#include "store/samples.hpp"

namespace beadwork::report {
namespace {

using doctest::Contains;

doctest::String text_of(const auto& result) { return summary(result).c_str(); }

TEST_CASE("a run's summary has the answer, what stopped it, the warnings and the rate") {
  result::Point point = samples::point();
  CHECK(text_of(point) == Contains("3.0103 ± 0.0010  K  (time-step part 0.0004)"));
  CHECK(text_of(point) == Contains("Done: reached the error asked for.\nWarning: the parameter"));
  CHECK(text_of(point) == Contains("seed 18446744073709551557"));
  CHECK(text_of(point) == Contains("3.12e11 bead updates/s on A device"));
  point.stopped_by = "time";
  CHECK(text_of(point) == Contains("time limit"));
  point.status = result::Status::unreliable;
  CHECK(text_of(point) == Contains("UNRELIABLE"));
  CHECK(text_of(result::Point()) == Contains("--resume"));
}

TEST_CASE("a profile's shares add up to the wall time") {
  const Table table = profile_table(samples::point().performance.profile);
  CHECK(table.rows.at(0).back() == "66.7%");
  CHECK(table.rows.back().at(5) == "2.2500");
}

TEST_CASE("a scan says which points a warning concerns, and has the worst status") {
  result::Study scan = samples::scan(4);
  CHECK(overall_status(scan) == result::Status::done);
  scan.points[1].status = result::Status::unreliable;
  scan.points[1].warnings.emplace_back("drifting");
  scan.points[1].observables.clear();
  CHECK(overall_status(scan) == result::Status::unreliable);
  CHECK(text_of(scan) == Contains("4 points: 3 done, 1 unreliable."));
  CHECK(text_of(scan) == Contains("at every point: short\n"));
  CHECK(text_of(scan) == Contains("at system.beta = 1, parameters.g = 1: drifting\n"));
  CHECK(scan_table(scan).rows.at(3).at(2) == "4.5000 ± 0.0010");
  scan.points[3].status = result::Status::interrupted;
  CHECK(overall_status(scan) == result::Status::interrupted);
}

TEST_CASE("timings name the best, and call a difference within the noise a tie") {
  const result::Timings timings = samples::timings();
  CHECK(verdict(timings.sweeps[0]) == "Best chunk: 256, 10.0% faster than one whole NDRange.");
  CHECK(text_of(timings) == Contains("Best queues: 2, a tie with 1"));
  CHECK(text_of(timings) == Contains("24%  1.10e10 ± 0.9%  +10.0%  best  ████████████████████\n"));
}

}  // namespace
}  // namespace beadwork::report
