#include "capture/store/store.h"

#include <algorithm>

#include "base/text.h"
#include "capture/timeline/frame_builder.h"

namespace sightline {

std::vector<std::string_view> categories_of(const SliceName& name) {
  std::vector<std::string_view> parts = split(name.category, ',');
  std::erase(parts, std::string_view());
  return parts;
}

std::optional<ArgumentValue> Store::argument(SliceRef slice, std::string_view key) const {
  for (const Argument& candidate : arguments(slice)) {
    if (candidate.key == key) return candidate.value;
  }
  return std::nullopt;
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

std::optional<std::string_view> Store::fact(std::string_view key) const {
  for (const Process& process : processes_) {
    for (const auto& [known, value] : process.facts) {
      if (known == key) return value;
    }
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
