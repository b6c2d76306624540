#include "analysis/pacing.h"

#include <algorithm>

#include "analysis/frame_statistics.h"
#include "analysis/nesting.h"
#include "analysis/slice_totals.h"

namespace sightline {
namespace {

std::optional<double> rate_of(const MeanTime& mean) {
  return mean.ms().value_or(0) > 0 ? std::optional(1000 / *mean.ms()) : std::nullopt;
}

std::vector<std::pair<int64_t, size_t>> counted_times(std::span<const Frame> frames) {
  std::vector<std::pair<int64_t, size_t>> times;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].counts_in_statistics()) times.emplace_back(frames[i].cpu.duration(), i);
  }
  return times;
}

// The least of 1, 2, 5, 10, 20 and so on that is as great.
int64_t round_width(int64_t least) {
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t factor : {1, 2, 5}) {
      if (power * factor >= least) return power * factor;
    }
  }
}

void add_busy_time(const Store& store, Interval time, QueueUse& use) {
  const Family rows = rows_in_scope(store, {.range = time, .tracks = std::vector{use.batches}});
  int64_t busy = 0;
  int64_t covered = time.start;
  for (RowMerger merger(rows); !merger.empty();) {
    const NestedSlice batch = merger.take();
    if (batch.time.duration() == 0 && has_flag(store, batch.ref, "untimed")) continue;
    ++use.count;
    const int64_t end = std::min(batch.time.end, time.end);
    busy += std::max<int64_t>(0, end - std::max(covered, batch.time.start));
    covered = std::max(covered, end);
  }
  if (use.count != 0 && time.duration() > 0)
    use.utilisation = static_cast<double>(busy) / static_cast<double>(time.duration());
}

// A batch's arrow from its submit tells how long it waited, in an exported file too.
std::optional<double> mean_wait_of(const Store& store, Interval time, TrackId batches) {
  MeanTime mean;
  for (const RowPart& part : rows_in_scope(store, {.range = time, .tracks = std::vector{batches}})) {
    for (size_t i = part.first; i < part.last; ++i) {
      const SliceRef batch{part.track, part.row, i};
      if (has_flag(store, batch, "untimed") || has_flag(store, batch, "estimated_alignment")) continue;
      for (const Flow& flow : store.flows_to(batch)) {
        if (store.name(flow.from).category == category::kApi)
          mean.add(std::max<int64_t>(0, store.time(batch).start - store.time(flow.from).start));
      }
    }
  }
  return mean.ms();
}

}  // namespace

Pacing pacing_of(std::span<const Frame> frames) {
  MeanTime gpu_interval, cpu, gpu, latency, display, sleep;
  const Frame* previous = nullptr;
  for (const Frame& frame : frames) {
    const Frame* before = std::exchange(previous, frame.counts_in_statistics() ? &frame : nullptr);
    if (previous == nullptr) continue;
    if (before != nullptr && before->gpu && frame.gpu) gpu_interval.add(frame.gpu->end - before->gpu->end);
    cpu.add(frame.cpu_busy);
    gpu.add(frame.gpu_busy);
    latency.add(frame.gpu_latency);
    display.add(frame.display_wait);
    sleep.add(frame.sleep);
  }
  return {rate_of(gpu_interval), rate_of(cpu), rate_of(gpu), latency.ms(), display.ms(), sleep.ms()};
}

std::vector<QueueUse> queue_use(const Store& store, Interval time) {
  std::vector<QueueUse> queues;
  for (TrackId id = 0; id < store.tracks().size(); ++id) {
    if (store.tracks()[id].info.kind != TrackKind::kBatches) continue;
    add_busy_time(
        store, time,
        queues.emplace_back(QueueUse{.batches = id, .mean_wait_ms = mean_wait_of(store, time, id)}));
  }
  return queues;
}

Interval measured_stretch(const Store& store) {
  std::optional<Interval> stretch;
  const Track* track = store.main_frames();
  for (const Frame& frame : track != nullptr ? track->frames : std::span<const Frame>()) {
    if (frame.counts_in_statistics()) stretch = {stretch.value_or(frame.cpu).start, frame.cpu.end};
  }
  return stretch.value_or(store.bounds());
}

Histogram histogram_of(std::span<const Frame> frames, size_t most_bins) {
  std::vector<std::pair<int64_t, size_t>> times = counted_times(frames);
  if (times.empty()) return {};
  const auto [shortest, longest] = std::minmax_element(times.begin(), times.end());
  const Interval all{shortest->first, longest->first};
  const int64_t median = frames[index_of_median(times)].cpu.duration();
  const auto high = times.begin() + static_cast<ptrdiff_t>(share_of(times.size(), 95) - 1);
  std::nth_element(times.begin(), high, times.end());
  const int64_t top = std::min(all.end, std::max(high->first, median + std::min(median, all.end - median)));
  Histogram histogram;
  histogram.width = round_width((top - all.start) / static_cast<int64_t>(most_bins - 2) + 1);
  histogram.start = all.start - all.start % histogram.width;
  const auto bin_of = [&](int64_t time) {
    return static_cast<size_t>((time - histogram.start) / histogram.width);
  };
  histogram.last_is_open = bin_of(all.end) > bin_of(top) + 1;
  histogram.bins.resize(std::min(bin_of(all.end), bin_of(top) + 1) + 1);
  for (const auto& [time, place] : times) {
    Histogram::Bin& bin = histogram.bins[std::min(bin_of(time), histogram.bins.size() - 1)];
    if (bin.count++ == 0 || time > frames[bin.example].cpu.duration()) bin.example = place;
  }
  return histogram;
}

std::optional<size_t> typical_frame(const Store& store) {
  const Track* track = store.main_frames();
  if (track == nullptr) return std::nullopt;
  std::vector<std::pair<int64_t, size_t>> times = counted_times(track->frames);
  return times.empty() ? std::nullopt : std::optional(index_of_median(times));
}

size_t index_of_median(std::vector<std::pair<int64_t, size_t>>& sizes) {
  const auto middle = sizes.begin() + static_cast<ptrdiff_t>((sizes.size() - 1) / 2);
  std::nth_element(sizes.begin(), middle, sizes.end());
  return middle->second;
}

}  // namespace sightline
