#include "commands.hpp"

namespace beadwork::app {

const std::vector<Command>& commands() {
  static const Option force{"force", "", "replace the output file if it exists"};
  static const Option device{
      "device", "DEVICE",
      "gpu, cpu, an index or part of a name; by default the best GPU, else the CPU"};
  static const Option output{"output,o", "FILE.h5",
                             "the result; by default a free name after CONFIG"};
  static const Option resume{"resume", "",
                             "go on from the output file, or start it if there is none"};
  static const Option profile{"profile", "", "show where the time went"};
  static const std::vector<Command> table{
      {.name = "run",
       .operands = {"CONFIG"},
       .summary = "Simulate, write the result file and print a summary",
       .options = {output, force, resume, device, profile},
       .takes_overrides = true,
       .run = run_command},
      {.name = "check",
       .operands = {"CONFIG"},
       .summary = "Print the system as understood; needs no device",
       .takes_overrides = true,
       .run = check_command},
      {.name = "scan",
       .operands = {"CONFIG"},
       .summary = "Run a family of systems",
       .options = {{"vary", "KEY=VALUES",
                    "such as system.beta=1,2,4 or 1:3:0.5 (in steps) or 1:64:x2 (by factors); "
                    "repeat it for a grid",
                    true},
                   output,
                   force,
                   resume,
                   device,
                   profile},
       .takes_overrides = true,
       .run = scan_command},
      {.name = "merge",
       .operands = {"A.h5", "B.h5", "..."},
       .summary = "Pool independent runs of the same physics",
       .options = {{"output,o", "FILE.h5",
                    "the pooled result; by default merged.h5 or a free name after it"},
                   force},
       .run = merge_command},
      {.name = "show",
       .operands = {"FILE.h5"},
       .summary = "Print the summary of a stored run, finished or not",
       .options = {{"config", "", "print the config that the file was made from"}},
       .run = show_command},
      {.name = "export",
       .operands = {"FILE.h5"},
       .summary = "Print a stored result as CSV, or its paths as XYZ",
       .options = {{"what", "PART",
                    "summary (default), trajectory, warmup, curves, stages, blocking or xyz"},
                   {"output,o", "FILE", "write to this file, not to standard output"},
                   force},
       .run = export_command},
      {.name = "report",
       .operands = {"FILE.h5"},
       .summary = "Write one self-contained page of figures",
       .options = {{"output,o", "FILE.html", "the page; by default a free name after FILE.h5"},
                   force},
       .run = report_command},
      {.name = "devices",
       .summary = "List the OpenCL devices, and mark the default",
       .options = {device},
       .run = devices_command},
      {.name = "sweep",
       .operands = {"CONFIG"},
       .summary = "Time chunk sizes and other launch settings",
       .options = {{"chunks", "LIST", "walkers in one NDRange, such as 64,256,1024"},
                   {"vary", "NAME[=LIST]",
                    "also time launches_per_flush, queues, work_group, vector_width, walkers, "
                    "slices or particles; or all",
                    true},
                   {"repeats", "COUNT", "timings of each candidate; 7 by default"},
                   {"csv", "", "print CSV in place of the tables"},
                   {"output,o", "FILE.h5", "also store the timings"},
                   force,
                   device},
       .takes_overrides = true,
       .run = sweep_command},
      {.name = "bench",
       .summary = "Time built-in workloads beside the device's limits",
       .options = {device},
       .run = bench_command},
      {.name = "selftest",
       .summary = "Check exact answers on the device",
       .options = {device},
       .run = selftest_command},
  };
  return table;
}

}  // namespace beadwork::app
