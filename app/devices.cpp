#include "device/devices.hpp"

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "output.hpp"
#include "report/format.hpp"
#include "report/table.hpp"

namespace beadwork::app {

int devices_command(const Arguments& arguments) {
  const std::vector<device::Info> devices = device::list();
  const int chosen = device::matching(devices, arguments.value("device").value_or(""))[0].index;
  report::Table table{
      "lrlllrrl", {"", "index", "type", "name", "platform", "units", "memory", "double"}, {}};
  report::Json list = report::Json::array();
  for (const device::Info& each : devices) {
    const std::string type = each.gpu ? "gpu" : "cpu";
    table.rows.push_back({each.index == chosen ? "*" : "", std::to_string(each.index), type,
                          each.name, each.platform, std::to_string(each.compute_units),
                          report::bytes_text(each.memory_bytes), each.doubles ? "yes" : "no"});
    list.push_back({{"index", each.index},
                    {"default", each.index == chosen},
                    {"type", type},
                    {"name", each.name},
                    {"platform", each.platform},
                    {"driver", each.driver},
                    {"compute_units", each.compute_units},
                    {"memory_bytes", each.memory_bytes},
                    {"local_memory_bytes", each.local_bytes},
                    {"cache_bytes", each.cache_bytes},
                    {"double", each.doubles}});
  }
  arguments.json ? print_json({{"devices", list}})
                 : print(report::to_text(table) + "* the default\n");
  return exit_done;
}

}  // namespace beadwork::app
