#include "trace_analyzer/model/navigation.h"

#include <algorithm>

namespace sightline::analyzer {

Interval opening_view(const Store& store) {
  const Track* track = store.main_frames();
  if (track == nullptr) return store.bounds();
  return view_of_frame(store, track->frames.size() / 2, 1);
}

Interval view_of_frame(const Store& store, size_t index, size_t neighbours) {
  const std::vector<Frame>& frames = store.main_frames()->frames;
  const Frame& frame = frames[index];
  Interval view = frame.cpu;
  const size_t last = std::min(frames.size() - 1, index + neighbours);
  for (size_t i = index - std::min(index, neighbours); i <= last; ++i) {
    // Start-up can take a thousand frames' time, and would squeeze the others out of sight.
    if (!frames[i].counts_in_statistics()) continue;
    view = {std::min(view.start, frames[i].cpu.start), std::max(view.end, frames[i].cpu.end)};
  }
  if (frame.gpu) view = {std::min(view.start, frame.gpu->start), std::max(view.end, frame.gpu->end)};
  return view;
}

std::optional<SliceRef> slice_of_frame(const Store& store, size_t index) {
  const Track* track = store.main_frames();
  const Interval time = track->frames[index].cpu;
  for (uint32_t r = 0; r < track->rows.size(); ++r) {
    const Row& row = track->rows[r];
    for (size_t i = row.first_starting_at(time.start); i < row.size() && row.time(i).start == time.start;
         ++i) {
      if (row.time(i) == time) return SliceRef{static_cast<TrackId>(track - store.tracks().data()), r, i};
    }
  }
  return std::nullopt;
}

std::vector<Flow> submit_links(const Store& store, SliceRef slice) {
  const std::span<const Flow> outgoing = store.flows_from(slice);
  std::vector<Flow> links(outgoing.begin(), outgoing.end());
  for (const Flow& incoming : store.flows_to(store.batch_of(slice).value_or(slice))) {
    links.push_back({incoming.from, slice});
  }
  return links;
}

}  // namespace sightline::analyzer
