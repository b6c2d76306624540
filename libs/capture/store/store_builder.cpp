#include "capture/store/store_builder.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace sightline {
namespace {

// The ends of the slices that are open in one lane, outermost first.
class Lane {
 public:
  // Slices come by start. Nothing if this one would overlap another without nesting.
  std::optional<uint32_t> try_add(Interval time) {
    while (!open_ends_.empty() && open_ends_.back() <= time.start) open_ends_.pop_back();
    if (!open_ends_.empty() && time.end > open_ends_.back()) return std::nullopt;
    open_ends_.push_back(time.end);
    return static_cast<uint32_t>(open_ends_.size() - 1);
  }

 private:
  std::vector<int64_t> open_ends_;
};

void append_slice(Row::Columns& columns, Interval time, NameId name, uint32_t arguments) {
  if (arguments != 0) {
    columns.arguments.resize(columns.starts.size());
    columns.arguments.push_back(arguments);
  }
  columns.starts.push_back(time.start);
  columns.durations.push_back(time.duration());
  columns.names.push_back(name);
}

template <class Item>
void add_once(std::vector<Item>& items, Item item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(std::move(item));
}

}  // namespace

ProcessId StoreBuilder::add_process(uint32_t pid, std::string_view name) {
  store_.processes_.push_back({pid, std::string(name), {}});
  return static_cast<ProcessId>(store_.processes_.size() - 1);
}

void StoreBuilder::add_fact(ProcessId process, std::string_view key, std::string_view value) {
  add_once(store_.processes_[process].facts, {std::string(key), std::string(value)});
}

TrackId StoreBuilder::add_track(const TrackInfo& info) {
  tracks_.emplace_back().track.info = info;
  return static_cast<TrackId>(tracks_.size() - 1);
}

void StoreBuilder::rename_track(TrackId track, const TrackInfo& info) {
  tracks_[track].track.info = info;
}

void StoreBuilder::add_frame(TrackId track, const Frame& frame) {
  tracks_[track].track.frames.push_back(frame);
}

void StoreBuilder::add_warning(std::string_view text) {
  add_once(store_.warnings_, std::string(text));
}

void StoreBuilder::add_lost_events(uint64_t count) {
  store_.lost_events_ += count;
}

std::string_view StoreBuilder::intern(std::string_view text) {
  if (const auto known = strings_.find(text); known != strings_.end()) return *known;
  return *strings_.insert(store_.strings_.emplace_back(text)).first;
}

NameId StoreBuilder::intern(const SliceName& name) {
  auto category = names_.find(name.category);
  if (category == names_.end()) category = names_.try_emplace(intern(name.category)).first;
  if (const auto known = category->second.find(name.text); known != category->second.end())
    return known->second;
  const std::string_view text = store_.strings_.emplace_back(name.text);
  store_.names_.push_back({text, category->first});
  return category->second[text] = static_cast<NameId>(store_.names_.size() - 1);
}

bool StoreBuilder::set_equals(uint32_t set, std::span<const Argument> arguments) const {
  const Argument* stored = store_.arguments_.data();
  return std::equal(arguments.begin(), arguments.end(), stored + store_.argument_set_ends_[set],
                    stored + store_.argument_set_ends_[set + 1], [](const Argument& a, const Argument& b) {
                      return a.value == b.value && a.key == b.key;
                    });
}

