#include "capture/import/chrome/slice_pairs.h"

#include <algorithm>

#include "capture/store/cancellable_sort.h"

namespace sightline::chrome {

std::vector<SlicePairs::Edge>& SlicePairs::edges_of(TrackId track) {
  if (edges_.size() <= track) edges_.resize(track + 1);
  return edges_[track];
}

void SlicePairs::add_begin(SliceHandle slice, int64_t time, std::string_view name) {
  edges_of(slice.track).push_back({time, name, slice.arrival, true});
}

void SlicePairs::add_end(TrackId track, int64_t time, std::string_view name,
                         std::span<const Argument> arguments) {
  const auto place = static_cast<uint32_t>(arguments.empty() ? 0 : end_arguments_.size());
  if (place != 0) end_arguments_.emplace_back(kept_arguments_.copy(arguments));
  edges_of(track).push_back({time, name, place, false});
}

// An end closes the innermost open slice of its name. Failing that it closes the innermost of all, as the
// format says, unless the thread has ends to spare: then the one with the strange name is the stray.
void SlicePairs::pair_up(TrackId track, StoreBuilder& builder, const Progress& progress) {
  std::vector<Edge> edges = std::move(edges_[track]);
  if (!cancellable_sort(std::span(edges), progress,
                        [](const Edge& a, const Edge& b) { return a.time < b.time; }))
    return;
  int64_t spare_ends = 0;
  for (const Edge& edge : edges) spare_ends += edge.begins ? -1 : 1;

  std::vector<const Edge*> open;
  int64_t strays = 0;
  for (const Edge& edge : edges) {
    if (edge.begins) {
      open.push_back(&edge);
      continue;
    }
    const auto deepest = open.rbegin() + static_cast<ptrdiff_t>(std::min(open.size(), kDeepestMatch));
    auto match = std::find_if(open.rbegin(), deepest, [&](const Edge* begin) {
      return edge.name.empty() || begin->name == edge.name;
    });
    if (open.empty() || (match == deepest && strays < spare_ends)) {
      ++strays;
      continue;
    }
    if (match == deepest) match = open.rbegin();
    builder.end_slice({track, (*match)->number}, edge.time, end_arguments_[edge.number]);
    open.erase(std::next(match).base());
  }
  builder.add_skipped("end events that no begin event matches", static_cast<uint64_t>(strays));
}

void SlicePairs::finish(StoreBuilder& builder, const Progress& progress) {
  for (TrackId track = 0; track < edges_.size(); ++track) pair_up(track, builder, progress);
}

}  // namespace sightline::chrome
