// A capture in memory. Immutable once built, so any number of threads may read it. Times are nanoseconds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/store/counter.h"
#include "capture/store/dictionary.h"
#include "capture/store/flow_index.h"
#include "capture/store/row.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

struct Track {
  TrackInfo info;
  // By lane, then depth. Slices that overlap without nesting are in different lanes. None is empty.
  std::vector<Row> rows;
  // For kFrames.
  std::vector<Frame> frames;
  // For kCounter, which has no rows.
  Counter counter;
};

struct Process {
  uint32_t pid = 0;
  std::string name;
  std::vector<std::pair<std::string, std::string>> facts;
  // It stands for the machine, and holds tracks that belong to no process. It has no pid.
  bool is_system = false;
  // Processes are shown by this, then in the order in which they were added.
  int64_t order = 0;
};

// A slice's category can be a list with commas.
std::vector<std::string_view> categories_of(const SliceName& name);

class Store {
 public:
  Store() = default;
  Store(Store&&) = default;
  Store& operator=(Store&&) = default;

  // What the file was, such as "Chrome JSON".
  const std::string& format() const { return format_; }
  // By ProcessId.
  const std::vector<Process>& processes() const { return processes_; }
  // In the order in which to show them.
  const std::vector<Track>& tracks() const { return tracks_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  // In the order of the file.
  const std::vector<StoredBlob>& blobs() const { return blobs_; }
  uint64_t lost_events() const { return lost_events_; }
  // All that the rows hold, instants included.
  uint64_t slice_count() const { return slice_count_; }
  uint64_t instant_count() const { return instant_count_; }
  // Of slices and counter samples.
  Interval bounds() const { return bounds_; }

  size_t name_count() const { return dictionary_.names.size(); }
  const SliceName& name(NameId id) const { return dictionary_.names[id]; }
  // Each that categories_of() gives for some name, sorted.
  const std::vector<std::string_view>& categories() const { return categories_; }
  const Row& row(SliceRef slice) const { return tracks_[slice.track].rows[slice.row]; }
  Interval time(SliceRef slice) const { return row(slice).time(slice.index); }
  const SliceName& name(SliceRef slice) const { return name(row(slice).name(slice.index)); }
  std::span<const Argument> arguments(SliceRef slice) const {
    return dictionary_.argument_sets[row(slice).argument_set(slice.index)];
  }
  std::optional<ArgumentValue> argument(SliceRef slice, std::string_view key) const;

  // Sorted by the slice that they leave.
  std::span<const Flow> flows() const { return flows_.all(); }
  std::span<const Flow> flows_from(SliceRef slice) const { return flows_.from(slice); }
  std::span<const Flow> flows_to(SliceRef slice) const { return flows_.to(slice); }
  // The earliest `limit` of those whose span meets the interval, each found in logarithmic time.
  std::vector<Flow> flows_in(Interval time, size_t limit) const { return flows_.within(time, limit); }
  // The batch that a piece of GPU work ran in.
  std::optional<SliceRef> batch_of(SliceRef slice) const;
  // The frames that statistics are about: a window's rather than submits, and of those the most.
  const Track* main_frames() const;
  // The first value that a process has for the key.
  std::optional<std::string_view> fact(std::string_view key) const;

 private:
  friend class StoreBuilder;

  std::string format_;
  std::vector<Process> processes_;
  std::vector<Track> tracks_;
  std::vector<std::string> warnings_;
  std::vector<StoredBlob> blobs_;
  uint64_t lost_events_ = 0;
  uint64_t slice_count_ = 0;
  uint64_t instant_count_ = 0;
  Interval bounds_;
  Dictionary dictionary_;
  std::vector<std::string_view> categories_;
  FlowIndex flows_;
};

}  // namespace sightline
