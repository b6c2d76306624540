#include "inspect/images/frame_lookup.h"

#include <algorithm>

namespace sightline {

std::optional<uint64_t> frame_presented_at(const Store& store, ProcessId process, uint32_t window,
                                           int64_t time) {
  for (const Track& track : store.tracks()) {
    if (track.info.kind != TrackKind::kFrames || track.info.process != process || track.info.series != window)
      continue;
    const auto frame = std::partition_point(track.frames.begin(), track.frames.end(),
                                            [&](const Frame& each) { return each.cpu.end < time; });
    if (frame != track.frames.end() && frame->cpu.start <= time) return frame->number;
  }
  return std::nullopt;
}

std::optional<uint64_t> frame_drawing_at(const Store& store, ProcessId process, int64_t time) {
  // The GPU is never this many frames behind.
  constexpr ptrdiff_t kMostFramesBehind = 64;
  const Track* track = store.main_frames();
  if (track == nullptr || track->info.process != process) return std::nullopt;
  const std::vector<Frame>& frames = track->frames;
  const ptrdiff_t later = std::partition_point(frames.begin(), frames.end(),
                                               [&](const Frame& each) { return each.cpu.start <= time; }) -
                          frames.begin();
  for (ptrdiff_t i = later - 1; i >= std::max<ptrdiff_t>(0, later - kMostFramesBehind); --i) {
    const Frame& frame = frames[i];
    if (frame.gpu && frame.gpu->start <= time && time <= frame.gpu->end) return frame.number;
  }
  return std::nullopt;
}

}  // namespace sightline
