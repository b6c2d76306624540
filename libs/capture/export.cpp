#include "capture/export.h"

#include <queue>

#include "base/os/replacement_file.h"
#include "base/text.h"
#include "capture/timeline/chrome_json_writer.h"

namespace sightline {
namespace {

constexpr size_t kBytesPerWrite = size_t{1} << 20;

// Any number that is the same at both ends of a flow, and differs between the flows of a process.
uint64_t flow_id(SliceRef source) {
  return (uint64_t{source.track} + 1) << 48 ^ uint64_t { source.row } << 40 ^ source.index;
}

// Visits a track's slices by start, parents first, which is the order that viewers nest by.
template <class Visit>
Status for_each_slice_in_order(const Store& store, TrackId track, Visit visit) {
  const auto later = [&](SliceRef a, SliceRef b) {
    return std::pair(store.time(a).start, a.row) > std::pair(store.time(b).start, b.row);
  };
  std::priority_queue<SliceRef, std::vector<SliceRef>, decltype(later)> heads(later);
  for (uint32_t row = 0; row < store.tracks()[track].rows.size(); ++row) heads.push({track, row, 0});
  while (!heads.empty()) {
    SliceRef slice = heads.top();
    heads.pop();
    if (Status visited = visit(slice); !visited) return visited;
    if (++slice.index < store.row(slice).size()) heads.push(slice);
  }
  return {};
}

Status write_chrome_json(const Store& store, std::optional<Interval> range, Progress& progress,
                         os::ReplacementFile& file) {
  ChromeJsonWriter writer(false);
  writer.set_origin(store.bounds().start);
  for (const Process& process : store.processes()) {
    const ProcessId id = writer.add_process(process.pid, process.name);
    for (const auto& [key, value] : process.facts) writer.add_fact(id, key, value);
  }
  for (const std::string& warning : store.warnings()) writer.add_warning(warning);
  if (store.lost_events() != 0) writer.add_lost_events(store.lost_events());
  for (const Track& track : store.tracks()) {
    const TrackId id = writer.add_track(track.info);
    Status written = for_each_slice_in_order(store, id, [&](SliceRef slice) {
      if (progress.cancelled) return Status(Error{"The export was cancelled."});
      if (range && (store.time(slice).end < range->start || store.time(slice).start > range->end))
        return Status();
      SliceData data{store.time(slice), store.arguments(slice)};
      if (!store.flows_from(slice).empty()) data.flow_out = flow_id(slice);
      if (const auto arriving = store.flows_to(slice); !arriving.empty())
        data.flow_in = flow_id(arriving[0].from);
      writer.add_slice_to_lane(id, store.row(slice).lane(), store.name(slice), data);
      if (writer.pending().size() < kBytesPerWrite) return Status();
      Status appended = file.append(writer.pending());
      writer.pending().clear();
      return appended;
    });
    if (!written) return written;
  }
  return file.append(writer.pending().append(ChromeJsonWriter::kTrailer));
}

}  // namespace

Status check_export_format(const std::string& path) {
  if (to_lower(path).ends_with(".json")) return {};
  return Error{
      concat("Cannot export to ", path, ": its ending names no known format; use .json for Chrome JSON.")};
}

Status export_capture(const Store& store, const std::string& path) {
  Progress unwatched;
  return export_capture(store, path, std::nullopt, unwatched);
}

Status export_capture(const Store& store, const std::string& path, std::optional<Interval> range,
                      Progress& progress) {
  if (Status known = check_export_format(path); !known) return known;
  auto file = os::ReplacementFile::create(path);
  if (!file) return file.error();
  if (Status written = write_chrome_json(store, range, progress, *file); !written) return written;
  return file->commit();
}

}  // namespace sightline
