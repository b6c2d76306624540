#include <cstdlib>

#include "base/text.h"
#include "capture/export/formats.h"

namespace sightline::exports {
namespace {

constexpr std::string_view kFrameColumns =
    "process,pid,series,frame,start_ms,frame_ms,cpu_busy_ms,gpu_busy_ms,gpu_start_ms,gpu_end_ms,draws,"
    "dispatches,submits,in_statistics,sampled\n";

// Quotes alone do not stop a spreadsheet from working a cell out; a leading apostrophe does.
std::string text_cell(std::string_view text) {
  const std::string printable = to_printable(text);
  const size_t first = printable.find_first_not_of(' ');
  std::string cell = "\"";
  if (first != std::string::npos && printable.find_first_of("=+-@") == first) cell += '\'';
  for (const char letter : printable) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

// Exact, where a double would round a long capture's times.
std::string milliseconds_cell(std::optional<int64_t> nanoseconds) {
  if (!nanoseconds) return {};
  constexpr int64_t kPerMillisecond = 1'000'000;
  const int64_t size = std::abs(*nanoseconds);
  return concat(*nanoseconds < 0 ? "-" : "", size / kPerMillisecond, '.',
                concat(kPerMillisecond + size % kPerMillisecond).substr(1));
}

std::string count_cell(std::optional<uint32_t> count) {
  return count ? concat(*count) : std::string();
}

std::string frame_cells(const Frame& frame, int64_t origin) {
  const std::string gpu = frame.gpu ? concat(milliseconds_cell(frame.gpu->start - origin), ',',
                                             milliseconds_cell(frame.gpu->end - origin))
                                    : ",";
  return concat(frame.number, ',', milliseconds_cell(frame.cpu.start - origin), ',',
                milliseconds_cell(frame.cpu.duration()), ',', milliseconds_cell(frame.cpu_busy), ',',
                milliseconds_cell(frame.gpu_busy), ',', gpu, ',', count_cell(frame.draws), ',',
                count_cell(frame.dispatches), ',', frame.logged ? "" : count_cell(frame.submits), ',',
                frame.counts_in_statistics() ? 1 : 0);
}

}  // namespace

Status write_frames_csv(Selection& selection, const Output& output) {
  const Store& store = selection.store();
  uint64_t total = 0;
  for (const Track& track : store.tracks()) total += track.frames.size();
  uint64_t done = 0;
  bool has_rows = false;
  std::string pending(kFrameColumns);
  for (const Track& track : store.tracks()) {
    const Process& process = store.processes()[track.info.process];
    const std::string series =
        concat(text_cell(process.name), ',', process.pid, ',', text_cell(track.info.name));
    for (const Frame& frame : track.frames) {
      if (!selection.progress().report(done++, total)) return selection.check_cancelled();
      if (!selection.includes(frame.cpu)) continue;
      has_rows = true;
      pending += concat(series, ',', frame_cells(frame, store.bounds().start), ',',
                        track.info.sampled ? 1 : 0, '\n');
      if (Status written = output.write_if_large(pending); !written) return written;
    }
  }
  if (has_rows) return output.write(pending);
  return Error{concat("Cannot export to ", output.path, ": the ", total == 0 ? "capture" : "range",
                      " has no frames; use .json, .pftrace or .sqlite for its slices.")};
}

}  // namespace sightline::exports
