#include "services/dispatch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace beadwork::services {
namespace {

/// A message is empty if it asks for work, and otherwise holds a record.
template <class Item>
void append(std::string& bytes, std::span<const Item> items) {
  const std::uint64_t size = items.size_bytes();
  bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  bytes.append(reinterpret_cast<const char*>(items.data()), size);
}

template <class Container>
Container extract(std::string_view& bytes) {
  std::uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  Container items(size / sizeof(typename Container::value_type), 0);
  if (size > 0) std::memcpy(items.data(), bytes.data() + sizeof size, size);
  bytes.remove_prefix(sizeof size + size);
  return items;
}

std::string to_bytes(const result::Record& record) {
  std::string bytes;
  for (const auto& [name, array] : record) {
    append(bytes, std::span(name));
    bytes += static_cast<char>(array.index());
    std::visit([&](const auto& items) { append(bytes, std::span(items)); }, array);
  }
  return bytes;
}

result::Record from_bytes(std::string_view bytes) {
  const std::array<result::Array, 4> kinds = {std::vector<double>(), std::vector<float>(),
                                              std::vector<std::int64_t>(), std::string()};
  result::Record record;
  while (!bytes.empty()) {
    const auto name = extract<std::string>(bytes);
    result::Array& array = record[name] = kinds.at(static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(1);
    std::visit(
        [&](auto& items) { items = extract<std::remove_reference_t<decltype(items)>>(bytes); },
        array);
  }
  return record;
}

}  // namespace

Dispatch::Dispatch(ranks::World world, std::vector<Member>& members)
    : world_(world),
      members_(members),
      waiting_(members.size()),
      working_(world.leads() ? world.size() - 1 : 0) {
  std::iota(waiting_.begin(), waiting_.end(), 0);
}

std::vector<std::int64_t> Dispatch::next_bunch() {
  // Bunches start large, so that points share launches, and shrink so that ranks end together.
  // Points that stop by the clock must all start at once.
  const bool timed = members_[0].simulation->model().config.run.seconds.has_value();
  const std::size_t ranks = world_.size();
  const std::size_t wanted = timed || ranks == 1
                                 ? (members_.size() + ranks - 1) / ranks
                                 : std::max<std::size_t>(1, waiting_.size() / (2 * ranks));
  const auto end =
      waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, waiting_.size()));
  std::vector<std::int64_t> bunch(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
  return bunch;
}

std::vector<Member*> Dispatch::take() {
  std::vector<std::int64_t> bunch;
  if (world_.leads()) {
    serve();
    bunch = next_bunch();
  } else {
    world_.send(0, "");
    const std::string answer = world_.receive(true).value_or(ranks::Message{}).bytes;
    std::string_view bytes = answer;
    bunch = extract<std::vector<std::int64_t>>(bytes);
  }
  std::vector<Member*> taken;
  for (const std::int64_t number : bunch) taken.push_back(&members_[number]);
  return taken;
}

void Dispatch::report(const std::vector<Member*>& members) const {
  for (const Member* member : world_.leads() ? std::vector<Member*>() : members) {
    result::Record record;
    sampler::pack(member->simulation->state(), 0, record, [](std::size_t) { return false; });
    world_.send(0, to_bytes(record));
  }
}

void Dispatch::serve() {
  while (working_ > 0) {
    const std::optional<ranks::Message> message = world_.receive(false);
    if (!message) return;
    if (message->bytes.empty()) {
      const std::vector<std::int64_t> bunch = next_bunch();
      std::string answer;
      append(answer, std::span(bunch));
      world_.send(message->from, answer);
      working_ -= bunch.empty() ? 1 : 0;
      continue;
    }
    result::Record record = from_bytes(message->bytes);
    sampler::State state = std::move(sampler::unpack(record)[0]);
    members_.at(state.point).simulation->state() = std::move(state);
  }
}

}  // namespace beadwork::services
