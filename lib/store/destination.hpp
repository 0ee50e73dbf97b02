// The claim that a run holds on its output path.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace beadwork::store {

/// While one lives, no other Destination, in this or another process, gets the same file. The
/// kernel holds the lock, so it ends with the process however that dies.
class Destination {
 public:
  /// `start` is `create` for a file that could have been resumed.
  enum class Mode { create, start, overwrite, resume };

  /// Without a path, takes the first free one of `<stem>.h5`, `<stem>-2.h5`, ...; in `resume` mode
  /// always `<stem>.h5`. Throws InputError if the file is claimed, or exists in `create` or `start`
  /// mode, and
  /// SystemError if it cannot be written. The file itself is not touched.
  Destination(const std::optional<std::filesystem::path>& path, const std::string& stem, Mode mode,
              const std::string& extension = ".h5");
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Whether the file was there when it was claimed: in `resume` mode, whether to load it.
  [[nodiscard]] bool existed() const { return existed_; }

 private:
  void claim_named(const std::filesystem::path& path, Mode mode);
  void claim_free(const std::string& stem, const std::string& extension);
  bool try_claim(const std::filesystem::path& path);
  void release() noexcept;

  std::filesystem::path path_, lock_path_;
  int lock_ = -1;
  bool existed_ = false;
};

}  // namespace beadwork::store
