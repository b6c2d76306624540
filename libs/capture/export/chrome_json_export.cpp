#include <algorithm>

#include "capture/export/formats.h"
#include "capture/timeline/chrome_json_writer.h"

namespace sightline::exports {
namespace {

// Whether the arrow can be a `bind_id` on its two slices. A slice has room for one, which touches its start.
bool fits_bind_id(const Store& store, const Flow& flow) {
  const auto touches_start = [&](SliceRef slice, int64_t time) {
    return store.time(slice).start == time && !store.name(slice).instant;
  };
  const auto process_of = [&](SliceRef slice) { return store.tracks()[slice.track].info.process; };
  return touches_start(flow.from, flow.leaves) && touches_start(flow.to, flow.arrives) &&
         process_of(flow.from) == process_of(flow.to) && store.flows_to(flow.from).empty() &&
         store.flows_to(flow.to).front() == flow;
}

uint64_t bind_id_of(const Store& store, SliceRef source) {
  return static_cast<uint64_t>(store.flows_from(source).data() - store.flows().data()) + 1;
}

void write_json_slice(const Selection& selection, SliceRef slice, ChromeJsonWriter& writer) {
  const Store& store = selection.store();
  const std::span<const Flow> leaving = store.flows_from(slice);
  const std::span<const Flow> arriving = store.flows_to(slice);
  const auto is_bound = [&](const Flow& flow) {
    return selection.includes(flow) && fits_bind_id(store, flow);
  };
  SliceData data{store.time(slice), store.arguments(slice)};
  if (std::any_of(leaving.begin(), leaving.end(), is_bound)) data.flow_out = bind_id_of(store, slice);
  if (!arriving.empty() && is_bound(arriving.front()))
    data.flow_in = bind_id_of(store, arriving.front().from);
  const uint32_t lane = store.row(slice).lane();
  writer.add_slice_to_lane(slice.track, lane, store.name(slice), data);

  const auto attach = [&](const Flow& flow, ChromeJsonWriter::ArrowSide side, int64_t time) {
    if (!selection.includes(flow) || fits_bind_id(store, flow)) return;
    writer.attach_arrow(arrow_id(flow), side, lane, {slice.track, data.time, time});
  };
  for (const Flow& flow : arriving) attach(flow, ChromeJsonWriter::ArrowSide::kHead, flow.arrives);
  for (const Flow& flow : leaving) attach(flow, ChromeJsonWriter::ArrowSide::kTail, flow.leaves);
}

}  // namespace

Status write_chrome_json(Selection& selection, const Output& output) {
  const Store& store = selection.store();
  ChromeJsonWriter writer(false);
  writer.set_origin(store.bounds().start);
  for (const Process& process : store.processes()) {
    const ProcessId id = writer.add_process(process.pid, process.name);
    writer.place_process(id, process.is_system, process.order);
    for (const auto& [key, value] : process.facts) writer.add_fact(id, key, value);
  }
  for (const std::string& warning : store.warnings()) writer.add_warning(warning);
  if (store.lost_events() != 0) writer.add_lost_events(store.lost_events());
  for (const Track& track : store.tracks()) {
    const TrackId id = writer.add_track(track.info);
    Status slices = selection.for_each_slice_in_order(id, [&](SliceRef slice) {
      write_json_slice(selection, slice, writer);
      return output.write_if_large(writer.pending());
    });
    if (!slices) return slices;
    Status samples = selection.for_each_sample(id, [&](Counter::Sample sample) {
      writer.add_sample(id, sample.time, sample.value);
      return output.write_if_large(writer.pending());
    });
    if (!samples) return samples;
  }
  return output.write(writer.pending().append(ChromeJsonWriter::kTrailer));
}

}  // namespace sightline::exports
