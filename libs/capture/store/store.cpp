#include "capture/store/store.h"

#include <algorithm>

#include "capture/timeline/frame_builder.h"

namespace sightline {
namespace {

// At 16 bytes an entry, the summary costs about one byte a slice.
constexpr size_t kBlock = 16;

std::span<const Flow> flows_with(const std::vector<Flow>& flows, SliceRef Flow::*end, SliceRef slice) {
  const auto first =
      std::partition_point(flows.begin(), flows.end(), [&](const Flow& f) { return f.*end < slice; });
  return {first, std::find_if(first, flows.end(), [&](const Flow& f) { return f.*end != slice; })};
}

}  // namespace

Row::Row(uint32_t lane, uint32_t depth, Columns columns)
    : lane_(lane), depth_(depth), columns_(std::move(columns)) {
  for (size_t level = 0, count = size(); count >= kBlock; ++level, count /= kBlock) {
    std::vector<Longest> blocks(count / kBlock, Longest{-1, 0});
    for (size_t i = 0; i < blocks.size() * kBlock; ++i) {
      if (const Longest item = entry(level, i); item.duration > blocks[i / kBlock].duration)
        blocks[i / kBlock] = item;
    }
    summary_.push_back(std::move(blocks));
  }
}

size_t Row::first_starting_at(int64_t time, size_t from) const {
  // Gallops: a painter asks for one pixel after another, and the answer is near.
  const std::vector<int64_t>& starts = columns_.starts;
  size_t step = 1;
  for (; from + step < size() && starts[from + step] < time; step *= 2) from += step;
  const int64_t* first = starts.data();
  return static_cast<size_t>(std::lower_bound(first + from, first + std::min(size(), from + step), time) -
                             first);
}

size_t Row::first_ending_at(int64_t time) const {
  const size_t next = first_starting_at(time);
  return next > 0 && this->time(next - 1).end >= time ? next - 1 : next;
}

size_t Row::longest(size_t first, size_t last) const {
  Longest best{-1, first};
  const auto consider = [&](size_t level, size_t i) {
    if (const Longest item = entry(level, i); item.duration > best.duration) best = item;
  };
  for (size_t level = 0; first < last; ++level, first /= kBlock, last /= kBlock) {
    while (first < last && first % kBlock != 0) consider(level, first++);
    while (first < last && last % kBlock != 0) consider(level, --last);
    if (first == last) break;
  }
  return best.index;
}

std::span<const Argument> Store::arguments(SliceRef slice) const {
  const uint32_t set = row(slice).argument_set(slice.index);
  return std::span(arguments_)
      .subspan(argument_set_ends_[set], argument_set_ends_[set + 1] - argument_set_ends_[set]);
}

std::optional<ArgumentValue> Store::argument(SliceRef slice, std::string_view key) const {
  for (const Argument& candidate : arguments(slice)) {
    if (candidate.key == key) return candidate.value;
  }
  return std::nullopt;
}

std::span<const Flow> Store::flows_from(SliceRef slice) const {
  return flows_with(flows_by_source_, &Flow::from, slice);
}

std::span<const Flow> Store::flows_to(SliceRef slice) const {
  return flows_with(flows_by_target_, &Flow::to, slice);
}

std::optional<SliceRef> Store::batch_of(SliceRef slice) const {
  const TrackInfo& info = tracks_[slice.track].info;
  if (info.kind == TrackKind::kBatches) return slice;
  if (info.kind < TrackKind::kQueueLabels || info.kind > TrackKind::kCommands) return std::nullopt;
  const int64_t start = time(slice).start;
  // A queue's batches are its first track.
  TrackId batches = slice.track;
  while (batches > 0 && tracks_[batches - 1].info.process == info.process &&
         tracks_[batches - 1].info.group_rank == info.group_rank) {
    --batches;
  }
  if (tracks_[batches].info.kind != TrackKind::kBatches) return std::nullopt;
  for (uint32_t i = 0; i < tracks_[batches].rows.size(); ++i) {
    const Row& candidates = tracks_[batches].rows[i];
    const size_t after = candidates.first_starting_at(start + 1);
    if (after > 0 && candidates.time(after - 1).end >= start) return SliceRef{batches, i, after - 1};
  }
  return std::nullopt;
}

const Track* Store::main_frames() const {
  const auto weight = [](const Track& track) {
    return std::pair(track.info.series != FrameBuilder::kSubmitSeries, track.frames.size());
  };
  const Track* main = nullptr;
  for (const Track& track : tracks_) {
    if (!track.frames.empty() && (main == nullptr || weight(track) > weight(*main))) main = &track;
  }
  return main;
}

}  // namespace sightline
