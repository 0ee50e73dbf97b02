#include "commands.hpp"

namespace beadwork::app {

const std::vector<Command>& commands() {
  static const Option force{"force", "", "replace the output file if it exists"};
  static const std::vector<Command> table{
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
  };
  return table;
}

}  // namespace beadwork::app
