// Preloaded in front of the OpenCL library, so that a test can say exactly when something happens.
//
//   MOCK_SLOW           every command reports a second more, so that flushes stay their shortest
//   MOCK_AT             the read from the device, counted from 1, at which one of these happens:
//   MOCK_SIGNAL           the process gets this signal
//   MOCK_LOSS             the device is lost
//   MOCK_STUCK_BUILD    the compilation, counted from 1, that gets MOCK_SIGNAL and never ends
//   MOCK_LOCAL_BYTES    the size of local memory
//   MOCK_RANK           only this rank is affected by MOCK_AT and MOCK_STUCK_BUILD
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <initializer_list>

namespace {

long setting(const char* name, long otherwise = 0) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::atol(text);
}

bool is_turn(const char* name, std::atomic<long>& calls) {
  const long rank = setting("OMPI_COMM_WORLD_RANK");
  return ++calls == setting(name) && rank == setting("MOCK_RANK", rank);
}

void send_signal() {
  const auto signal = static_cast<int>(setting("MOCK_SIGNAL"));
  // Sent to this thread, a stop or a kill takes effect before the call returns.
  signal == SIGSTOP || signal == SIGKILL ? raise(signal) : kill(getpid(), signal);
}

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* to, cl_uint waits, const cl_event* after,
                           cl_event* event) {
  static std::atomic<long> calls;
  if (is_turn("MOCK_AT", calls)) {
    if (setting("MOCK_LOSS") != 0) return CL_OUT_OF_RESOURCES;
    send_signal();
  }
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, waits, after, event);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  static std::atomic<long> calls;
  if (is_turn("MOCK_STUCK_BUILD", calls)) {
    // As LLVM does, it takes the handlers over.
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) std::signal(signal, SIG_DFL);
    send_signal();
    for (;;) pause();
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, size_t size, void* value,
                               size_t* written) {
  const cl_int status = REAL(clGetEventProfilingInfo)(event, what, size, value, written);
  if (what == CL_PROFILING_COMMAND_END && value != nullptr && setting("MOCK_SLOW") != 0)
    *static_cast<cl_ulong*>(value) += 1'000'000'000;
  return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void* value,
                       size_t* written) {
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, written);
  if (what == CL_DEVICE_LOCAL_MEM_SIZE && value != nullptr && setting("MOCK_LOCAL_BYTES") != 0)
    *static_cast<cl_ulong*>(value) = setting("MOCK_LOCAL_BYTES");
  return status;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