uint32_t StoreBuilder::intern(std::span<const Argument> arguments) {
  uint64_t hash = 0;
  for (const Argument& argument : arguments) {
    hash = (hash + argument.key.size() + std::hash<ArgumentValue>()(argument.value)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  uint32_t& recent = recent_argument_sets_[hash % recent_argument_sets_.size()];
  if (set_equals(recent, arguments)) return recent;
  for (const Argument& argument : arguments) {
    const auto* text = std::get_if<std::string_view>(&argument.value);
    store_.arguments_.push_back({intern(argument.key), text != nullptr ? intern(*text) : argument.value});
  }
  store_.argument_set_ends_.push_back(store_.arguments_.size());
  recent = static_cast<uint32_t>(store_.argument_set_ends_.size() - 2);
  return recent;
}

void StoreBuilder::add_slice(TrackId track, const SliceName& name, const SliceData& slice) {
  if (name.handle == SliceName::kUnknown) name.handle = intern(name);
  PendingTrack& pending = tracks_[track];
  const SliceRef arrival{0, 0, pending.slices.starts.size()};
  if (slice.flow_out != 0) pending.flow_ends.push_back({slice.flow_out, true, arrival});
  if (slice.flow_in != 0) pending.flow_ends.push_back({slice.flow_in, false, arrival});
  pending.is_flat = pending.is_flat && slice.time.start >= pending.last_end;
  pending.last_end = slice.time.end;
  append_slice(pending.slices, slice.time, name.handle,
               slice.arguments.empty() ? 0 : intern(slice.arguments));
}

void StoreBuilder::lay_out(PendingTrack& pending) {
  if (pending.is_flat) {
    pending.track.rows.emplace_back(0, 0, std::move(pending.slices));
    return;
  }
  const Row::Columns slices = std::move(pending.slices);
  std::vector<size_t> order(slices.starts.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    return std::tie(slices.starts[a], slices.durations[b]) < std::tie(slices.starts[b], slices.durations[a]);
  });

  using LaneAndDepth = std::pair<uint32_t, uint32_t>;
  std::vector<Lane> lanes;
  std::map<LaneAndDepth, Row::Columns> rows;
  std::vector<std::pair<LaneAndDepth, size_t>> places(pending.flow_ends.empty() ? 0 : order.size());
  for (const size_t i : order) {
    const Interval time{slices.starts[i], slices.starts[i] + slices.durations[i]};
    uint32_t lane = 0;
    std::optional<uint32_t> depth;
    for (;; ++lane) {
      if (lane == lanes.size()) lanes.emplace_back();
      depth = lanes[lane].try_add(time);
      if (depth) break;
    }
    Row::Columns& row = rows[{lane, *depth}];
    if (!places.empty()) places[i] = {{lane, *depth}, row.starts.size()};
    append_slice(row, time, slices.names[i], i < slices.arguments.size() ? slices.arguments[i] : 0);
  }

  std::map<LaneAndDepth, uint32_t> row_numbers;
  for (auto& [key, columns] : rows) {
    row_numbers[key] = static_cast<uint32_t>(pending.track.rows.size());
    pending.track.rows.emplace_back(key.first, key.second, std::move(columns));
  }
  for (FlowEnd& end : pending.flow_ends) {
    const auto& [key, index] = places[end.slice.index];
    end.slice = {0, row_numbers[key], index};
  }
}

void StoreBuilder::connect_flows() {
  std::vector<std::unordered_map<uint64_t, SliceRef>> sources(store_.processes_.size());
  for (const bool from_sources : {true, false}) {
    for (TrackId id = 0; id < tracks_.size(); ++id) {
      auto& known = sources[tracks_[id].track.info.process];
      for (const FlowEnd& end : tracks_[id].flow_ends) {
        if (end.is_source != from_sources) continue;
        const SliceRef slice{id, end.slice.row, end.slice.index};
        if (from_sources) {
          known[end.id] = slice;
        } else if (const auto source = known.find(end.id); source != known.end()) {
          store_.flows_by_source_.push_back({source->second, slice});
        }
      }
    }
  }
  store_.flows_by_target_ = store_.flows_by_source_;
  std::stable_sort(store_.flows_by_source_.begin(), store_.flows_by_source_.end(),
                   [](const Flow& a, const Flow& b) { return a.from < b.from; });
  std::stable_sort(store_.flows_by_target_.begin(), store_.flows_by_target_.end(),
                   [](const Flow& a, const Flow& b) { return a.to < b.to; });
}

Store StoreBuilder::finish() && {
  std::erase_if(tracks_, [](const PendingTrack& pending) { return pending.slices.starts.empty(); });
  std::stable_sort(tracks_.begin(), tracks_.end(), [](const PendingTrack& first, const PendingTrack& second) {
    const TrackInfo& a = first.track.info;
    const TrackInfo& b = second.track.info;
    return std::tie(a.process, a.group_rank, a.series, a.kind, a.thread) <
           std::tie(b.process, b.group_rank, b.series, b.kind, b.thread);
  });
  Interval bounds{INT64_MAX, INT64_MIN};
  for (PendingTrack& pending : tracks_) {
    lay_out(pending);
    for (const Row& row : pending.track.rows) {
      store_.slice_count_ += row.size();
      bounds = {std::min(bounds.start, row.time(0).start),
                std::max(bounds.end, row.time(row.size() - 1).end)};
    }
  }
  if (store_.slice_count_ != 0) store_.bounds_ = bounds;
  connect_flows();
  for (PendingTrack& pending : tracks_) store_.tracks_.push_back(std::move(pending.track));
  return std::move(store_);
}

}  // namespace sightline
