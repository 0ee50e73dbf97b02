#include "services/device_choice.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

namespace beadwork::services {

DeviceChoice::DeviceChoice(const std::vector<device::Info>& devices,
                           const std::filesystem::path& folder)
    : info_(devices.at(0)) {
  // A GPU that was asked for by name is held too, so that runs with a choice avoid it.
  if (!info_.gpu) return;
  // A device has numbered seats, each a lock that ends with its process.
  constexpr int most_seats = 64;
  for (int seat = 0; seat < most_seats; ++seat) {
    for (const device::Info& device : devices) {
      const auto path = folder / fmt::format("beadwork-{}-{}.lock", device.address, seat);
      int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
      if (file < 0) file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_CREAT, 0444);
      if (file < 0) continue;
      if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        info_ = device;
        lock_ = file;
        return;
      }
      close(file);
    }
  }
}

DeviceChoice::~DeviceChoice() {
  if (lock_ >= 0) close(lock_);
}

}  // namespace beadwork::services
