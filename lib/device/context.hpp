// Programs, buffers and queues on one device. Handles are cheap to copy. Failures are SystemErrors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "device/devices.hpp"

namespace beadwork::device {

struct Buffer {
  struct Native;
  std::shared_ptr<Native> native;
};

/// A kernel argument that asks for this much local memory.
struct LocalBytes {
  std::size_t bytes = 0;
};

class Kernel {
 public:
  struct Native;
  explicit Kernel(std::shared_ptr<Native> native = {}) : native_(std::move(native)) {}

  template <class... Arguments>
  void set_arguments(const Arguments&... arguments) const {
    unsigned index = 0;
    (set(index++, arguments), ...);
  }

 private:
  friend class Queue;
  void set(unsigned index, const Buffer& buffer) const;
  void set(unsigned index, LocalBytes local) const { set_bytes(index, local.bytes, nullptr); }
  template <class Value>
  void set(unsigned index, const Value& value) const {
    static_assert(std::is_trivially_copyable_v<Value>);
    set_bytes(index, sizeof value, &value);
  }
  void set_bytes(unsigned index, std::size_t size, const void* value) const;

  std::shared_ptr<Native> native_;
};

/// When a command ran, in seconds on the device's clock.
struct Interval {
  double start = 0, end = 0;
};

struct Event {
  struct Native;
  std::shared_ptr<Native> native;

  void wait() const;
  [[nodiscard]] Interval interval() const;  ///< Of a finished command.
};

using Events = std::vector<Event>;

/// Commands run in order. None of these waits, so host memory must outlive the event.
class Queue {
 public:
  struct Native;
  explicit Queue(std::shared_ptr<Native> native = {}) : native_(std::move(native)) {}

  [[nodiscard]] Event launch(const Kernel& kernel, std::size_t groups, std::size_t group_size,
                             const Events& after = {}) const;
  [[nodiscard]] Event write(const Buffer& to, const void* from, std::size_t bytes) const;
  [[nodiscard]] Event read(const Buffer& from, void* to, std::size_t bytes,
                           const Events& after = {}) const;
  [[nodiscard]] Event zero(const Buffer& buffer, std::size_t bytes) const;
  void submit() const;
  /// Waits for every command, whether or not it succeeds.
  void drain() const noexcept;

 private:
  std::shared_ptr<Native> native_;
};

class Context {
 public:
  explicit Context(Info info);

  [[nodiscard]] const Info& info() const { return info_; }
  [[nodiscard]] Buffer allocate(std::size_t bytes) const;
  [[nodiscard]] Queue queue() const;
  /// A source is compiled once for a context. Where the compiler takes it, a work-item is held to
  /// `registers`, unless that is 0.
  [[nodiscard]] Kernel kernel(const std::string& source, const std::string& name,
                              int registers = 0) const;

 private:
  struct Native;
  Info info_;
  std::shared_ptr<Native> native_;
};

}  // namespace beadwork::device
