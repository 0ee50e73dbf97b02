#include "device/devices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <cstdlib>
#include <tuple>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "device/opencl.hpp"

namespace beadwork::device {
namespace {

std::string address_of(const cl::Device& device, int index) {
  constexpr cl_device_info pci_bus_info = 0x410F;  // cl_khr_pci_bus_info
  std::array<cl_uint, 4> bus{};
  if (clGetDeviceInfo(device(), pci_bus_info, sizeof bus, bus.data(), nullptr) != CL_SUCCESS) {
    return fmt::format("device-{}", index);
  }
  return fmt::format("pci-{:x}-{:x}-{:x}-{:x}", bus[0], bus[1], bus[2], bus[3]);
}

Info describe(const cl::Device& device, int index) {
  const std::string extensions = device.getInfo<CL_DEVICE_EXTENSIONS>();
  const auto type = device.getInfo<CL_DEVICE_TYPE>();
  return {
      .index = index,
      .name = device.getInfo<CL_DEVICE_NAME>(),
      .platform = cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
      .driver = device.getInfo<CL_DRIVER_VERSION>(),
      .address = address_of(device, index),
      .gpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR)) != 0,
      .doubles = extensions.find("cl_khr_fp64") != std::string::npos,
      .wide_atomics = extensions.find("cl_khr_int64_base_atomics") != std::string::npos,
      .register_limits = extensions.find("cl_nv_compiler_options") != std::string::npos,
      .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
      .float_lanes = static_cast<int>(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()),
      .largest_group = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
      .memory_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
      .largest_buffer_bytes =
          static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      .local_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
      .cache_bytes = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_GLOBAL_MEM_CACHE_SIZE>()),
  };
}

bool is_named(const Info& device, const std::string& request) {
  if (request.empty()) return true;
  if (request == "gpu" || request == "cpu") return device.gpu == (request == "gpu");
  if (request.size() <= 2 && request.find_first_not_of("0123456789") == std::string::npos) {
    return std::stoi(request) == device.index;
  }
  return lower_case(device.name).find(request) != std::string::npos;
}

auto rank_of(const Info& device) {
  return std::tuple(device.wide_atomics, device.gpu, device.compute_units);
}

}  // namespace

void check(cl_int status, const char* doing) {
  if (status == CL_SUCCESS) return;
  const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  throw SystemError(
      fmt::format("the OpenCL device failed while {} (error {}); {}", doing, status,
                  memory ? "it is out of memory, so use fewer walkers or a device that is free"
                         : "check that it is still there, or pick another with --device"));
}

std::vector<cl::Device> native_devices() {
  // PoCL otherwise installs a handler that hides the host's own divisions by zero.
  setenv("POCL_SIGFPE_HANDLER", "0", 0);  // NOLINT(concurrency-mt-unsafe)
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> all;
  for (const auto& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    all.insert(all.end(), devices.begin(), devices.end());
  }
  return all;
}

std::vector<Info> list() {
  std::vector<Info> devices;
  for (const auto& device : native_devices()) {
    devices.push_back(describe(device, static_cast<int>(devices.size())));
  }
  if (devices.empty()) {
    throw SystemError(
        "no OpenCL device was found. To use the CPU, install PoCL (apt install pocl-opencl-icd); "
        "for a GPU, install its maker's OpenCL driver. PoCL also hides its device if it cannot "
        "write its cache: set POCL_CACHE_DIR to a folder that you can write to");
  }
  return devices;
}

std::vector<Info> matching(const std::vector<Info>& devices, const std::string& request) {
  std::vector<Info> named;
  std::string known;
  for (const Info& device : devices) {
    if (is_named(device, lower_case(request))) named.push_back(device);
    known += fmt::format("{}{} ({})", known.empty() ? "" : ", ", device.index, device.name);
  }
  if (named.empty()) {
    throw SystemError(
        fmt::format("--device {}: there is no such device; the devices are {}", request, known));
  }
  const Info best = std::ranges::max(named, {}, rank_of);
  std::erase_if(named, [&](const Info& device) { return device.name != best.name; });
  return named;
}

}  // namespace beadwork::device
