#include "services/dispatch.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace beadwork::services {
namespace {

/// The first byte of a message.
enum Kind : char { work_wanted, bunch_given, state_reached, stop_wanted };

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
  std::string bytes{state_reached};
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
    : world_(world), members_(members) {
  for (std::size_t number = 0; number < members.size(); ++number) {
    if (!members[number].simulation->finished())
      waiting_.push_back(static_cast<std::int64_t>(number));
  }
  even_share_ = (waiting_.size() + world.size() - 1) / world.size();
  for (int rank = 1; world.leads() && rank < world.size(); ++rank) working_.insert(rank);
}

std::vector<std::int64_t> Dispatch::next_bunch() {
  // Bunches start large, so that points share launches, and shrink so that ranks end together.
  // Points that stop by the clock must all start at once.
  const bool timed = members_[0].simulation->model().config.run.seconds.has_value();
  const std::size_t ranks = world_.size();
  const std::size_t wanted =
      timed || ranks == 1 ? even_share_ : std::max<std::size_t>(1, waiting_.size() / (2 * ranks));
  const auto end =
      waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(wanted, waiting_.size()));
  std::vector<std::int64_t> bunch(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
  return bunch;
}

std::vector<std::int64_t> Dispatch::request_bunch() {
  world_.send(0, std::string{work_wanted});
  std::string answer;
  while ((answer = world_.receive(true)->bytes)[0] == stop_wanted) closed_ = true;
  std::string_view bytes = std::string_view(answer).substr(1);
  return extract<std::vector<std::int64_t>>(bytes);
}

std::vector<Member*> Dispatch::take() {
  std::vector<Member*> taken;
  for (const std::int64_t number : world_.leads() ? next_bunch() : request_bunch())
    taken.push_back(&members_[number]);
  return taken;
}

void Dispatch::report(const std::vector<Member*>& members) const {
  if (world_.leads()) return;
  for (const Member* member : members) {
    result::Record record;
    sampler::pack(member->simulation->state(), 0, record, [](std::size_t) { return false; });
    world_.send(0, to_bytes(record));
  }
}

void Dispatch::close() {
  if (std::exchange(closed_, true)) return;
  waiting_.clear();
  if (!world_.leads()) world_.send(0, std::string{stop_wanted});
  for (const int rank : working_) world_.send(rank, std::string{stop_wanted});
}

void Dispatch::serve() {
  while (const std::optional<ranks::Message> message = world_.receive(false)) {
    const char kind = message->bytes[0];
    if (kind == stop_wanted) {
      close();
    } else if (kind == work_wanted) {
      const std::vector<std::int64_t> bunch = next_bunch();
      std::string answer{bunch_given};
      append(answer, std::span(bunch));
      world_.send(message->from, answer);
      if (bunch.empty()) working_.erase(message->from);
    } else {
      result::Record record = from_bytes(std::string_view(message->bytes).substr(1));
      sampler::State state = std::move(sampler::unpack(record)[0]);
      members_.at(state.point).simulation->state() = std::move(state);
    }
  }
}

}  // namespace beadwork::services
