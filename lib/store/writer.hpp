// Writes values into one HDF5 group. Reader has the same members, for the other direction.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "result/result.hpp"
#include "store/hdf5.hpp"

namespace beadwork::store {

class Writer {
 public:
  /// How `layout.hpp` receives a value in this direction.
  template <class Value>
  using Field = const Value&;

  explicit Writer(hdf5::Handle group) : group_(std::move(group)) {}

  /// A new group, which remembers the order of its members.
  [[nodiscard]] Writer group(const std::string& name) const;

  template <class Number>
  void attribute(const char* name, const Number& value) const {
    write_attribute(name, hdf5::native_type<Number>(), &value, {});
  }
  void attribute(const char* name, const std::string& text) const;
  void attribute(const char* name, const std::vector<int>& values) const;
  void attribute(const char* name, const std::optional<double>& value) const;
  void attribute(const char* name, result::Status status) const;

  /// One-dimensional, unless `shape` is given and accounts for all the values.
  template <class Number>
  void data(const std::string& name, const std::vector<Number>& values,
            const std::vector<hsize_t>& shape = {}) const {
    write_data(name, hdf5::native_type<Number>(), values.data(), fitting(shape, values.size()));
  }
  void data(const std::string& name, const std::string& text) const;
  void data(const std::string& name, const std::vector<std::string>& texts) const;

  /// One member of every row, as a dataset. `member` maps a row to a reference.
  template <class Row, class Member>
  void column(const std::string& name, const std::vector<Row>& rows, Member member) const {
    using Value = std::remove_cvref_t<std::invoke_result_t<Member, const Row&>>;
    std::vector<std::conditional_t<std::is_same_v<Value, bool>, int, Value>> values;
    values.reserve(rows.size());
    for (const Row& row : rows) values.push_back(std::invoke(member, row));
    data(name, values);
  }

  /// A group for each item, named by the item's member `name`, and filled by `layout`.
  template <class Item, class Layout>
  void named(const std::vector<Item>& items, std::string Item::*name, Layout layout) const {
    for (const Item& item : items) layout(group(hdf5::to_link_name(item.*name)), item);
  }

  /// Groups 0, 1, ..., filled by `layout`.
  template <class Item, class Layout>
  void numbered(const std::vector<Item>& items, Layout layout) const {
    for (std::size_t index = 0; index < items.size(); ++index) {
      layout(group(std::to_string(index)), items[index]);
    }
  }

  void texts(const std::map<std::string, std::string>& texts) const;
  void record(const result::Record& record) const;

 private:
  static std::vector<hsize_t> fitting(const std::vector<hsize_t>& shape, std::size_t count);
  void write_attribute(const char* name, hid_t type, const void* values,
                       const std::vector<hsize_t>& shape) const;
  void write_data(const std::string& name, hid_t type, const void* values,
                  std::vector<hsize_t> shape) const;

  hdf5::Handle group_;
};

}  // namespace beadwork::store
