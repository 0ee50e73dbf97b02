// Replacing a file so that a reader, or a crash, finds either all of the old or all of the new.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace beadwork::store {

/// Has `write` create a file beside `path`, syncs it and renames it. Throws SystemError.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);

void save_text(const std::filesystem::path& path, std::string_view text);

/// A hidden name beside the file, such as `.well.h5.lock` for the role `lock`.
std::filesystem::path companion(const std::filesystem::path& path, std::string_view role);

/// Where `replace_file` writes. There is one such name for a path, so that each attempt clears
/// away what a killed one left.
std::filesystem::path temporary_file(const std::filesystem::path& path);

}  // namespace beadwork::store
