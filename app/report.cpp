#include "commands.hpp"
#include "derived_file.hpp"
#include "output.hpp"
#include "report/html.hpp"
#include "store/store.hpp"

namespace beadwork::app {

int report_command(const Arguments& arguments) {
  const std::filesystem::path file = arguments.operands.front();
  const std::string title = file.filename().string();
  const std::string page = store::content(file) == store::Content::timings
                               ? report::html_page(store::load_timings(file), title)
                               : report::html_page(store::load(file, false), title);
  write_derived_file(arguments, ".html", page);
  return exit_done;
}

}  // namespace beadwork::app
