#include "store/reader.hpp"

#include <algorithm>

namespace beadwork::store {
namespace {

using hdf5::check;
using hdf5::Handle;

herr_t collect_link(hid_t /*group*/, const char* name, const H5L_info_t* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

/// `count` strings of the stored type, through `read(type, buffer)`. We write strings of fixed
/// length, but h5py leaves variable-length ones where a user edits a file.
std::vector<std::string> read_texts(hid_t type, std::size_t count,
                                    const std::function<void(hid_t, void*)>& read) {
  if (H5Tget_class(type) != H5T_STRING) throw hdf5::Error("a number stands where text should");
  std::vector<std::string> texts;
  if (check(H5Tis_variable_str(type)) > 0) {
    std::vector<char*> pointers(count);
    read(type, pointers.data());
    for (char* pointer : pointers) {
      texts.emplace_back(pointer == nullptr ? "" : pointer);
      H5free_memory(pointer);
    }
    return texts;
  }
  const std::size_t width = H5Tget_size(type);
  std::string table(count * width, '\0');
  read(type, table.data());
  for (std::size_t index = 0; index < count; ++index) {
    std::string& text = texts.emplace_back(table, index * width, width);
    // Only rows of a table are padded; a lone string may hold zero bytes of its own.
    if (count > 1) text.resize(std::min(text.find('\0'), width));
    if (text.ends_with('\0')) text.pop_back();
  }
  return texts;
}

}  // namespace

Reader Reader::group(const std::string& name) const {
  return Reader(Handle(H5Gopen2(group_, name.c_str(), H5P_DEFAULT)));
}

bool Reader::has_attribute(const char* name) const { return check(H5Aexists(group_, name)) > 0; }

void Reader::attribute(const char* name, bool& value) const {
  int number = 0;
  attribute(name, number);
  value = number != 0;
}

void Reader::attribute(const char* name, std::string& text) const {
  const Handle stored = open_attribute(name);
  const auto read = [&](hid_t type, void* buffer) { check(H5Aread(stored, type, buffer)); };
  text = read_texts(Handle(H5Aget_type(stored)), 1, read).front();
}

void Reader::attribute(const char* name, std::optional<double>& value) const {
  if (has_attribute(name)) attribute(name, value.emplace());
}

void Reader::attribute(const char* name, result::Status& status) const {
  std::string word;
  attribute(name, word);
  const auto* found = std::ranges::find(result::status_names, word);
  if (found == result::status_names.end()) throw hdf5::Error("its status is unknown");
  status = static_cast<result::Status>(found - result::status_names.begin());
}

void Reader::data(const std::string& name, std::string& text) const {
  std::vector<std::string> all;
  data(name, all);
  if (all.size() != 1) throw hdf5::Error(name + " is not one text");
  text = std::move(all.front());
}

void Reader::data(const std::string& name, std::vector<std::string>& texts) const {
  const Handle dataset = open_data(name);
  const auto read = [&](hid_t type, void* buffer) { read_all(dataset, type, buffer); };
  texts = read_texts(Handle(H5Dget_type(dataset)), length(dataset), read);
}

void Reader::texts(std::map<std::string, std::string>& texts) const {
  for (const std::string& link : links()) data(link, texts[hdf5::from_link_name(link)]);
}

void Reader::record(result::Record& record) const {
  std::vector<std::string> names;
  check(H5Lvisit(group_, H5_INDEX_NAME, H5_ITER_INC, collect_link, &names));
  for (const std::string& name : names) {
    const Handle object(H5Oopen(group_, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object) == H5I_DATASET) record.emplace(name, array(name));
  }
}

result::Array Reader::array(const std::string& name) const {
  const Handle type(H5Dget_type(open_data(name)));
  result::Array values = std::vector<double>();
  if (H5Tget_class(type) == H5T_STRING) {
    values = std::string();
  } else if (H5Tget_class(type) == H5T_INTEGER) {
    values = std::vector<std::int64_t>();
  } else if (H5Tget_size(type) == sizeof(float)) {
    values = std::vector<float>();
  }
  std::visit([&](auto& alternative) { data(name, alternative); }, values);
  return values;
}

std::vector<std::string> Reader::links() const {
  unsigned order = 0;
  check(H5Pget_link_creation_order(Handle(H5Gget_create_plist(group_)), &order));
  const H5_index_t index =
      (order & H5P_CRT_ORDER_TRACKED) != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
  std::vector<std::string> names;
  check(H5Literate(group_, index, H5_ITER_INC, nullptr, collect_link, &names));
  return names;
}

Handle Reader::open_attribute(const char* name) const {
  Handle stored(H5Aopen(group_, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(stored))) != 1) {
    throw hdf5::Error(std::string(name) + " is not one value");
  }
  return stored;
}

Handle Reader::open_data(const std::string& name) const {
  return Handle(H5Dopen2(group_, name.c_str(), H5P_DEFAULT));
}

std::size_t Reader::length(hid_t dataset) {
  const auto count =
      static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
  // A dataset can claim any size without storing it. The margin admits a file that h5repack shrank.
  constexpr std::size_t best_compression = 1100;
  if (count / best_compression > H5Dget_storage_size(dataset)) {
    throw hdf5::Error("a dataset is larger than what the file holds of it");
  }
  return count;
}

void Reader::read_all(hid_t dataset, hid_t type, void* values) {
  if (length(dataset) > 0) check(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

}  // namespace beadwork::store
