// Handles, errors and types of the HDF5 C library. Internal to the store.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace beadwork::store::hdf5 {

/// Carries the cause alone; the caller adds the file's name.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws the deepest cause on HDF5's error stack.
[[noreturn]] void fail();

template <class Status>
Status check(Status status) {
  if (status < 0) fail();
  return status;
}

/// Must be held around every use of the library, which is not thread-safe in all builds.
[[nodiscard]] std::unique_lock<std::mutex> enter();

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&&) = delete;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// File access without HDF5's own locks, which fail on some cluster file systems.
Handle file_access();

template <class Number>
hid_t native_type() {
  if constexpr (std::is_same_v<Number, double>) {
    return H5T_NATIVE_DOUBLE;
  } else if constexpr (std::is_same_v<Number, float>) {
    return H5T_NATIVE_FLOAT;
  } else if constexpr (std::is_same_v<Number, std::int64_t>) {
    return H5T_NATIVE_INT64;
  } else if constexpr (std::is_same_v<Number, std::uint64_t>) {
    return H5T_NATIVE_UINT64;
  } else if constexpr (std::is_same_v<Number, bool>) {
    return H5T_NATIVE_UINT8;
  } else {
    static_assert(std::is_same_v<Number, int>);
    return H5T_NATIVE_INT;
  }
}

/// Any text as the name of one link: `/` and `%` are percent-encoded, as is a lone `.`.
std::string to_link_name(const std::string& name);
std::string from_link_name(const std::string& link);

}  // namespace beadwork::store::hdf5
