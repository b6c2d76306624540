#pragma once

#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/flow_linker.h"
#include "capture/store/limits.h"
#include "capture/store/nesting.h"
#include "capture/store/store.h"

namespace sightline {

// Takes slices and samples in any order, and copies every text. Every source of captures fills the store
// through it. Times are clamped to kLargestTime, and a slice that ends before it starts gets no length.
class StoreBuilder final : public TimelineSink, public BulkSink {
 public:
  StoreBuilder() = default;
  explicit StoreBuilder(const StoreLimits& limits) : limits_(limits) {}

  void set_format(std::string_view name) { store_.format_ = name; }

  ProcessId add_process(uint32_t pid, std::string_view name) override;
  // The owner of tracks that belong to no process. It is made on first use, and shown first.
  ProcessId system();
  void rename_process(ProcessId process, std::string_view name);
  void set_process_order(ProcessId process, int64_t order);
  void add_fact(ProcessId process, std::string_view key, std::string_view value) override;

  // A track that stays empty is dropped.
  TrackId add_track(const TrackInfo& info) override;
  void rename_track(TrackId track, const TrackInfo& info) override;
  const TrackInfo& track_info(TrackId track) const { return tracks_[track].info; }

  void add_slice(TrackId track, const SliceName& name, const SliceData& slice) override;
  BulkSink* bulk() override { return this; }
  NameId intern(const SliceName& name) override { return dictionary_.intern(name); }
  uint32_t intern(std::span<const Argument> arguments) override { return dictionary_.intern(arguments); }
  void add_slices(TrackId track, std::span<const InternedSlice> slices) override;
  // Ignores the slice's end. One that is never ended lasts until the capture's end, is given the argument
  // "unfinished", and is counted in a warning.
  SliceHandle begin_slice(TrackId track, const SliceName& name, const SliceData& slice);
  // Arguments replace those with the same key.
  void end_slice(SliceHandle slice, int64_t end, std::span<const Argument> more_arguments = {});
  // For kCounter. A value that is not finite is counted as skipped.
  void add_sample(TrackId track, int64_t time, double value) override;
  void add_blob(StoredBlob&& blob) override { store_.blobs_.push_back(std::move(blob)); }
  void add_frame(TrackId track, const Frame& frame) override;

  void add_flow_step(SliceHandle slice, int64_t time, FlowStep step);
  // For a step whose slice is known only by time. One that finds no slice is counted as skipped.
  void add_flow_point(TrackId track, int64_t time, FlowStep step, FlowBinding binding);
  void add_arrow(const ArrowEnd& from, const ArrowEnd& to) override { flows_.add_arrow(from, to); }

  void add_warning(std::string_view text) override;
  // Adds up to one warning, "Skipped WHAT: COUNT.", so `what` is a plural such as "events without a time".
  void add_skipped(std::string_view what, uint64_t count = 1);
  void add_lost_events(uint64_t count) override;

  // Fails once a limit has been passed, so that a source can stop early. Here and in finish(), an error's
  // message completes "Cannot open FILE: ...".
  Status status() const { return check_room_for(0); }
  // For a source that knows beforehand how many slices it will add.
  Status check_room_for(uint64_t more_slices) const;
  // Nests the slices: by start, then the longer first, then in the order in which they came. It takes the
  // progress from where it is to 1.
  Result<Store> finish(Progress& progress) &&;
  // For slices that are known to be within the limits.
  Store finish() &&;

 private:
  struct PendingTrack {
    TrackInfo info;
    SliceColumns slices;
    std::vector<Frame> frames;
    std::vector<Counter::Sample> samples;
    // By arrival, up to the last that was begun: whether it has yet to be ended.
    std::vector<bool> is_open;
    // The arrivals of those that flows touch.
    std::vector<uint32_t> followed;
  };

  SliceHandle append(TrackId track, const SliceName& name, const SliceData& slice, int64_t end);
  void include_in_bounds(Interval time);
  void end_open_slices();
  std::vector<TrackId> tracks_in_order() const;
  void list_categories();
  // By the builder's numbers: each track's number in the store, and where its slices went.
  Status build_tracks(Progress& progress, std::vector<std::optional<TrackId>>& track_ids,
                      std::vector<SlicePlaces>& places);

  StoreLimits limits_;
  Store store_;
  DictionaryBuilder dictionary_;
  FlowLinker flows_;
  std::deque<PendingTrack> tracks_;
  std::optional<ProcessId> system_;
  Interval bounds_{INT64_MAX, INT64_MIN};
  std::set<std::tuple<ProcessId, std::string, std::string>> known_facts_;
  std::set<std::string, std::less<>> known_warnings_;
  std::map<std::string, uint64_t, std::less<>> skipped_;
};

}  // namespace sightline
