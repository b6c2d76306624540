#include "capture/timeline/frame_counters.h"

#include "base/text.h"

namespace sightline {

void FrameCounters::add(TimelineSink& sink, ProcessId process, uint32_t series, std::string_view suffix,
                        const Frame& frame) {
  if (!frame.counts_in_statistics() || frame.cpu.duration() <= 0) return;
  const auto sample = [&](size_t place, std::string_view name, std::string_view unit, int64_t time,
                          double value) {
    std::optional<TrackId>& track = tracks_[place];
    if (!track) {
      track = sink.add_track({.process = process,
                              .kind = TrackKind::kCounter,
                              .group_rank = rank::kGpuState - 1,
                              .group = "Frame rates",
                              .name = concat(name, suffix),
                              .series = series,
                              .order = static_cast<int64_t>(place),
                              .unit = std::string(unit)});
    }
    sink.add_sample(*track, time, value);
  };
  sample(0, "CPU frame rate", "FPS", frame.cpu.start, 1000 / to_milliseconds(frame.cpu.duration()));
  if (frame.gpu && frame.gpu_interval)
    sample(1, "GPU frame rate", "FPS", frame.gpu->end - *frame.gpu_interval,
           1000 / to_milliseconds(*frame.gpu_interval));
  if (frame.display_wait)
    sample(2, "Blocked in acquire and present", "ms", frame.cpu.start, to_milliseconds(*frame.display_wait));
  if (frame.gpu_latency)
    sample(3, "CPU-to-GPU latency", "ms", frame.cpu.start, to_milliseconds(*frame.gpu_latency));
}

}  // namespace sightline
