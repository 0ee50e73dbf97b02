// Where each field lies in a file, stated once for writing and reading: `Group` is Writer or
// Reader. A change here is a change of the format; see docs/file-format.md.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "result/result.hpp"
#include "result/timings.hpp"
#include "store/hdf5.hpp"

namespace beadwork::store::layout {

template <class Group, class Value>
using Field = typename Group::template Field<Value>;

template <class Group>
void trajectory(const Group& group, Field<Group, result::Trajectory> trajectory) {
  group.data("step", trajectory.step);
  group.data("value", trajectory.value);
}

template <class Group>
void observable(const Group& group, Field<Group, result::Observable> observable) {
  group.attribute("mean", observable.estimate.mean);
  group.attribute("error", observable.estimate.error);
  group.attribute("time_step_error", observable.time_step_error);
  group.attribute("unit", observable.unit);
  group.attribute("note", observable.note);
  trajectory(group, observable.trajectory);
}

template <class Group>
void axis(const Group& group, Field<Group, result::Axis> axis) {
  group.attribute("label", axis.label);
  group.attribute("unit", axis.unit);
  group.data("points", axis.points);
}

template <class Group>
void curve(const Group& group, Field<Group, result::Curve> curve) {
  group.attribute("unit", curve.unit);
  group.attribute("outside", curve.outside);
  group.group("axes").numbered(curve.axes, axis<Group>);
  std::vector<hsize_t> shape;
  for (const result::Axis& axis : curve.axes) shape.push_back(axis.points.size());
  group.data("value", curve.value, shape);
  group.data("error", curve.error, shape);
}

template <class Group>
void stages(const Group& group, Field<Group, std::vector<result::Stage>> stages) {
  group.column("slices", stages, &result::Stage::slices);
  group.column("time_step", stages, &result::Stage::time_step);
  group.column("sweeps", stages, &result::Stage::sweeps);
  group.column(
      "energy", stages, [](auto& stage) -> auto& { return stage.energy.mean; });
  group.column(
      "error", stages, [](auto& stage) -> auto& { return stage.energy.error; });
}

template <class Group>
void snapshots(const Group& group, Field<Group, result::Snapshots> snapshots) {
  group.attribute("slices", snapshots.slices);
  group.attribute("dimensions", snapshots.dimensions);
  group.data("labels", snapshots.labels);
  group.data("box", snapshots.box);
  const auto slices = static_cast<hsize_t>(snapshots.slices);
  const auto dimensions = static_cast<hsize_t>(snapshots.dimensions);
  const hsize_t each = slices * snapshots.labels.size() * dimensions;
  const hsize_t walkers = each == 0 ? 0 : snapshots.positions.size() / each;
  group.data("positions", snapshots.positions,
             {walkers, slices, snapshots.labels.size(), dimensions});
}

template <class Group>
void performance(const Group& group, Field<Group, result::Performance> performance) {
  group.attribute("bead_updates_per_second", performance.bead_updates_per_second);
  group.attribute("sampling_seconds", performance.sampling_seconds);
  group.attribute("total_seconds", performance.total_seconds);
  group.attribute("chunk", performance.chunk);
  group.attribute("launches_per_flush", performance.launches_per_flush);
  group.attribute("queues", performance.queues);
  group.data("earlier_devices", performance.earlier_devices);
  const Group profile = group.group("profile");
  profile.column("name", performance.profile, &result::Timing::name);
  profile.column("count", performance.profile, &result::Timing::count);
  profile.column("seconds", performance.profile, &result::Timing::seconds);
  profile.column("span_seconds", performance.profile, &result::Timing::span_seconds);
  profile.column("gap_seconds", performance.profile, &result::Timing::gap_seconds);
  profile.column("wall_seconds", performance.profile, &result::Timing::wall_seconds);
}

template <class Group>
void point(const Group& group, Field<Group, result::Point> point, bool with_state) {
  group.attribute("status", point.status);
  group.attribute("stopped_by", point.stopped_by);
  group.attribute("seed", point.seed);
  group.attribute("device", point.performance.device);
  group.attribute("slices", point.slices);
  group.attribute("walkers", point.walkers);
  group.attribute("ranks", point.ranks);
  group.attribute("sweeps", point.sweeps);
  group.attribute("warmup_sweeps", point.warmup_sweeps);
  group.attribute("continuum", point.continuum);
  group.attribute("action", point.action);
  group.attribute("precision", point.precision);
  group.attribute("units", point.units);
  group.data("warnings", point.warnings);

  const Group parameters = group.group("parameters");
  parameters.data("config", point.config);
  parameters.group("attachments").texts(point.attachments);
  parameters.column("varied_keys", point.values, &std::pair<std::string, double>::first);
  parameters.column("varied_values", point.values, &std::pair<std::string, double>::second);

  group.group("observables").named(point.observables, &result::Observable::name, observable<Group>);
  group.group("curves").named(point.curves, &result::Curve::name, curve<Group>);
  trajectory(group.group("warmup_energy"), point.warmup_energy);
  stages(group.group("stages"), point.stages);
  const Group blocking = group.group("blocking");
  blocking.column("sweeps", point.blocking, &result::BlockError::sweeps);
  blocking.column("error", point.blocking, &result::BlockError::error);
  snapshots(group.group("snapshots"), point.snapshots);
  performance(group.group("performance"), point.performance);
  if (with_state) group.group("state").record(point.state);
}

template <class Group>
void study(const Group& root, Field<Group, result::Study> study, bool with_state) {
  const auto one_point = [with_state](const Group& group, Field<Group, result::Point> each) {
    point(group, each, with_state);
  };
  if (!study.scan) return one_point(root, study.points.at(0));
  root.group("points").numbered(study.points, one_point);
  root.group("extrapolated")
      .named(study.extrapolated, &result::Observable::name, observable<Group>);
}

template <class Group>
void setting_sweep(const Group& group, Field<Group, result::SettingSweep> sweep) {
  using result::Candidate;
  group.attribute("reference", sweep.reference);
  group.attribute("best", sweep.best);
  group.column("value", sweep.candidates, &Candidate::value);
  group.column("bead_updates_per_second", sweep.candidates, &Candidate::bead_updates_per_second);
  group.column("spread", sweep.candidates, &Candidate::spread);
  group.column("gain", sweep.candidates, &Candidate::gain);
  group.column("working_set_bytes", sweep.candidates, &Candidate::working_set_bytes);
  group.column("tie", sweep.candidates, &Candidate::tie);
}

template <class Group>
void timings(const Group& root, Field<Group, result::Timings> timings) {
  root.attribute("device", timings.device);
  root.attribute("cache_bytes", timings.cache_bytes);
  root.attribute("group_walkers", timings.group_walkers);
  root.group("parameters").data("config", timings.config);
  root.group("sweeps").named(timings.sweeps, &result::SettingSweep::setting, setting_sweep<Group>);
}

}  // namespace beadwork::store::layout
