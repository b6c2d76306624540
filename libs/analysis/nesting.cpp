#include "analysis/nesting.h"

#include <functional>
#include <map>

namespace sightline {

bool is_queue_work(TrackKind kind) {
  return kind == TrackKind::kBatches || kind == TrackKind::kQueueLabels || kind == TrackKind::kLabels ||
         kind == TrackKind::kPasses || kind == TrackKind::kCommands;
}

std::vector<Family> families_of(const Store& store, std::span<const RowPart> parts) {
  std::vector<Family> families;
  std::map<std::pair<ProcessId, uint64_t>, size_t> queues;
  const RowPart* previous = nullptr;
  for (const RowPart& part : parts) {
    const TrackInfo& info = store.tracks()[part.track].info;
    const uint32_t lane = part.slices->lane();
    size_t family = families.size();
    if (is_queue_work(info.kind) && lane == 0) {
      family = queues.try_emplace({info.process, info.group_rank}, family).first->second;
    } else if (previous != nullptr && previous->track == part.track && previous->slices->lane() == lane) {
      --family;
    }
    if (family == families.size()) families.emplace_back();
    families[family].push_back(part);
    previous = &part;
  }
  return families;
}

RowMerger::RowMerger(const Family& family) {
  for (const RowPart& part : family) heap_.push_back({part.slices->time(part.first), &part, part.first});
  std::make_heap(heap_.begin(), heap_.end(), std::greater<>());
}

NestedSlice RowMerger::take() {
  Cursor next = heap_.front();
  const RowPart& part = *next.part;
  const NestedSlice slice{{part.track, part.row, next.index}, part.slices->name(next.index), next.time};
  if (++next.index == part.last) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    heap_.pop_back();
    return slice;
  }
  // Sinks the cursor from the top, where it usually stays. Popping and pushing would go to the bottom and
  // back.
  next.time = part.slices->time(next.index);
  size_t place = 0;
  for (size_t child = 1; child < heap_.size(); child = 2 * place + 1) {
    if (child + 1 < heap_.size() && heap_[child] > heap_[child + 1]) ++child;
    if (heap_[child] > next) break;
    heap_[place] = heap_[child];
    place = child;
  }
  heap_[place] = next;
  return slice;
}

}  // namespace sightline
