#include "compare/frame_finder.h"

#include <algorithm>

namespace sightline::diff {
namespace {

constexpr size_t kMostFramesInFlight = 16;

}  // namespace

FrameFinder::FrameFinder(const Store& store, std::span<const Frame> frames) : store_(store), frames_(frames) {
  for (uint32_t i = 0; i < frames.size(); ++i) {
    if (frames[i].gpu) gpu_sides_.push_back({*frames[i].gpu, 0, i});
  }
  const auto earlier = [](const GpuSide& a, const GpuSide& b) { return a.time.start < b.time.start; };
  if (!std::is_sorted(gpu_sides_.begin(), gpu_sides_.end(), earlier))
    std::stable_sort(gpu_sides_.begin(), gpu_sides_.end(), earlier);
  int64_t reach = INT64_MIN;
  for (GpuSide& side : gpu_sides_) side.reach = reach = std::max(reach, side.time.end);
}

size_t FrameFinder::frames_begun_in(Interval time) const {
  const auto begun_by = [&](int64_t moment) {
    return std::partition_point(frames_.begin(), frames_.end(),
                                [&](const Frame& frame) { return frame.cpu.start <= moment; });
  };
  return static_cast<size_t>(begun_by(time.end) - begun_by(time.start));
}

std::optional<uint32_t> FrameFinder::frame_of(SliceRef work) {
  const Interval time = store_.time(work);
  const auto has_begun = [&](const GpuSide& side) { return side.time.start <= time.start; };
  const bool still_holds = begun_ > 0 && has_begun(gpu_sides_[begun_ - 1]) &&
                           (begun_ == gpu_sides_.size() || !has_begun(gpu_sides_[begun_]));
  if (!still_holds)
    begun_ = std::partition_point(gpu_sides_.begin(), gpu_sides_.end(), has_begun) - gpu_sides_.begin();

  std::optional<uint32_t> earliest;
  bool is_ambiguous = false;
  const size_t oldest = begun_ - std::min(begun_, kMostFramesInFlight);
  for (size_t i = begun_; i > oldest && gpu_sides_[i - 1].reach >= time.end; --i) {
    if (gpu_sides_[i - 1].time.end < time.end) continue;
    is_ambiguous = earliest.has_value();
    earliest = gpu_sides_[i - 1].frame;
  }
  if (is_ambiguous) return frame_that_submitted(work).value_or(*earliest);
  // Work that could not be timed is listed at its submit.
  return earliest || time.duration() != 0 ? earliest : frame_on_cpu_at(time.start);
}

std::optional<uint32_t> FrameFinder::frame_on_cpu_at(int64_t time) const {
  const auto found = std::partition_point(frames_.begin(), frames_.end(),
                                          [&](const Frame& frame) { return frame.cpu.end <= time; });
  if (found == frames_.end() || found->cpu.start > time) return std::nullopt;
  return static_cast<uint32_t>(found - frames_.begin());
}

std::optional<uint32_t> FrameFinder::frame_that_submitted(SliceRef work) const {
  const std::optional<SliceRef> batch = store_.batch_of(work);
  if (!batch) return std::nullopt;
  for (const Flow& flow : store_.flows_to(*batch)) {
    if (store_.name(flow.from).category != category::kApi) continue;
    // Where submits delimit frames, the call's start may lie just before its frame.
    return frame_on_cpu_at(store_.time(flow.from).end - 1);
  }
  return std::nullopt;
}

}  // namespace sightline::diff
