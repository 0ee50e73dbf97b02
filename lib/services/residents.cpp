#include "services/residents.hpp"

#include <algorithm>
#include <utility>

#include "engine/source.hpp"
#include "services/compilation.hpp"

namespace beadwork::services {
namespace {

engine::Share share_of(const ranks::World& world, const engine::Layout& layout) {
  const auto [first, count] = world.share(layout.groups());
  return {first, count};
}

template <class Number>
void gather(const ranks::World& world, std::size_t total, std::vector<Number>* part) {
  if (part == nullptr || world.size() == 1) return;
  std::vector<Number> whole(world.leads() ? total : 0);
  world.gather(std::as_bytes(std::span(*part)), std::as_writable_bytes(std::span(whole)));
  *part = std::move(whole);
}

}  // namespace

Lane::Lane(const device::Context& context, const Member& member, const engine::Layout& layout,
           engine::Share share, engine::Profile& profile)
    : batch(context, member.simulation->model(), member.simulation->formulas(), layout, share,
            member.simulation->state().seed, profile),
      tuner(context.info(), member.simulation->model().config.launch,
            {batch.fingerprint(), share.count * layout.load.ensembles, layout.group_walkers(),
             layout.resident_groups},
            tuner::cache_folder()) {}

const engine::Layout& Residents::layout(const Member& member, int slices) const {
  const sampler::Simulation& simulation = *member.simulation;
  const auto [found, is_new] = layouts_.try_emplace({member.family, slices});
  if (is_new) {
    found->second = engine::choose_layout(simulation.model(), simulation.formulas(), device(),
                                          {slices, simulation.state().walkers, member.places});
  }
  return found->second;
}

Lane* Residents::find(int family, int slices) {
  const auto found = lanes_.find({family, slices});
  return found == lanes_.end() ? nullptr : found->second.get();
}

bool Residents::holds(const Member& member, std::size_t stage) {
  const Lane* lane = find(member.family, member.simulation->state().stages[stage].slices);
  return lane != nullptr && lane->places.contains(member.place);
}

bool Residents::has_room(const Member& member, int slices) {
  const auto bytes_of = [&](const engine::Layout& each) {
    return engine::path_bytes(each, {0, each.groups() / world_.size() + 1});
  };
  std::int64_t bytes = 0;
  for (const auto& [key, lane] : lanes_) {
    if (key.first == member.family) return true;
    bytes += bytes_of(lane->batch.layout());
  }
  return lanes_.empty() || bytes + bytes_of(layout(member, slices)) < device().memory_bytes / 8;
}

void Residents::require_room(const Member& member) const {
  const engine::Layout& finest = layout(member, member.simulation->state().stages.back().slices);
  engine::require_room(device(), member.simulation->model(), finest, share_of(world_, finest));
}

std::string Residents::source_of(const Member& member, int slices) const {
  const engine::Layout& chosen = layout(member, slices);
  // A driver may compile again for each limit on registers and each size of work-group.
  return std::to_string(chosen.registers) + ' ' + std::to_string(chosen.group_size()) +
         engine::kernel_source(member.simulation->model(), member.simulation->formulas(), chosen);
}

bool Residents::needs_compiler(const Member& member, int slices) {
  return find(member.family, slices) == nullptr && !compiled_.contains(source_of(member, slices));
}

bool Residents::compile(const Member& member, int slices,
                        const std::function<bool()>& keep_waiting) {
  const engine::Profile::Activity compiling(profile_, "compile");
  const engine::Layout& chosen = layout(member, slices);
  Compilation compilation(context_, member.simulation->model(), member.simulation->formulas(),
                          chosen, share_of(world_, chosen));
  for (;;) {
    std::array unfinished{compilation.has_ended() ? 0.0 : 1.0};
    world_.maximum(unfinished);
    if (unfinished[0] == 0) break;
    if (!keep_waiting()) return false;
  }
  world_.together([&] { compilation.finish(); });
  compiled_.insert(source_of(member, slices));
  return true;
}

Lane& Residents::admit(Member& member, std::size_t stage) {
  sampler::Stage& own = member.simulation->state().stages[stage];
  Lane* lane = find(member.family, own.slices);
  if (lane == nullptr) {
    const engine::Layout& chosen = layout(member, own.slices);
    world_.together([&] {
      lanes_[{member.family, own.slices}] =
          std::make_unique<Lane>(context_, member, chosen, share_of(world_, chosen), profile_);
    });
    lane = find(member.family, own.slices);
  }
  if (!lane->places.insert(member.place).second) return *lane;
  lane->batch.drain();
  const engine::Ensemble ensemble = member.simulation->ensemble(stage, member.place);
  world_.together([&] {
    if (own.has_paths()) {
      lane->batch.write_paths(ensemble, std::exchange(own.paths, std::string()));
    } else {
      lane->batch.start(ensemble);
    }
  });
  return *lane;
}

void Residents::fetch_paths(Member& member) {
  sampler::State& state = member.simulation->state();
  for (std::size_t stage = 0; stage < state.stages.size(); ++stage) {
    sampler::Stage& own = state.stages[stage];
    if (!holds(member, stage) || own.has_paths()) continue;
    Lane* lane = find(member.family, own.slices);
    lane->batch.drain();
    own.paths = lane->batch.read_paths(member.simulation->ensemble(stage, member.place));
    const std::size_t total = member.simulation->model().walker_numbers(own.slices) * state.walkers;
    gather(world_, total, std::get_if<std::vector<float>>(&own.paths));
    gather(world_, total, std::get_if<std::vector<double>>(&own.paths));
  }
}

void Residents::drop_paths(Member& member) {
  std::vector<sampler::Stage>& stages = member.simulation->state().stages;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    if (holds(member, stage)) stages[stage].paths = std::string();
  }
}

void Residents::evict(Member& member, bool all) {
  sampler::State& state = member.simulation->state();
  for (std::size_t stage = 0; stage < state.stages.size(); ++stage) {
    const bool active = sampler::is_active(state, stage);
    if (!active) state.stages[stage].paths = std::string();
    Lane* lane = find(member.family, state.stages[stage].slices);
    if (lane == nullptr || (active && !all)) continue;
    lane->places.erase(member.place);
    if (lane->places.empty()) lanes_.erase({member.family, state.stages[stage].slices});
  }
}

sampler::Workbench Residents::workbench(Member& member) {
  const auto layout_of = [this, &member](std::size_t stage) {
    return layout(member, member.simulation->state().stages[stage].slices);
  };
  const auto extents_of = [this, &member](std::size_t stage) {
    engine::Batch& batch = admit(member, stage).batch;
    batch.drain();
    sampler::Extents extents =
        sampler::extents_of(member.simulation->model(), batch.layout().load.slices,
                            batch.read_paths(member.simulation->ensemble(stage, member.place)));
    world_.maximum(extents);
    return extents;
  };
  return {layout_of, extents_of};
}

}  // namespace beadwork::services
