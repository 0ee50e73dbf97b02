#include <functional>
#include <string>

#include "embedded/version.hpp"
#include "store/atomic_file.hpp"
#include "store/layout.hpp"
#include "store/store.hpp"
#include "store/writer.hpp"

namespace beadwork::store {
namespace {

using hdf5::check;
using hdf5::Handle;

void write_header(const Writer& root, const std::string& content) {
  root.attribute("program", std::string("beadwork"));
  root.attribute("version", std::string(version));
  root.attribute("format_version", format_version);
  root.attribute("content", content);
  const Writer h5md = root.group("h5md");
  h5md.attribute("version", std::vector<int>{1, 1});
  // H5MD requires an author. A file that gets published should not give away a login name.
  h5md.group("author").attribute("name", std::string("unknown"));
  const Writer creator = h5md.group("creator");
  creator.attribute("name", std::string("beadwork"));
  creator.attribute("version", std::string(version));
}

void write_file(const std::filesystem::path& path, const std::string& content,
                const std::function<void(const Writer&)>& fill) {
  replace_file(path, [&](const std::filesystem::path& temporary) {
    const auto lock = hdf5::enter();
    const Handle access = hdf5::file_access();
    // From this version of HDF5's own format on, all metadata carries checksums.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
    // With no chunk cache a full disk fails the write itself, not an unchecked close after it.
    check(H5Pset_cache(access, 0, 1, 0, 1.0));
    // Without time stamps, equal results are equal files.
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    check(H5Pset_obj_track_times(creation, false));
    Handle file(H5Fcreate(temporary.c_str(), H5F_ACC_EXCL, creation, access));
    {
      const Writer root(Handle(H5Gopen2(file, "/", H5P_DEFAULT)));
      write_header(root, content);
      fill(root);
    }
    check(H5Fclose(file.release()));
  });
}

}  // namespace

void save(const std::filesystem::path& path, const result::Study& study) {
  write_file(path, study.scan ? "scan" : "run",
             [&](const Writer& root) { layout::study(root, study, true); });
}

void save(const std::filesystem::path& path, const result::Timings& timings) {
  write_file(path, "timings", [&](const Writer& root) { layout::timings(root, timings); });
}

}  // namespace beadwork::store
