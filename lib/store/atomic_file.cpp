#include "store/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "base/errors.hpp"

namespace beadwork::store {
namespace {

namespace fs = std::filesystem;

/// Returns the system's error number, or 0.
int sync_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  return error == EINVAL ? 0 : error;  // EINVAL: this file system has nothing to sync.
}

void throw_if_set(int error) {
  if (error != 0) throw std::runtime_error(std::generic_category().message(error));
}

/// The file that a write to `path` reaches, whether or not it exists yet.
fs::path follow_links(const fs::path& path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  fs::path target = path;
  for (int link = 0; link < most_links && fs::is_symlink(target, ignored); ++link) {
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  return target;
}

}  // namespace

fs::path companion(const fs::path& path, std::string_view role) {
  constexpr std::size_t longest_name = 220;  // File systems allow 255 bytes.
  const fs::path target = follow_links(path);
  std::string name = target.filename().string();
  if (name.size() > longest_name) name = fmt::format("{:x}", std::hash<std::string>{}(name));
  return target.parent_path() / fmt::format(".{}.{}", name, role);
}

fs::path temporary_file(const fs::path& path) { return companion(path, "partial"); }

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path target = follow_links(path);
  const fs::path temporary = temporary_file(path);
  std::error_code ignored;
  const fs::file_status old = fs::status(target, ignored);
  try {
    if (fs::exists(old) && !fs::is_regular_file(old)) {
      throw std::runtime_error("it is not an ordinary file");
    }
    fs::remove(temporary, ignored);
    write(temporary);
    throw_if_set(sync_to_disk(temporary));
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), ignored);
    throw_if_set(std::rename(temporary.c_str(), target.c_str()) == 0 ? 0 : errno);
  } catch (const std::exception& error) {
    fs::remove(temporary, ignored);
    const bool kept = fs::is_regular_file(target, ignored);
    throw SystemError(fmt::format("cannot write {}: {}{}", path.string(), error.what(),
                                  kept ? "; the file is as it was last saved" : ""));
  }
  // Should this fail, a power cut may bring back the old file, which is whole too.
  sync_to_disk(target.has_parent_path() ? target.parent_path() : ".");
}

void save_text(const fs::path& path, std::string_view text) {
  replace_file(path, [text](const fs::path& temporary) {
    std::FILE* file = std::fopen(temporary.c_str(), "wxe");
    if (file == nullptr) throw std::runtime_error(std::generic_category().message(errno));
    const int write_error =
        std::fwrite(text.data(), 1, text.size(), file) == text.size() ? 0 : errno;
    const int close_error = std::fclose(file) == 0 ? 0 : errno;
    throw_if_set(write_error != 0 ? write_error : close_error);
  });
}

}  // namespace beadwork::store
