#include "device/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "device/opencl.hpp"

namespace beadwork::device {

struct Buffer::Native {
  cl::Buffer buffer;
};
struct Kernel::Native {
  cl::Kernel kernel;
};
struct Event::Native {
  cl::Event event;
};
struct Queue::Native {
  cl::CommandQueue queue;
};
struct Context::Native {
  cl::Device device;
  cl::Context context;
  std::map<std::string, cl::Program> programs;
};

namespace {

/// Runs `enqueue(events to wait for, its own event)`.
template <class Enqueue>
Event enqueued(const Events& after, const char* doing, Enqueue enqueue) {
  std::vector<cl::Event> waits;
  for (const Event& event : after) waits.push_back(event.native->event);
  Event own{std::make_shared<Event::Native>()};
  check(enqueue(&waits, &own.native->event), doing);
  return own;
}

}  // namespace

void Kernel::set(unsigned index, const Buffer& buffer) const {
  check(native_->kernel.setArg(index, buffer.native->buffer), "setting a kernel's argument");
}

void Kernel::set_bytes(unsigned index, std::size_t size, const void* value) const {
  check(native_->kernel.setArg(index, size, value), "setting a kernel's argument");
}

void Event::wait() const { check(native->event.wait(), "running a kernel"); }

Interval Event::interval() const {
  const auto seconds = [](cl_ulong nanoseconds) {
    // Some clocks count from 1970, which would leave a double too few digits.
    constexpr cl_ulong period = cl_ulong{1} << 56;
    return static_cast<double>(nanoseconds % period) * 1e-9;
  };
  return {seconds(native->event.getProfilingInfo<CL_PROFILING_COMMAND_START>()),
          seconds(native->event.getProfilingInfo<CL_PROFILING_COMMAND_END>())};
}

Event Queue::launch(const Kernel& kernel, std::size_t groups, std::size_t group_size,
                    const Events& after) const {
  return enqueued(after, "launching a kernel", [&](auto* waits, cl::Event* own) {
    return native_->queue.enqueueNDRangeKernel(kernel.native_->kernel, cl::NullRange,
                                               {groups * group_size}, {group_size}, waits, own);
  });
}

Event Queue::write(const Buffer& to, const void* from, std::size_t bytes) const {
  return enqueued({}, "writing to its memory", [&](auto* waits, cl::Event* own) {
    return native_->queue.enqueueWriteBuffer(to.native->buffer, CL_FALSE, 0, bytes, from, waits,
                                             own);
  });
}

Event Queue::read(const Buffer& from, void* to, std::size_t bytes, const Events& after) const {
  return enqueued(after, "reading its memory", [&](auto* waits, cl::Event* own) {
    return native_->queue.enqueueReadBuffer(from.native->buffer, CL_FALSE, 0, bytes, to, waits,
                                            own);
  });
}

Event Queue::zero(const Buffer& buffer, std::size_t bytes) const {
  return enqueued({}, "clearing its memory", [&](auto* waits, cl::Event* own) {
    return native_->queue.enqueueFillBuffer(buffer.native->buffer, cl_uint{0}, 0, bytes, waits,
                                            own);
  });
}

void Queue::submit() const { check(native_->queue.flush(), "starting its work"); }

void Queue::drain() const noexcept { native_->queue.finish(); }

Context::Context(Info info) : info_(std::move(info)), native_(std::make_shared<Native>()) {
  if (!info_.wide_atomics) {
    throw SystemError(fmt::format(
        "{} lacks 64-bit atomics (cl_khr_int64_base_atomics); pick another device with --device",
        info_.name));
  }
  native_->device = native_devices().at(static_cast<std::size_t>(info_.index));
  cl_int status = CL_SUCCESS;
  native_->context = cl::Context(native_->device, nullptr, nullptr, nullptr, &status);
  check(status, "starting up");
}

Buffer Context::allocate(std::size_t bytes) const {
  cl_int status = CL_SUCCESS;
  const cl::Buffer buffer(native_->context, CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 128),
                          nullptr, &status);
  check(status, "allocating memory");
  return {std::make_shared<Buffer::Native>(Buffer::Native{buffer})};
}

Queue Context::queue() const {
  cl_int status = CL_SUCCESS;
  const cl::CommandQueue queue(native_->context, native_->device, CL_QUEUE_PROFILING_ENABLE,
                               &status);
  check(status, "making a queue");
  return Queue(std::make_shared<Queue::Native>(Queue::Native{queue}));
}

Kernel Context::kernel(const std::string& source, const std::string& name, int registers) const {
  std::string options = "-w -cl-std=CL1.2 -cl-denorms-are-zero -cl-no-signed-zeros";
  if (info_.register_limits && registers > 0)
    options += fmt::format(" -cl-nv-maxrregcount={}", registers);
  const std::string key = options + source;
  if (!native_->programs.contains(key)) {
    const cl::Program program(native_->context, source);
    if (program.build(options.c_str()) != CL_SUCCESS) {
      throw SystemError(fmt::format("the kernels did not compile for {}; its compiler says:\n{}",
                                    info_.name,
                                    program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(native_->device)));
    }
    native_->programs.emplace(key, program);
  }
  cl_int status = CL_SUCCESS;
  const cl::Kernel kernel(native_->programs.at(key), name.c_str(), &status);
  check(status, "loading a kernel");
  return Kernel(std::make_shared<Kernel::Native>(Kernel::Native{kernel}));
}

}  // namespace beadwork::device
