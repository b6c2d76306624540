#include "analysis/frame_statistics.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "analysis/hitches.h"
#include "capture/store/store.h"

namespace sightline {
namespace {

constexpr double kNanosecondsPerMillisecond = 1e6;
constexpr double kNanosecondsPerSecond = 1e9;

std::optional<double> frames_per_second(std::span<const int64_t> times) {
  const double total = std::accumulate(times.begin(), times.end(), 0.0);
  if (total <= 0) return std::nullopt;
  return static_cast<double>(times.size()) * kNanosecondsPerSecond / total;
}

std::optional<double> mean_ms(std::span<const Frame> frames, std::optional<int64_t> Frame::*figure) {
  MeanTime mean;
  for (const Frame& frame : frames) {
    if (frame.counts_in_statistics()) mean.add(frame.*figure);
  }
  return mean.ms();
}

}  // namespace

FrameStatistics frame_statistics(std::span<const Frame> frames) {
  std::vector<int64_t> times;
  for (const Frame& frame : frames) {
    if (frame.counts_in_statistics()) times.push_back(frame.cpu.duration());
  }
  FrameStatistics statistics{.count = frames.size(), .measured = times.size()};
  if (times.empty()) return statistics;

  const auto put_in_place = [&](size_t rank) {
    std::nth_element(times.begin(), times.begin() + static_cast<ptrdiff_t>(rank), times.end());
    return times[rank];
  };
  const auto percentile_ms = [&](size_t percent) {
    return static_cast<double>(put_in_place(share_of(times.size(), percent) - 1)) /
           kNanosecondsPerMillisecond;
  };
  statistics.avg_fps = frames_per_second(times);
  statistics.p50_ms = percentile_ms(50);
  statistics.p95_ms = percentile_ms(95);
  statistics.p99_ms = percentile_ms(99);
  statistics.max_ms = percentile_ms(100);
  put_in_place(times.size() - share_of(times.size(), 1));
  statistics.low_1pct_fps = frames_per_second(std::span(times).last(share_of(times.size(), 1)));
  statistics.mean_cpu_busy_ms = mean_ms(frames, &Frame::cpu_busy);
  statistics.mean_gpu_busy_ms = mean_ms(frames, &Frame::gpu_busy);
  return statistics;
}

FrameStatistics frame_statistics(const Store& store) {
  const Track* track = store.main_frames();
  return track == nullptr ? FrameStatistics{} : frame_statistics(*track);
}

std::span<const Frame> frames_in(const Track& track, Interval range) {
  const auto first = std::partition_point(track.frames.begin(), track.frames.end(),
                                          [&](const Frame& frame) { return frame.cpu.start < range.start; });
  return {first, std::partition_point(first, track.frames.end(),
                                      [&](const Frame& frame) { return frame.cpu.end <= range.end; })};
}

FrameStatistics frame_statistics(const Track& track, std::optional<Interval> range) {
  FrameStatistics statistics = frame_statistics(range ? frames_in(track, *range) : track.frames);
  statistics.sampled = track.info.sampled;
  return statistics;
}

std::vector<FrameSeries> frame_series(const Store& store) {
  std::vector<FrameSeries> series;
  for (TrackId id = 0; id < store.tracks().size(); ++id) {
    const Track& track = store.tracks()[id];
    if (!track.frames.empty())
      series.push_back({id, frame_statistics(track), find_hitches(track.frames).size()});
  }
  return series;
}

}  // namespace sightline
