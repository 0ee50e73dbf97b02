#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <string>
#include <system_error>

#include "base/errors.hpp"
#include "store/layout.hpp"
#include "store/reader.hpp"
#include "store/store.hpp"

namespace beadwork::store {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_file(const fs::path& path, const std::string& cause) {
  throw InputError(fmt::format("{}: {}", path.string(), cause));
}

void check_signature(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (status.type() == fs::file_type::not_found) refuse_file(path, "there is no such file");
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    refuse_file(path, "this is not an ordinary file; name a result file");
  }
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) {
    throw SystemError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  constexpr std::string_view signature = "\211HDF\r\n\032\n";
  constexpr std::size_t superblock_bytes = 48;
  std::array<char, superblock_bytes> start{};
  const std::size_t count = std::fread(start.data(), 1, start.size(), file);
  std::fclose(file);
  if (!signature.starts_with(std::string_view(start.data(), count).substr(0, signature.size()))) {
    refuse_file(path, "this is not an HDF5 file; name a file that beadwork wrote");
  }
  if (count == 0) refuse_file(path, "the file is empty");
  if (count < start.size()) throw hdf5::Error("truncated file");
}

/// Returns `run`, `scan` or `timings`.
std::string read_header(const fs::path& path, const Reader& root) {
  std::string program;
  if (root.has_attribute("program")) root.attribute("program", program);
  if (program != "beadwork") refuse_file(path, "this HDF5 file was not written by beadwork");
  int format = 0;
  root.attribute("format_version", format);
  if (format > format_version) {
    refuse_file(path, fmt::format("the file has format version {}, and this program reads up to "
                                  "{}; use a newer beadwork",
                                  format, format_version));
  }
  std::string content;
  root.attribute("content", content);
  if (format < 1 || (content != "run" && content != "scan" && content != "timings")) {
    throw hdf5::Error("its header is not valid");
  }
  return content;
}

void read_file(const fs::path& path,
               const std::function<void(const Reader&, const std::string& content)>& read) {
  try {
    check_signature(path);
    const auto lock = hdf5::enter();
    const hdf5::Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access()));
    const Reader root(hdf5::Handle(H5Gopen2(file, "/", H5P_DEFAULT)));
    read(root, read_header(path, root));
  } catch (const hdf5::Error& error) {
    const std::string cause = error.what();
    if (cause.starts_with("truncated file")) {
      refuse_file(path, "the file is truncated; copy it again from where it was written");
    }
    refuse_file(path, fmt::format("the file is damaged ({}); restore it from a copy", cause));
  }
}

/// Checksums do not notice an edit. Reports rely on lengths that agree.
void check_lengths(const result::Point& point) {
  const auto require = [](bool agree, const std::string& name) {
    if (!agree) throw hdf5::Error("the lengths in " + name + " do not agree");
  };
  for (const result::Observable& observable : point.observables) {
    const result::Trajectory& trajectory = observable.trajectory;
    require(trajectory.step.size() == trajectory.value.size(), observable.name);
  }
  require(point.warmup_energy.step.size() == point.warmup_energy.value.size(), "warmup_energy");
  for (const result::Curve& curve : point.curves) {
    std::size_t count = curve.axes.empty() ? 0 : 1;
    for (const result::Axis& axis : curve.axes) count *= axis.points.size();
    require(curve.value.size() == count && (curve.error.size() == count || curve.error.empty()),
            curve.name);
  }
  const result::Snapshots& snapshots = point.snapshots;
  require(snapshots.positions.empty() || (snapshots.slices > 0 && snapshots.dimensions > 0 &&
                                          snapshots.dimensions <= 3 && !snapshots.labels.empty()),
          "snapshots");
}

}  // namespace

Content content(const fs::path& path) {
  Content found = Content::study;
  read_file(path, [&](const Reader& /*root*/, const std::string& word) {
    if (word == "timings") found = Content::timings;
  });
  return found;
}

result::Study load(const fs::path& path, bool with_state) {
  result::Study study;
  read_file(path, [&](const Reader& root, const std::string& word) {
    if (word == "timings") refuse_file(path, "the file holds the timings of a sweep, not a run");
    study.scan = word == "scan";
    if (!study.scan) study.points.resize(1);
    layout::study(root, study, with_state);
    for (const result::Point& point : study.points) check_lengths(point);
  });
  return study;
}

result::Timings load_timings(const fs::path& path) {
  result::Timings timings;
  read_file(path, [&](const Reader& root, const std::string& word) {
    if (word != "timings") refuse_file(path, "the file holds a " + word + ", not timings");
    layout::timings(root, timings);
  });
  return timings;
}

}  // namespace beadwork::store
