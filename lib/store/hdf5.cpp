#include "store/hdf5.hpp"

#include <string_view>

#include "base/text.hpp"

namespace beadwork::store::hdf5 {
namespace {

herr_t keep_deepest(unsigned depth, const H5E_error2_t* error, void* cause) {
  if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(cause) = error->desc;
  return 0;
}

}  // namespace

void fail() {
  std::string cause = "the HDF5 library failed";
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_deepest, &cause);
  // A failed system call is reported at length, with the system's own words in quotes.
  constexpr std::string_view marker = "error message = '";
  if (const std::size_t found = cause.find(marker); found != std::string::npos) {
    const std::size_t start = found + marker.size();
    cause = cause.substr(start, cause.find('\'', start) - start);
  }
  throw Error(cause);
}

std::unique_lock<std::mutex> enter() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  // After a failed H5Fclose, the library's own clean-up at exit crashes.
  [[maybe_unused]] static const herr_t once = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);  // This setting is kept for each thread.
  return lock;
}

Handle file_access() {
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  return access;
}

std::string to_link_name(const std::string& name) {
  if (name.empty()) return "%";
  if (name == ".") return "%2E";
  return replace_all(replace_all(name, "%", "%25"), "/", "%2F");
}

std::string from_link_name(const std::string& link) {
  if (link == "%") return "";
  if (link == "%2E") return ".";
  return replace_all(replace_all(link, "%2F", "/"), "%25", "%");
}

}  // namespace beadwork::store::hdf5
