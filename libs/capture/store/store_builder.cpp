#include "capture/store/store_builder.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/text.h"
#include "capture/store/limits.h"
#include "capture/store/nesting.h"
#include "capture/timeline/clock_map.h"

namespace sightline {

ProcessId StoreBuilder::add_process(uint32_t pid, std::string_view name) {
  store_.processes_.push_back({pid, std::string(name), {}});
  return static_cast<ProcessId>(store_.processes_.size() - 1);
}

ProcessId StoreBuilder::system() {
  if (!system_) {
    system_ = add_process(0, "System");
    store_.processes_.back().is_system = true;
    set_process_order(*system_, INT64_MIN);
  }
  return *system_;
}

void StoreBuilder::rename_process(ProcessId process, std::string_view name) {
  store_.processes_[process].name = name;
}

void StoreBuilder::set_process_order(ProcessId process, int64_t order) {
  store_.processes_[process].order = order;
}

void StoreBuilder::add_fact(ProcessId process, std::string_view key, std::string_view value) {
  auto& facts = store_.processes_[process].facts;
  std::pair<std::string, std::string> fact(key, value);
  if (std::find(facts.begin(), facts.end(), fact) == facts.end()) facts.push_back(std::move(fact));
}

TrackId StoreBuilder::add_track(const TrackInfo& info) {
  tracks_.emplace_back().info = info;
  return static_cast<TrackId>(tracks_.size() - 1);
}

void StoreBuilder::rename_track(TrackId track, const TrackInfo& info) {
  tracks_[track].info = info;
}

void StoreBuilder::include_in_bounds(Interval time) {
  bounds_ = {std::min(bounds_.start, time.start), std::max(bounds_.end, time.end)};
}

SliceHandle StoreBuilder::append(TrackId track, const SliceName& name, const SliceData& slice, int64_t end) {
  if (name.handle == SliceName::kUnknown) name.handle = dictionary_.intern(name);
  PendingTrack& pending = tracks_[track];
  const SliceHandle handle{track, static_cast<uint32_t>(pending.slices.starts.size())};
  const int64_t start = clamp_time(slice.time.start);
  const Interval time{start, name.instant ? start : std::max(start, clamp_time(end))};
  pending.slices.starts.push_back(time.start);
  pending.slices.durations.push_back(time.duration());
  pending.slices.names.push_back(name.handle);
  pending.slices.arguments.push_back(dictionary_.intern(slice.arguments));
  include_in_bounds(time);
  ++store_.slice_count_;
  if (name.instant) ++store_.instant_count_;

  for (const FlowStep& step : slice.flows) add_flow_step(handle, start, step);
  const uint32_t scope = pending.info.process + 1;
  if (slice.flow_in != 0) flows_.add_step(handle, start, scope, {slice.flow_in, FlowPhase::kBranch});
  if (slice.flow_out != 0) flows_.add_step(handle, start, scope, {slice.flow_out, FlowPhase::kBegin});
  if (slice.flow_in != 0 || slice.flow_out != 0) pending.has_flow_steps = true;
  return handle;
}

void StoreBuilder::add_slice(TrackId track, const SliceName& name, const SliceData& slice) {
  append(track, name, slice, slice.time.end);
}

SliceHandle StoreBuilder::begin_slice(TrackId track, const SliceName& name, const SliceData& slice) {
  const SliceHandle handle = append(track, name, slice, slice.time.start);
  tracks_[track].open.push_back(handle.arrival);
  return handle;
}

void StoreBuilder::end_slice(SliceHandle slice, int64_t end, std::span<const Argument> more_arguments) {
  PendingTrack& pending = tracks_[slice.track];
  const auto open = std::lower_bound(pending.open.begin(), pending.open.end(), slice.arrival);
  if (open == pending.open.end() || *open != slice.arrival) return;
  pending.open.erase(open);
  const int64_t start = pending.slices.starts[slice.arrival];
  const Interval time{start, std::max(start, clamp_time(end))};
  include_in_bounds(time);
  pending.slices.durations[slice.arrival] = time.duration();
  if (more_arguments.empty()) return;
  uint32_t& set = pending.slices.arguments[slice.arrival];
  std::vector<Argument> merged;
  for (const Argument& argument : dictionary_.argument_set(set)) {
    if (std::none_of(more_arguments.begin(), more_arguments.end(),
                     [&](const Argument& newer) { return newer.key == argument.key; })) {
      merged.push_back(argument);
    }
  }
  merged.insert(merged.end(), more_arguments.begin(), more_arguments.end());
  set = dictionary_.intern(merged);
}

void StoreBuilder::add_sample(TrackId track, int64_t time, double value) {
  if (!std::isfinite(value)) return add_skipped("counter values that are not finite numbers");
  time = clamp_time(time);
  include_in_bounds({time, time});
  tracks_[track].samples.push_back({time, value});
}

void StoreBuilder::add_frame(TrackId track, const Frame& frame) {
  tracks_[track].frames.push_back(frame);
}

void StoreBuilder::add_flow_step(SliceHandle slice, int64_t time, FlowStep step) {
  tracks_[slice.track].has_flow_steps = true;
  flows_.add_step(slice, clamp_time(time), 0, step);
}

void StoreBuilder::add_flow_point(TrackId track, int64_t time, FlowStep step, FlowBinding binding) {
  flows_.add_point(track, clamp_time(time), step, binding);
}

void StoreBuilder::add_warning(std::string_view text) {
  if (known_warnings_.emplace(text).second) store_.warnings_.emplace_back(text);
}

void StoreBuilder::add_skipped(std::string_view what, uint64_t count) {
  if (count == 0) return;
  auto known = skipped_.find(what);
  if (known == skipped_.end()) known = skipped_.emplace(what, 0).first;
  known->second += count;
}

void StoreBuilder::add_lost_events(uint64_t count) {
  store_.lost_events_ += count;
}

Status StoreBuilder::status() const {
  const auto too_many = [](uint64_t limit, std::string_view what) {
    return Error{
        concat("it has more than ", limit, " ", what, ", which is the limit; record less of the run")};
  };
  if (store_.slice_count_ > limits::kSlices) return too_many(limits::kSlices, "slices");
  if (tracks_.size() > limits::kTracks) return too_many(limits::kTracks, "tracks");
  return {};
}

void StoreBuilder::end_open_slices() {
  const Argument unfinished{"unfinished", true};
  uint64_t count = 0;
  for (TrackId track = 0; track < tracks_.size(); ++track) {
    const std::vector<uint32_t>& open = tracks_[track].open;
    for (; !open.empty(); ++count) end_slice({track, open.back()}, bounds_.end, {&unfinished, 1});
  }
  if (count != 0)
    add_warning(concat("Slices that never end are shown up to the end of the capture: ", count, "."));
}

std::vector<TrackId> StoreBuilder::tracks_in_order() const {
  std::vector<TrackId> order;
  for (TrackId id = 0; id < tracks_.size(); ++id) {
    const PendingTrack& track = tracks_[id];
    if (!track.slices.starts.empty() || !track.samples.empty() || !track.frames.empty()) order.push_back(id);
  }
  const auto key = [&](TrackId id) {
    const TrackInfo& info = tracks_[id].info;
    return std::tie(store_.processes_[info.process].order, info.process, info.group_rank, info.series,
                    info.order, info.kind, info.thread);
  };
  std::stable_sort(order.begin(), order.end(), [&](TrackId a, TrackId b) { return key(a) < key(b); });
  return order;
}

void StoreBuilder::list_categories() {
  std::set<std::string_view> lists;
  std::set<std::string_view> categories;
  for (const SliceName& name : store_.dictionary_.names) {
    if (!lists.insert(name.category).second) continue;
    for (const std::string_view category : categories_of(name)) categories.insert(category);
  }
  store_.categories_.assign(categories.begin(), categories.end());
}

Result<Store> StoreBuilder::finish(Progress& progress) && {
  if (const Status within_limits = status(); !within_limits) return within_limits.error();
  progress.begin_phase(1);
  end_open_slices();
  if (bounds_.start <= bounds_.end) store_.bounds_ = bounds_;
  store_.dictionary_ = std::move(dictionary_).finish();
  list_categories();

  std::vector<std::optional<TrackId>> track_ids(tracks_.size());
  std::vector<NestedTrack> nested(tracks_.size());
  uint64_t done = 0;
  for (const TrackId id : tracks_in_order()) {
    PendingTrack& pending = tracks_[id];
    const size_t size = pending.slices.starts.size();
    auto result = nest_slices(std::move(pending.slices), pending.has_flow_steps,
                              [&](size_t part) { return progress.report(done + part, store_.slice_count_); });
    if (!result) return result.error();
    done += size;
    nested[id] = std::move(*result);
    track_ids[id] = static_cast<TrackId>(store_.tracks_.size());
    Counter counter(std::move(pending.samples), pending.info.looks_back, bounds_.end);
    store_.tracks_.push_back(
        {std::move(pending.info), std::move(nested[id].rows), std::move(pending.frames), std::move(counter)});
  }

  FlowLinker::Linked linked =
      std::move(flows_).link({store_.tracks_, track_ids, [&](SliceHandle slice) {
                                const NestedTrack::Place place = nested[slice.track].place(slice.arrival);
                                return SliceRef{*track_ids[slice.track], place.row, place.index};
                              }});
  store_.flows_ = FlowIndex(std::move(linked.flows));
  add_skipped("flow events that lie in no slice", linked.points_without_slice);
  for (const auto& [what, count] : skipped_) add_warning(concat("Skipped ", what, ": ", count, "."));
  progress.fraction = 1;
  return std::move(store_);
}

Store StoreBuilder::finish() && {
  Progress unwatched;
  Result<Store> store = std::move(*this).finish(unwatched);
  if (store) return std::move(*store);
  Store refused;
  refused.warnings_.push_back(store.error().message);
  return refused;
}

}  // namespace sightline
