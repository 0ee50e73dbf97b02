// Result files. docs/file-format.md describes what is in them.
#pragma once

#include <filesystem>

#include "result/result.hpp"
#include "result/timings.hpp"

namespace beadwork::store {

inline constexpr int format_version = 1;

enum class Content { study, timings };

/// Replaces the file in one step, or throws SystemError and leaves it as it was. Any thread may
/// call this; a Destination keeps other processes away from the path.
void save(const std::filesystem::path& path, const result::Study& study);
void save(const std::filesystem::path& path, const result::Timings& timings);

// These throw InputError for a file that is missing, truncated, damaged, foreign or too new.

Content content(const std::filesystem::path& path);

/// Without `with_state`, each point's `state`, which can be gigabytes, is left empty.
result::Study load(const std::filesystem::path& path, bool with_state);

result::Timings load_timings(const std::filesystem::path& path);

}  // namespace beadwork::store
