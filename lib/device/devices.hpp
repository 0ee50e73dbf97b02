// Finds OpenCL devices and picks one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace beadwork::device {

struct Info {
  int index = 0;  ///< In the list of all devices.
  std::string name, platform, driver;
  std::string address;  ///< Tells the GPUs of one machine apart, in every process alike.
  bool gpu = false;
  bool doubles = false, wide_atomics = false;
  bool register_limits = false;  ///< Its compiler can be told how many registers to use.
  int compute_units = 1;
  int float_lanes = 1;  ///< The width of the processor's vectors.
  int largest_group = 1;
  std::int64_t memory_bytes = 0, largest_buffer_bytes = 0, local_bytes = 0, cache_bytes = 0;
};

/// Every device of every platform. Throws SystemError, with what to install, if there is none.
std::vector<Info> list();

/// The devices that `request` names and that are as good as the best of them. A request is empty
/// (the best GPU, else the CPU), `gpu`, `cpu`, an index or part of a name.
std::vector<Info> matching(const std::vector<Info>& devices, const std::string& request);

}  // namespace beadwork::device
