#pragma once

#include <deque>
#include <vector>

#include "capture/import/chrome/event.h"
#include "capture/store/store_builder.h"

namespace sightline::chrome {

// How far down a stack of open slices an end looks for its name. It keeps the work linear.
constexpr size_t kDeepestMatch = 64;

// Pairs each thread's B and E events. A file need not be in order of time, so this waits for its end.
class SlicePairs {
 public:
  void add_begin(SliceHandle slice, int64_t time, std::string_view name);
  void add_end(TrackId track, int64_t time, std::string_view name, std::span<const Argument> arguments);
  void finish(StoreBuilder& builder, const Progress& progress);

 private:
  struct Edge {
    int64_t time;
    std::string_view name;
    // Of a begin, its slice's turn on the track. Of an end, its place in end_arguments_.
    uint32_t number;
    bool begins;
  };

  std::vector<Edge>& edges_of(TrackId track);
  void pair_up(TrackId track, StoreBuilder& builder, const Progress& progress);

  // By track.
  std::vector<std::vector<Edge>> edges_;
  std::deque<std::span<const Argument>> end_arguments_{1};
  Arena<Argument> kept_arguments_;
};

}  // namespace sightline::chrome
