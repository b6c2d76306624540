// A capture in memory. Immutable once built, so any number of threads may read it. Times are nanoseconds.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

using NameId = uint32_t;

// The slices of one lane and depth of a track, as columns. They are sorted and do not overlap.
class Row {
 public:
  struct Columns {
    std::vector<int64_t> starts;
    std::vector<int64_t> durations;
    std::vector<NameId> names;
    // Places in the store's table of arguments. It stops after the last slice that has any.
    std::vector<uint32_t> arguments;
  };

  Row(uint32_t lane, uint32_t depth, Columns columns);

  uint32_t lane() const { return lane_; }
  uint32_t depth() const { return depth_; }
  size_t size() const { return columns_.starts.size(); }
  Interval time(size_t i) const { return {columns_.starts[i], columns_.starts[i] + columns_.durations[i]}; }
  NameId name(size_t i) const { return columns_.names[i]; }
  uint32_t argument_set(size_t i) const { return i < columns_.arguments.size() ? columns_.arguments[i] : 0; }

  // Each returns size() if there is none. `from` is where the search begins.
  size_t first_starting_at(int64_t time, size_t from = 0) const;
  size_t first_ending_at(int64_t time) const;
  // The longest in [first, last), which must not be empty, in logarithmic time.
  size_t longest(size_t first, size_t last) const;

 private:
  struct Longest {
    int64_t duration;
    size_t index;
  };

  Longest entry(size_t level, size_t i) const {
    return level == 0 ? Longest{columns_.durations[i], i} : summary_[level - 1][i];
  }

  uint32_t lane_;
  uint32_t depth_;
  Columns columns_;
  // Each level holds the longest of each block of the level below.
  std::vector<std::vector<Longest>> summary_;
};

struct Track {
  TrackInfo info;
  // By lane, then depth. Slices that overlap without nesting are in different lanes.
  std::vector<Row> rows;
  // For kFrames.
  std::vector<Frame> frames;
};

struct Process {
  uint32_t pid = 0;
  std::string name;
  std::vector<std::pair<std::string, std::string>> facts;
};

struct SliceRef {
  TrackId track = 0;
  uint32_t row = 0;
  size_t index = 0;

  auto operator<=>(const SliceRef&) const = default;
};

struct Flow {
  SliceRef from;
  SliceRef to;
};

class Store {
 public:
  Store() = default;
  Store(Store&&) = default;
  Store& operator=(Store&&) = default;

  const std::vector<Process>& processes() const { return processes_; }
  // In the order in which to show them.
  const std::vector<Track>& tracks() const { return tracks_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  uint64_t lost_events() const { return lost_events_; }
  uint64_t slice_count() const { return slice_count_; }
  Interval bounds() const { return bounds_; }

  size_t name_count() const { return names_.size(); }
  const SliceName& name(NameId id) const { return names_[id]; }
  const Row& row(SliceRef slice) const { return tracks_[slice.track].rows[slice.row]; }
  Interval time(SliceRef slice) const { return row(slice).time(slice.index); }
  const SliceName& name(SliceRef slice) const { return names_[row(slice).name(slice.index)]; }
  std::span<const Argument> arguments(SliceRef slice) const;
  std::optional<ArgumentValue> argument(SliceRef slice, std::string_view key) const;

  std::span<const Flow> flows_from(SliceRef slice) const;
  std::span<const Flow> flows_to(SliceRef slice) const;
  // The batch that a piece of GPU work ran in.
  std::optional<SliceRef> batch_of(SliceRef slice) const;
  // The frames that statistics are about: a window's rather than submits, and of those the most.
  const Track* main_frames() const;

 private:
  friend class StoreBuilder;

  std::vector<Process> processes_;
  std::vector<Track> tracks_;
  std::vector<std::string> warnings_;
  uint64_t lost_events_ = 0;
  uint64_t slice_count_ = 0;
  Interval bounds_;
  // Names and arguments point into these.
  std::deque<std::string> strings_;
  std::vector<SliceName> names_;
  std::vector<Argument> arguments_;
  // Set N is arguments_[ends[N], ends[N + 1]). Set 0 is empty.
  std::vector<size_t> argument_set_ends_{0, 0};
  std::vector<Flow> flows_by_source_;
  std::vector<Flow> flows_by_target_;
};

}  // namespace sightline
