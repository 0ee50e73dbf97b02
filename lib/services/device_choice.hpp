// Picks the device for a run, so that processes on one machine spread over its GPUs.
#pragma once

#include <filesystem>
#include <string>

#include "device/devices.hpp"

namespace beadwork::services {

/// Of the equally good devices that a request names, takes the one that the fewest other runs
/// hold, and holds it while it lives.
class DeviceChoice {
 public:
  explicit DeviceChoice(const std::string& request)
      : DeviceChoice(device::matching(device::list(), request)) {}
  /// Schedulers often give each job a temporary folder of its own, so by default the locks are in
  /// the machine's shared memory.
  explicit DeviceChoice(const std::vector<device::Info>& devices,
                        const std::filesystem::path& folder = "/dev/shm");
  DeviceChoice(const DeviceChoice&) = delete;
  DeviceChoice& operator=(const DeviceChoice&) = delete;
  ~DeviceChoice();

  [[nodiscard]] const device::Info& info() const { return info_; }

 private:
  device::Info info_;
  int lock_ = -1;
};

}  // namespace beadwork::services
