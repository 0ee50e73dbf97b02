// The OpenCL bindings, for the sources of this folder alone.
#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <vector>

namespace beadwork::device {

/// In the order of `list()`.
std::vector<cl::Device> native_devices();

/// Throws SystemError unless `status` is success.
void check(cl_int status, const char* doing);

}  // namespace beadwork::device
