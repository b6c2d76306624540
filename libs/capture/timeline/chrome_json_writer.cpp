#include "capture/timeline/chrome_json_writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace sightline {
namespace {

// Above every Linux pid and thread id. A continuing writer keeps clear of the first one's lanes.
constexpr uint32_t kFirstMadeUpId = 10'000'000;
constexpr uint32_t kFirstContinuingId = 20'000'000;
constexpr size_t kRememberedSlices = 1024;

void append_microseconds(std::string& out, int64_t nanoseconds) {
  if (nanoseconds < 0) out += '-';
  const int64_t size = std::abs(nanoseconds);
  append(out, size / 1000);
  const auto digit = [&](int64_t place) { return static_cast<char>('0' + size / place % 10); };
  const char fraction[] = {'.', digit(100), digit(10), digit(1)};
  out.append(fraction, sizeof fraction);
}

bool needs_care(char letter) {
  return letter == '"' || letter == '\\' || static_cast<uint8_t>(letter) < 0x20 ||
         static_cast<uint8_t>(letter) > 0x7F;
}

bool contains(Interval outer, Interval inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

}  // namespace

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  if (std::none_of(text.begin(), text.end(), needs_care)) {
    out += text;
  } else {
    for (const char letter : to_valid_utf8(text)) {
      const auto byte = static_cast<uint8_t>(letter);
      if (byte < 0x20) {
        out += byte < 0x10 ? "\\u000" : "\\u001";
        out += "0123456789abcdef"[byte & 0xF];
        continue;
      }
      if (letter == '"' || letter == '\\') out += '\\';
      out += letter;
    }
  }
  out += '"';
}

bool ChromeJsonWriter::Lane::try_add(Interval time) {
  // A child of what came just before.
  if (!outermost.empty() && time.start < outermost.back().end && contains(outermost.back(), time)) {
    auto parent = nested.end();
    while (parent != nested.begin() && std::prev(parent)->end <= time.start) --parent;
    if (parent != nested.begin() && !contains(*std::prev(parent), time)) return false;
    nested.erase(parent, nested.end());
    nested.push_back(time);
    return true;
  }
  // A successor, or a parent that comes after its children.
  auto first_child = outermost.end();
  while (first_child != outermost.begin() && std::prev(first_child)->end > time.start) {
    if (!contains(time, *--first_child)) return false;
  }
  // What lies inside a late parent is forgotten, so it takes no more children.
  nested.assign(first_child != outermost.end() ? 1 : 0, {time.end, time.end + 1});
  outermost.erase(first_child, outermost.end());
  outermost.push_back(time);
  if (outermost.size() > kRememberedSlices) {
    outermost[1].start = outermost[0].start;
    outermost.pop_front();
  }
  return true;
}

ChromeJsonWriter::ChromeJsonWriter(bool continuing)
    : out_(continuing ? "" : R"({"displayTimeUnit":"ns","traceEvents":[)"),
      has_events_(continuing),
      next_made_up_id_(continuing ? kFirstContinuingId : kFirstMadeUpId) {}

void ChromeJsonWriter::begin_event() {
  out_ += std::exchange(has_events_, true) ? ",\n" : "\n";
}

void ChromeJsonWriter::write_arguments(std::span<const Argument> arguments) {
  if (arguments.empty()) return;
  out_ += R"(,"args":{)";
  for (const Argument& argument : arguments) {
    append_json_string(out_, argument.key);
    out_ += ':';
    if (const auto* integer = std::get_if<int64_t>(&argument.value)) {
      append(out_, *integer);
    } else if (const auto* real = std::get_if<double>(&argument.value)) {
      out_ += std::isfinite(*real) ? shortest_decimal(*real) : "null";
    } else if (const auto* flag = std::get_if<bool>(&argument.value)) {
      out_ += *flag ? "true" : "false";
    } else {
      append_json_string(out_, std::get<std::string_view>(argument.value));
    }
    out_ += ',';
  }
  out_.back() = '}';
}

void ChromeJsonWriter::write_metadata(std::string_view name, uint32_t pid, uint32_t tid,
                                      std::span<const Argument> arguments) {
  begin_event();
  out_ += concat(R"({"ph":"M","name":")", name, R"(","pid":)", pid, R"(,"tid":)", tid);
  write_arguments(arguments);
  out_ += '}';
}

