#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "capture/store/store_builder.h"

namespace sightline {

// Gets the frames of an exported capture back from the slices that show them.
class FrameRebuilder {
 public:
  // Ignores slices that are not "Frame N" on a track of frames.
  void add_slice(TrackId track, const TrackInfo& info, std::string_view name, Interval time,
                 std::span<const Argument> arguments);
  void finish(StoreBuilder& builder);

 private:
  // The process, the series, and what follows "CPU" or "GPU" in the names of its two tracks.
  using SeriesKey = std::tuple<ProcessId, uint32_t, std::string>;

  static SeriesKey key_of(const TrackInfo& info);

  std::map<TrackId, std::vector<Frame>> frames_;
  std::map<TrackId, std::map<uint64_t, Interval>> gpu_sides_;
};

}  // namespace sightline
