#pragma once

#include <optional>
#include <vector>

#include "capture/import/chrome/async_slices.h"
#include "capture/import/chrome/slice_pairs.h"
#include "capture/import/chrome/tracks.h"
#include "capture/import/frame_rebuilder.h"

namespace sightline::chrome {

// Gives each phase of the trace event format its meaning in the store.
class EventImporter {
 public:
  explicit EventImporter(StoreBuilder& builder) : builder_(builder), tracks_(builder), async_(builder) {}

  void add(EventBatch& batch);
  void finish(const Progress& progress);

  uint64_t events_with_phase() const { return events_with_phase_; }
  uint64_t objects_without_phase() const { return objects_without_phase_; }

 private:
  struct LatestSlice {
    SliceHandle handle;
    int64_t start;
  };

  void add(Event& event, std::span<const Argument> arguments);
  bool settle_time(Event& event);
  SliceHandle begin_slice(TrackId track, const Event& event, std::span<const Argument> arguments,
                          bool instant);
  void add_complete(const Event& event, std::span<const Argument> arguments);
  void add_counter(const Event& event, std::span<const Argument> arguments);
  void add_flow_event(const Event& event);
  void count_lone_flow_events();

  StoreBuilder& builder_;
  Tracks tracks_;
  SlicePairs pairs_;
  AsyncSlices async_;
  FrameRebuilder frames_;
  std::optional<LatestSlice> latest_;
  std::vector<uint64_t> flow_ids_;
  uint64_t events_with_phase_ = 0;
  uint64_t objects_without_phase_ = 0;
  uint64_t events_without_time_ = 0;
};

}  // namespace sightline::chrome
