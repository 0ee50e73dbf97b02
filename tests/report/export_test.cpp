#include <doctest/doctest.h>

#include <algorithm>

#include "report/csv.hpp"
#include "report/xyz.hpp"
#include "store/files.hpp"
#include "store/samples.hpp"

namespace beadwork::report {
namespace {

TEST_CASE("text stays text in CSV, and numbers stay numbers") {
  const Sheet sheet{.columns = {"=1+1", "a,b"},
                    .rows = {{"say \"so\"\n", -0.1 - 0.2},
                             {" @SUM(A1)", std::int64_t{-3}},
                             {"-x;+y", static_cast<double>(NAN)}}};
  CHECK(to_csv(sheet) ==
        "'=1+1,\"a,b\"\n"
        "\"say \"\"so\"\"\n\",-0.30000000000000004\n"
        "' @SUM(A1),-3\n"
        "\"'-x;+y\",\n");
}

TEST_CASE("a summary has a row for each observable, or for each point of a scan") {
  CHECK(to_csv(summary_sheet(samples::run()))
            .starts_with("observable,mean,error,time_step_error,unit,note,status\n"
                         "energy,3.01034,0.00104,0.0004,K,,done\n"));
  result::Study scan = samples::scan(2);
  scan.points[0].observables.clear();
  const std::string csv = to_csv(summary_sheet(scan));
  CHECK(csv.starts_with("system.beta,parameters.g,energy,energy_error,potential_energy,"));
  CHECK(samples::mentions(csv, "\n1,0,,,,,,,512,"));
  CHECK(samples::mentions(csv, "\n1,1,5.5,0.00104,-12.5,"));
}

TEST_CASE("trajectories with different steps are joined on the sweep") {
  result::Study study{.points = {result::Point()}};
  study.points[0].observables = {{.name = "a", .trajectory = {{1, 2}, {0.5, 1.5}}},
                                 {.name = "b", .trajectory = {{2}, {7}}}};
  CHECK(to_csv(trajectory_sheet(study)) == "sweep,a,b\n1,0.5,\n2,1.5,7\n");
}

TEST_CASE("the last axis of a curve varies fastest") {
  result::Study study{.points = {result::Point()}};
  study.points[0].curves = {{"g", "", {{"r", "Å", {9}}}, {2}, {0.5}},
                            {"n", "", {{"x", "", {0, 1}}, {"z", "", {5, 6}}}, {1, 2, 3, 4}, {}}};
  CHECK(to_csv(curves_sheet(study)) ==
        "curve,x,y,value,error,unit,x_label,x_unit,y_label,y_unit\n"
        "g,9,,2,0.5,,r,Å,,\n"
        "n,0,5,1,,,x,,z,\nn,0,6,2,,,x,,z,\nn,1,5,3,,,x,,z,\nn,1,6,4,,,x,,z,\n");
}

TEST_CASE("every row of every sheet has a cell for each column") {
  const result::Study scan = samples::scan(2);
  for (const Sheet& sheet :
       {summary_sheet(scan), trajectory_sheet(scan), warmup_sheet(scan), curves_sheet(scan),
        stages_sheet(scan), blocking_sheet(scan), timings_sheet(samples::timings())}) {
    CHECK_FALSE(sheet.rows.empty());
    CHECK(std::all_of(sheet.rows.begin(), sheet.rows.end(),
                      [&](const auto& row) { return row.size() == sheet.columns.size(); }));
  }
}

TEST_CASE("XYZ lists each path's beads in turn, padded to three axes") {
  result::Study study{.points = {result::Point()}};
  CHECK(to_xyz(study).empty());
  study.points[0].snapshots = {2, 2, {"He4", "light one"}, {6, 5}, {1, 2, 3, 4, 5, 6, 7, 8}};
  CHECK(to_xyz(study) ==
        "4\nLattice=\"6 0 0 0 5 0 0 0 1\" pbc=\"T T F\" "
        "Properties=species:S:1:pos:R:3:label:S:1:particle:I:1:slice:I:1 point=0 walker=0\n"
        "He 1 2 0 He4 0 0\nHe 5 6 0 He4 0 1\nX 3 4 0 light_one 1 0\nX 7 8 0 light_one 1 1\n");
}

}  // namespace
}  // namespace beadwork::report
