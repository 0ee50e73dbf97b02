#include "store/destination.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>

#include "base/errors.hpp"
#include "store/atomic_file.hpp"

namespace beadwork::store {
namespace {

namespace fs = std::filesystem;

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool still_named(int descriptor, const fs::path& path) {
  struct stat held {};
  struct stat named {};
  return ::fstat(descriptor, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

[[noreturn]] void refuse_unwritable(const fs::path& path, const std::string& cause) {
  throw SystemError(
      fmt::format("cannot write {}: {}; choose another place with -o", path.string(), cause));
}

}  // namespace

Destination::Destination(const std::optional<fs::path>& path, const std::string& stem, Mode mode,
                         const std::string& extension) {
  if (path || mode == Mode::resume) {
    claim_named(path.value_or(stem + extension), mode);
  } else {
    claim_free(stem, extension);
  }
}

Destination::~Destination() { release(); }

void Destination::claim_named(const fs::path& path, Mode mode) {
  if (path.empty()) throw InputError("the output file's name is empty; give one after -o");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status) || !path.has_filename()) refuse_unwritable(path, "it is a folder");
  if (!fs::status_known(status)) refuse_unwritable(path, error.message());
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    refuse_unwritable(path, "it is not an ordinary file");
  }
  // A process that is looking for a free name, or has just been killed, lets go within moments.
  constexpr int attempts = 10;
  for (int attempt = 1; !try_claim(path); ++attempt) {
    if (attempt == attempts) {
      throw InputError(fmt::format(
          "{} is in use by another run; wait for it to end, or choose another name with -o",
          path.string()));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (existed_ && (mode == Mode::create || mode == Mode::start)) {
    release();
    throw InputError(
        fmt::format("{} exists; pass {}--force to replace it, or choose another name with -o",
                    path.string(), mode == Mode::start ? "--resume to continue it or " : ""));
  }
}

void Destination::claim_free(const std::string& stem, const std::string& extension) {
  for (int number = 1;; ++number) {
    const fs::path path = (number == 1 ? stem : fmt::format("{}-{}", stem, number)) + extension;
    // A taken name with a lock file is claimed for a moment, to clear up after a killed run.
    if (is_present(path) && !is_present(companion(path, "lock"))) continue;
    if (try_claim(path) && !existed_) return;
    release();
  }
}

// The result is replaced at every save, so the lock is on a file of its own. Creating that file
// also proves the folder writable.
bool Destination::try_claim(const fs::path& path) {
  const fs::path lock_path = fs::absolute(companion(path, "lock"));
  while (lock_ < 0) {
    const int descriptor =
        ::open(lock_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) {
      refuse_unwritable(path, errno == ENOENT ? "its folder does not exist"
                                              : std::generic_category().message(errno));
    }
    // Any other failure means a file system without locks, where a run goes on unguarded.
    if (::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      ::close(descriptor);
      return false;
    }
    // The last holder may have removed the file between our open and our lock.
    if (still_named(descriptor, lock_path)) {
      lock_ = descriptor;
    } else {
      ::close(descriptor);
    }
  }
  path_ = path;
  lock_path_ = lock_path;
  existed_ = is_present(path);
  ::unlink(temporary_file(path).c_str());
  return true;
}

void Destination::release() noexcept {
  if (lock_ < 0) return;
  if (still_named(lock_, lock_path_)) ::unlink(lock_path_.c_str());
  ::close(std::exchange(lock_, -1));
}

}  // namespace beadwork::store
