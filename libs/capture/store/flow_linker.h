// Collects what sources say about flows, and turns it into arrows once the slices have their places.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

// A slice while the store is being built: the track as the builder numbers it, and its turn on that track.
struct SliceHandle {
  TrackId track = 0;
  uint32_t arrival = 0;
};

enum class FlowBinding : uint8_t {
  // The innermost slice that holds the moment.
  kEnclosing,
  // The first slice that starts at the moment or after it.
  kNext,
};

class FlowLinker {
 public:
  struct Places {
    const std::vector<Track>& tracks;
    // By the builder's number. Nothing for a track that was dropped because it was empty.
    const std::vector<std::optional<TrackId>>& track_ids;
    std::function<SliceRef(SliceHandle)> slice;
  };
  struct Linked {
    std::vector<Flow> flows;
    uint64_t points_without_slice = 0;
  };

  // Steps are joined only within one `scope`.
  void add_step(SliceHandle slice, int64_t time, uint32_t scope, FlowStep step);
  void add_point(TrackId track, int64_t time, FlowStep step, FlowBinding binding);
  void add_arrow(const ArrowEnd& from, const ArrowEnd& to) { arrows_.emplace_back(from, to); }

  // Incomplete if the work is cancelled meanwhile.
  Linked link(const Places& places, const Progress& progress) &&;

 private:
  struct Point {
    uint64_t id;
    int64_t time;
    SliceHandle slice;
    uint32_t scope;
    FlowPhase phase;
    // If set, only the track of `slice` is known.
    std::optional<FlowBinding> binding;
  };

  static void link_flow(std::span<Point> points, const Places& places, Linked& linked);

  std::vector<Point> points_;
  std::vector<std::pair<ArrowEnd, ArrowEnd>> arrows_;
};

}  // namespace sightline
