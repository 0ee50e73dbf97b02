#include "store/writer.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace beadwork::store {
namespace {

using hdf5::check;
using hdf5::Handle;

// Every byte is under a checksum. Small datasets lie in their object header, which holds up to
// 64 KiB and has its own; larger ones are cut into chunks with Fletcher-32.
constexpr hsize_t compact_bytes = 60'000;
constexpr hsize_t chunk_bytes = hsize_t{1} << 18;

hsize_t element_count(const std::vector<hsize_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), hsize_t{1}, std::multiplies<>());
}

Handle data_space(const std::vector<hsize_t>& shape) {
  return Handle(shape.empty()
                    ? H5Screate(H5S_SCALAR)
                    : H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
}

/// Of fixed length: variable-length strings live in a heap without checksums.
Handle text_type(std::size_t length) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, length + 1));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

/// Nearly equal chunks, since a last, partly filled one takes the room of a whole.
std::vector<hsize_t> chunk_shape(std::vector<hsize_t> shape, hsize_t element_bytes) {
  hsize_t room = std::max<hsize_t>(1, chunk_bytes / element_bytes);
  for (auto length = shape.rbegin(); length != shape.rend(); ++length) {
    const hsize_t pieces = (*length + room - 1) / room;
    *length = (*length + pieces - 1) / pieces;
    room /= *length;
  }
  return shape;
}

// Making a list of properties costs about as much as writing a small dataset, so these are made
// once and never closed.

hid_t link_properties() {
  static const hid_t kept = [] {
    Handle properties(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_char_encoding(properties, H5T_CSET_UTF8));
    return properties.release();
  }();
  return kept;
}

hid_t group_properties() {
  static const hid_t kept = [] {
    Handle properties(H5Pcreate(H5P_GROUP_CREATE));
    check(H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
    check(H5Pset_obj_track_times(properties, false));
    return properties.release();
  }();
  return kept;
}

Handle dataset_properties(H5D_layout_t layout) {
  Handle properties(H5Pcreate(H5P_DATASET_CREATE));
  check(H5Pset_obj_track_times(properties, false));
  check(H5Pset_layout(properties, layout));
  return properties;
}

hid_t small_dataset_properties(hsize_t bytes) {
  static const hid_t empty = dataset_properties(H5D_CONTIGUOUS).release();
  static const hid_t compact = dataset_properties(H5D_COMPACT).release();
  return bytes == 0 ? empty : compact;
}

}  // namespace

Writer Writer::group(const std::string& name) const {
  return Writer(
      Handle(H5Gcreate2(group_, name.c_str(), link_properties(), group_properties(), H5P_DEFAULT)));
}

void Writer::attribute(const char* name, const std::string& text) const {
  write_attribute(name, text_type(text.size()), text.c_str(), {});
}

void Writer::attribute(const char* name, const std::vector<int>& values) const {
  write_attribute(name, H5T_NATIVE_INT, values.data(), {values.size()});
}

void Writer::attribute(const char* name, const std::optional<double>& value) const {
  if (value) attribute(name, *value);
}

void Writer::attribute(const char* name, result::Status status) const {
  attribute(name, status_name(status));
}

void Writer::data(const std::string& name, const std::string& text) const {
  write_data(name, text_type(text.size()), text.c_str(), {});
}

void Writer::data(const std::string& name, const std::vector<std::string>& texts) const {
  std::size_t longest = 0;
  for (const std::string& text : texts) longest = std::max(longest, text.size());
  std::string table;
  for (const std::string& text : texts) table.append(text).append(longest + 1 - text.size(), '\0');
  write_data(name, text_type(longest), table.data(), {texts.size()});
}

void Writer::texts(const std::map<std::string, std::string>& texts) const {
  for (const auto& [name, text] : texts) data(hdf5::to_link_name(name), text);
}

void Writer::record(const result::Record& record) const {
  std::set<std::string> groups;
  for (const auto& entry : record) {
    const std::string& name = entry.first;
    for (auto end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
      const std::string parent = name.substr(0, end);
      if (groups.insert(parent).second) std::ignore = group(parent);
    }
    std::visit([&](const auto& values) { data(name, values); }, entry.second);
  }
}

std::vector<hsize_t> Writer::fitting(const std::vector<hsize_t>& shape, std::size_t count) {
  if (!shape.empty() && element_count(shape) == count) return shape;
  return {count};
}

void Writer::write_attribute(const char* name, hid_t type, const void* values,
                             const std::vector<hsize_t>& shape) const {
  const Handle stored(H5Acreate2(group_, name, type, data_space(shape), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(stored, type, values));
}

void Writer::write_data(const std::string& name, hid_t type, const void* values,
                        std::vector<hsize_t> shape) const {
  const hsize_t bytes = element_count(shape) * H5Tget_size(type);
  std::optional<Handle> chunked;
  if (bytes > compact_bytes) {
    if (shape.empty()) shape = {1};  // A scalar cannot be chunked.
    const std::vector<hsize_t> chunk = chunk_shape(shape, H5Tget_size(type));
    const Handle& creation = chunked.emplace(dataset_properties(H5D_CHUNKED));
    check(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
    check(H5Pset_fletcher32(creation));
    check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  }
  const Handle dataset(H5Dcreate2(group_, name.c_str(), type, data_space(shape), link_properties(),
                                  chunked ? *chunked : small_dataset_properties(bytes),
                                  H5P_DEFAULT));
  if (bytes > 0) check(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

}  // namespace beadwork::store
