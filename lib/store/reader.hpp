// Reads values from one HDF5 group. Writer has the same members, for the other direction.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "result/result.hpp"
#include "store/hdf5.hpp"

namespace beadwork::store {

class Reader {
 public:
  /// How `layout.hpp` receives a value in this direction.
  template <class Value>
  using Field = Value&;

  explicit Reader(hdf5::Handle group) : group_(std::move(group)) {}

  [[nodiscard]] Reader group(const std::string& name) const;
  [[nodiscard]] bool has_attribute(const char* name) const;

  template <class Number>
  void attribute(const char* name, Number& value) const {
    hdf5::check(H5Aread(open_attribute(name), hdf5::native_type<Number>(), &value));
  }
  void attribute(const char* name, bool& value) const;
  void attribute(const char* name, std::string& text) const;
  void attribute(const char* name, std::optional<double>& value) const;
  void attribute(const char* name, result::Status& status) const;

  /// Of any shape, flattened.
  template <class Number>
  void data(const std::string& name, std::vector<Number>& values,
            const std::vector<hsize_t>& /*shape*/ = {}) const {
    const hdf5::Handle dataset = open_data(name);
    values.resize(length(dataset));
    read_all(dataset, hdf5::native_type<Number>(), values.data());
  }
  void data(const std::string& name, std::string& text) const;
  void data(const std::string& name, std::vector<std::string>& texts) const;

  template <class Row, class Member>
  void column(const std::string& name, std::vector<Row>& rows, Member member) const {
    using Value = std::remove_cvref_t<std::invoke_result_t<Member, Row&>>;
    std::vector<std::conditional_t<std::is_same_v<Value, bool>, int, Value>> values;
    data(name, values);
    if (rows.empty()) rows.resize(values.size());
    if (rows.size() != values.size()) throw hdf5::Error(name + " has the wrong length");
    for (std::size_t index = 0; index < rows.size(); ++index) {
      std::invoke(member, rows[index]) = static_cast<Value>(values[index]);
    }
  }

  template <class Item, class Layout>
  void named(std::vector<Item>& items, std::string Item::*name, Layout layout) const {
    for (const std::string& link : links()) {
      Item& item = items.emplace_back();
      item.*name = hdf5::from_link_name(link);
      layout(group(link), item);
    }
  }

  template <class Item, class Layout>
  void numbered(std::vector<Item>& items, Layout layout) const {
    items.resize(links().size());
    for (std::size_t index = 0; index < items.size(); ++index) {
      layout(group(std::to_string(index)), items[index]);
    }
  }

  void texts(std::map<std::string, std::string>& texts) const;
  void record(result::Record& record) const;

 private:
  /// In the order of their creation, where the group remembers it.
  [[nodiscard]] std::vector<std::string> links() const;
  [[nodiscard]] hdf5::Handle open_attribute(const char* name) const;
  [[nodiscard]] hdf5::Handle open_data(const std::string& name) const;
  [[nodiscard]] result::Array array(const std::string& name) const;
  static std::size_t length(hid_t dataset);
  static void read_all(hid_t dataset, hid_t type, void* values);

  hdf5::Handle group_;
};

}  // namespace beadwork::store
