#include "traces.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "base/text.h"
#include "capture/load.h"
#include "support/scratch.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string argument_line(const Argument& argument) {
  if (const auto* words = std::get_if<std::string_view>(&argument.value))
    return concat(argument.key, "='", *words, "'");
  if (const auto* flag = std::get_if<bool>(&argument.value))
    return concat(argument.key, *flag ? "=true" : "=false");
  if (const auto* fraction = std::get_if<double>(&argument.value))
    return concat(argument.key, "=", shortest_decimal(*fraction), "f");
  return concat(argument.key, "=", std::get<int64_t>(argument.value));
}

std::string slice_line(const Store& store, SliceRef slice) {
  const Interval time = store.time(slice);
  const SliceName& name = store.name(slice);
  return name.instant ? concat(name.text, " @", time.start)
                      : concat(name.text, " ", time.start, "..", time.end);
}

template <class Number>
std::string figure(std::optional<Number> value) {
  return value ? concat(" ", *value) : " n/a";
}

std::string frame_line(const Frame& frame) {
  return concat("frame ", frame.number, " ", frame.cpu.start, "..", frame.cpu.end,
                frame.gpu ? concat(" ", frame.gpu->start, "..", frame.gpu->end) : " n/a",
                figure(frame.cpu_busy), figure(frame.gpu_busy), figure(frame.draws), figure(frame.dispatches),
                " ", frame.submits, frame.counts_in_statistics() ? "" : " left out");
}

}  // namespace

std::string number(uint32_t field, int64_t value) {
  return varint(uint64_t{field} << 3) + varint(static_cast<uint64_t>(value));
}

std::string fixed(uint32_t field, uint64_t value) {
  std::string bytes = varint(uint64_t{field} << 3 | 1);
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string real(uint32_t field, double value) {
  return fixed(field, std::bit_cast<uint64_t>(value));
}

std::string text(uint32_t field, std::string_view value) {
  return concat(varint(uint64_t{field} << 3 | 2), varint(value.size()), value);
}

std::string packed(uint32_t field, std::initializer_list<uint64_t> values) {
  std::string bytes;
  for (const uint64_t value : values) bytes += varint(value);
  return text(field, bytes);
}

std::string packet(const std::string& fields, uint32_t sequence) {
  return text(1, fields + number(10, sequence));
}

std::string packet_at(int64_t time, const std::string& fields, uint32_t sequence) {
  return packet(number(8, time) + fields, sequence);
}

std::string thread_track(uint64_t uuid, int pid, int tid, std::string_view name) {
  return packet(text(60, number(1, uuid) + text(4, number(1, pid) + number(2, tid) + text(5, name))));
}

std::string begin_at(int64_t time, uint64_t track, std::string_view name, const std::string& fields) {
  return packet_at(time, text(11, number(9, 1) + number(11, track) + text(23, name) + fields));
}

std::string end_at(int64_t time, uint64_t track, const std::string& fields) {
  return packet_at(time, text(11, number(9, 2) + number(11, track) + fields));
}

std::string instant_at(int64_t time, uint64_t track, std::string_view name, const std::string& fields) {
  return packet_at(time, text(11, number(9, 3) + number(11, track) + text(23, name) + fields));
}

Result<Store> try_trace(std::string_view bytes) {
  const ScratchDirectory scratch;
  return load_capture(scratch.write("trace", bytes));
}

Store open_trace(std::string_view bytes) {
  Result<Store> store = try_trace(bytes);
  if (!store) throw std::runtime_error(store.error().message);
  return std::move(*store);
}

Lines slice_lines(const Store& store, std::string_view category) {
  Lines lines;
  for (const Slice& slice : slices(store, category)) lines.push_back(slice_line(store, slice.ref));
  return lines;
}

Lines track_lines(const Store& store) {
  Lines lines;
  for (const Track& track : store.tracks()) {
    lines.push_back(
        concat(store.processes()[track.info.process].pid, "/", track.info.group, "/", track.info.name));
  }
  return lines;
}

Lines counter_lines(const Store& store) {
  Lines lines;
  for (const Track& track : store.tracks()) {
    if (track.counter.empty()) continue;
    std::string& line = lines.emplace_back(concat(track.info.name, " [", track.info.unit, "]"));
    for (size_t i = 0; i < track.counter.size(); ++i) {
      line += concat(" ", track.counter.time(i), "=", shortest_decimal(track.counter.value(i)));
    }
  }
  return lines;
}

Lines arrow_lines(const Store& store) {
  Lines lines;
  for (const Flow& flow : store.flows())
    lines.push_back(concat(store.name(flow.from).text, ">", store.name(flow.to).text));
  std::sort(lines.begin(), lines.end());
  return lines;
}

Lines argument_lines(const Store& store, std::string_view name) {
  Lines lines;
  for (const Argument& argument : store.arguments(slices(store, {}, name).at(0).ref))
    lines.push_back(argument_line(argument));
  return lines;
}

Lines store_lines(const Store& store) {
  Lines lines = counter_lines(store);
  lines.insert(lines.end(), store.warnings().begin(), store.warnings().end());
  lines.push_back(concat("lost ", store.lost_events()));
  for (TrackId id = 0; id < store.tracks().size(); ++id) {
    const Track& track = store.tracks()[id];
    const TrackInfo& info = track.info;
    const Process& process = store.processes()[info.process];
    lines.push_back(concat(process.is_system ? "system " : "process ", process.name, "/", info.group, "/",
                           info.name, " kind ", static_cast<int>(info.kind), " thread ", info.thread,
                           " series ", info.series, info.looks_back ? " looks back" : "",
                           info.sampled ? " sampled" : ""));
    for (const auto& [key, value] : process.facts) lines.push_back(concat(key, ": ", value));
    for (const Frame& frame : track.frames) lines.push_back(frame_line(frame));
    for (uint32_t row = 0; row < track.rows.size(); ++row) {
      for (SliceRef slice{id, row, 0}; slice.index < track.rows[row].size(); ++slice.index) {
        std::string line =
            concat("row ", row, " ", store.name(slice).category, ": ", slice_line(store, slice));
        for (const Argument& argument : store.arguments(slice)) line += " " + argument_line(argument);
        Lines targets;
        for (const Flow& flow : store.flows_from(slice)) targets.push_back(slice_line(store, flow.to));
        std::sort(targets.begin(), targets.end());
        for (const std::string& target : targets) line += " > " + target;
        lines.push_back(line);
      }
    }
  }
  return lines;
}

}  // namespace sightline::test