ProcessId ChromeJsonWriter::add_process(uint32_t pid, std::string_view name) {
  // An exec or a container gives two processes one pid.
  if (std::find(pids_.begin(), pids_.end(), pid) != pids_.end()) pid = next_made_up_id_++;
  pids_.push_back(pid);
  const Argument argument{"name", name};
  write_metadata("process_name", pid, 0, {&argument, 1});
  return static_cast<ProcessId>(pids_.size() - 1);
}

void ChromeJsonWriter::add_fact(ProcessId process, std::string_view key, std::string_view value) {
  const Argument argument{key, value};
  write_metadata("sightline_fact", pids_[process], 0, {&argument, 1});
}

void ChromeJsonWriter::add_warning(std::string_view text) {
  const Argument argument{"text", text};
  write_metadata("sightline_warning", pids_.empty() ? 0 : pids_.front(), 0, {&argument, 1});
}

void ChromeJsonWriter::add_lost_events(uint64_t count) {
  const Argument argument{"count", static_cast<int64_t>(count)};
  write_metadata("sightline_lost_events", pids_.empty() ? 0 : pids_.front(), 0, {&argument, 1});
}

TrackId ChromeJsonWriter::add_track(const TrackInfo& info) {
  tracks_.push_back({info, {}});
  return static_cast<TrackId>(tracks_.size() - 1);
}

void ChromeJsonWriter::rename_track(TrackId track, const TrackInfo& info) {
  tracks_[track].info = info;
  for (size_t lane = 0; lane < tracks_[track].lanes.size(); ++lane) name_lane(tracks_[track], lane);
}

void ChromeJsonWriter::name_lane(const Track& track, size_t lane) {
  const TrackInfo& info = track.info;
  std::string name = info.kind == TrackKind::kThread ? info.name : concat(info.group, ": ", info.name);
  if (lane != 0) name += concat(" (lane ", lane + 1, ")");
  const Argument title{"name", name};
  const auto rank = static_cast<int64_t>(std::min<uint64_t>(info.group_rank, 1'000'000));
  const Argument order{"sort_index", rank * 16 + static_cast<int64_t>(info.kind)};
  write_metadata("thread_name", pids_[info.process], track.lanes[lane].tid, {&title, 1});
  write_metadata("thread_sort_index", pids_[info.process], track.lanes[lane].tid, {&order, 1});
}

ChromeJsonWriter::Lane& ChromeJsonWriter::lane_of(Track& track, size_t lane) {
  while (track.lanes.size() <= lane) {
    const bool real = track.lanes.empty() && track.info.kind == TrackKind::kThread;
    track.lanes.push_back({real ? track.info.thread : next_made_up_id_++, {}, {}});
    name_lane(track, track.lanes.size() - 1);
  }
  return track.lanes[lane];
}

void ChromeJsonWriter::add_slice(TrackId track, const SliceName& name, const SliceData& slice) {
  size_t lane = 0;
  // A slice without length overlaps nothing.
  while (slice.time.duration() != 0 && !lane_of(tracks_[track], lane).try_add(slice.time)) ++lane;
  add_slice_to_lane(track, lane, name, slice);
}

void ChromeJsonWriter::add_slice_to_lane(TrackId track, size_t lane, const SliceName& name,
                                         const SliceData& slice) {
  const uint32_t tid = lane_of(tracks_[track], lane).tid;
  const uint32_t pid = pids_[tracks_[track].info.process];
  begin_event();
  out_ += R"({"ph":"X","name":)";
  append_json_string(out_, name.text);
  out_ += R"(,"cat":)";
  append_json_string(out_, name.category);
  out_ += R"(,"pid":)";
  append(out_, pid);
  out_ += R"(,"tid":)";
  append(out_, tid);
  out_ += R"(,"ts":)";
  append_microseconds(out_, slice.time.start - origin_);
  out_ += R"(,"dur":)";
  append_microseconds(out_, slice.time.duration());
  if (slice.flow_out != 0 || slice.flow_in != 0) {
    // Viewers read the id as a hexadecimal number, and share ids between processes.
    char digits[16];
    const uint64_t id = uint64_t{pid} << 38 ^ (slice.flow_out != 0 ? slice.flow_out : slice.flow_in);
    out_ += R"(,"bind_id":"0x)";
    out_.append(digits, std::to_chars(digits, digits + sizeof digits, id, 16).ptr);
    out_ += slice.flow_out != 0 ? R"(","flow_out":true)" : R"(","flow_in":true)";
  }
  write_arguments(slice.arguments);
  out_ += '}';
}

}  // namespace sightline
