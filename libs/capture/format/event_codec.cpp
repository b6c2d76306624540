#include "capture/format/event_codec.h"

#include <bit>
#include <cstring>
#include <protozero/varint.hpp>
#include <type_traits>

namespace sightline {
namespace {

uint64_t zigzag(uint64_t difference) {
  return protozero::encode_zigzag64(static_cast<int64_t>(difference));
}

uint64_t unzigzag(uint64_t value) {
  return static_cast<uint64_t>(protozero::decode_zigzag64(value));
}

// A column holds one value a row. With runs, a zero is followed by the count of further zeros. The first
// column of a payload has no runs, which ties the row count to the payload's size.
enum class Runs : bool { kNo, kYes };

class ColumnWriter {
 public:
  ColumnWriter(std::string& out, size_t rows) : out_(out), rows_(rows) { number(rows); }

  void number(uint64_t value) {
    char bytes[protozero::max_varint_length];
    out_.append(bytes, static_cast<size_t>(protozero::add_varint_to_buffer(bytes, value)));
  }

  template <class Get>
  void column(Runs runs, Get get) {
    const size_t start = out_.size();
    out_.resize(start + rows_ * protozero::max_varint_length);
    char* cursor = &out_[start];
    for (size_t row = 0; row < rows_;) {
      const uint64_t value = get(row++);
      cursor += protozero::add_varint_to_buffer(cursor, value);
      if (value != 0 || runs == Runs::kNo) continue;
      const size_t run_start = row;
      while (row < rows_ && get(row) == 0) ++row;
      cursor += protozero::add_varint_to_buffer(cursor, row - run_start);
    }
    out_.resize(static_cast<size_t>(cursor - out_.data()));
  }

  template <class Get>
  void deltas(Get get) {
    column(Runs::kYes,
           [&](size_t row) { return zigzag(uint64_t{get(row)} - (row == 0 ? 0 : get(row - 1))); });
  }

 private:
  std::string& out_;
  size_t rows_;
};

// Takes up to four bytes at once. A loop over bytes would guess wrong at the length of every other number.
[[gnu::always_inline]] inline uint64_t read_varint(const char*& cursor, const char* end) {
  uint32_t word = UINT32_MAX;
  if (end - cursor >= 4) [[likely]]
    std::memcpy(&word, cursor, sizeof word);
  const uint32_t last_bytes = ~word & 0x80808080;
  if (last_bytes == 0) [[unlikely]] {
    // A copy, so that the caller's cursor can stay in a register.
    const char* slow_cursor = cursor;
    const uint64_t value = protozero::decode_varint(&slow_cursor, end);
    cursor = slow_cursor;
    return value;
  }
  cursor += static_cast<uint32_t>(std::countr_zero(last_bytes)) / 8 + 1;
  word &= last_bytes ^ (last_bytes - 1);
  word = (word & 0x007F007F) | (word & 0x7F007F00) >> 1;
  return (word & 0x3FFF) | (word >> 16) << 14;
}

// Throws protozero's exceptions, which decode() turns into a value.
class ColumnReader {
 public:
  explicit ColumnReader(std::string_view payload)
      : cursor_(payload.data()), end_(payload.data() + payload.size()), rows_(bounded_by_payload()) {}

  size_t rows() const { return rows_; }
  bool at_end() const { return cursor_ == end_; }
  uint64_t number() { return read_varint(cursor_, end_); }

  std::string_view text() {
    const size_t length = bounded_by_payload();
    cursor_ += length;
    return {cursor_ - length, length};
  }

  // Rows in a run of zeros are passed over, so whatever `set` fills in has to start as zero.
  template <class Set>
  void column(Runs runs, Set set) {
    // Locals, because the compiler must assume that `set` changes the members.
    const char* cursor = cursor_;
    const char* const end = end_;
    const size_t rows = rows_;
    for (size_t row = 0; row < rows;) {
      const uint64_t value = read_varint(cursor, end);
      set(row++, value);
      if (value != 0 || runs == Runs::kNo) continue;
      const uint64_t zeros = read_varint(cursor, end);
      if (zeros > rows - row) throw protozero::invalid_length_exception();
      row += zeros;
    }
    cursor_ = cursor;
  }

  // Puts each row's difference where `field(row)` points, for the caller to add up.
  template <class Field>
  void differences(Field field) {
    column(Runs::kYes, [&](size_t row, uint64_t value) {
      auto& target = field(row);
      target = static_cast<std::remove_reference_t<decltype(target)>>(unzigzag(value));
    });
  }

 private:
  size_t bounded_by_payload() {
    const uint64_t count = number();
    if (count > static_cast<uint64_t>(end_ - cursor_)) throw protozero::end_of_buffer_exception();
    return count;
  }

  const char* cursor_;
  const char* end_;
  size_t rows_;
};

// Bytes after the known columns are left alone: later versions may append columns.
template <class Body>
bool decode(std::string_view payload, Body body) {
  try {
    ColumnReader reader(payload);
    body(reader);
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

constexpr uint32_t Mark::*kSmallMarkFields[] = {&Mark::device,  &Mark::subject, &Mark::thread,
                                                &Mark::batches, &Mark::draws,   &Mark::dispatches};
constexpr uint64_t Mark::*kLargeMarkFields[] = {&Mark::number, &Mark::submission, &Mark::ticks,
                                                &Mark::waited, &Mark::seen,       &Mark::gpu_begin,
                                                &Mark::gpu_end};

// Files from before these columns end without them.
constexpr uint64_t Mark::*kLaterLargeMarkFields[] = {&Mark::waited_for_display, &Mark::awake_ns};
constexpr uint32_t Mark::*kLaterSmallMarkFields[] = {&Mark::refresh_ns, &Mark::busiest_thread};

// Kinds alternate, so a row is coded against the last one of its own kind. Kinds from later versions
// share the entries.
template <class Value>
class KindPredictor {
 public:
  template <class Kind>
  Value& previous(Kind kind) {
    return previous_[static_cast<size_t>(kind) % previous_.size()];
  }

 private:
  std::array<Value, 8> previous_{};
};

template <class KindOf, class Get>
void write_by_kind(ColumnWriter& writer, std::vector<uint64_t>& scratch, KindOf kind_of, Get get) {
  KindPredictor<uint64_t> predictor;
  for (size_t row = 0; row < scratch.size(); ++row) {
    uint64_t& previous = predictor.previous(kind_of(row));
    scratch[row] = zigzag(get(row) - previous);
    previous = get(row);
  }
  writer.column(Runs::kYes, [&](size_t row) { return scratch[row]; });
}

template <class KindOf, class Field>
void read_by_kind(ColumnReader& reader, KindOf kind_of, Field field) {
  reader.differences(field);
  KindPredictor<std::remove_reference_t<decltype(field(0))>> predictor;
  for (size_t row = 0; row < reader.rows(); ++row)
    field(row) = predictor.previous(kind_of(row)) += field(row);
}

template <class Row>
Row* zeroed_rows(std::vector<Row>& rows, size_t count) {
  rows.resize(count);
  if (count != 0) std::memset(rows.data(), 0, count * sizeof(Row));
  return rows.data();
}

// Turns each field's difference, and the duration in `end`, into its value.
void add_up_zones(std::vector<StoredZone>& zones) {
  KindPredictor<StoredZone> predictor;
  uint32_t kind_and_flags = 0;
  uint32_t queue = 0;
  uint64_t ticks = 0;
  for (auto& [zone, name] : zones) {
    kind_and_flags += static_cast<uint32_t>(zone.kind) | uint32_t{zone.flags} << 8;
    zone.kind = static_cast<ZoneKind>(kind_and_flags & 0xFF);
    zone.flags = static_cast<uint8_t>(kind_and_flags >> 8);
    zone.begin += ticks;
    zone.end += zone.begin;
    ticks = zone.kind == ZoneKind::kCommand ? zone.end : zone.begin;
    zone.queue = queue += zone.queue;
    StoredZone& previous = predictor.previous(zone.kind);
    zone.function = previous.zone.function += zone.function;
    name = previous.name += name;
#pragma GCC unroll 6
    for (size_t place = 0; place < zone.arguments.size(); ++place)
      zone.arguments[place] = previous.zone.arguments[place] += zone.arguments[place];
  }
}

}  // namespace

size_t row_count(std::string_view payload) {
  size_t rows = 0;
  decode(payload, [&](const ColumnReader& reader) { rows = reader.rows(); });
  return rows;
}

void encode_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls,
                  std::string& out) {
  ColumnWriter writer(out, calls.size());
  writer.number(thread);
  writer.number(thread_name.size());
  out += thread_name;
  writer.column(Runs::kNo, [&](size_t row) { return calls[row].end - calls[row].start; });
  writer.column(Runs::kYes,
                [&](size_t row) { return zigzag(calls[row].start - (row == 0 ? 0 : calls[row - 1].end)); });
  writer.deltas([&](size_t row) -> uint64_t { return calls[row].function; });
  writer.column(Runs::kYes, [&](size_t row) -> uint64_t { return calls[row].submission; });
}

bool decode_calls(std::string_view payload, ThreadCalls& out) {
  return decode(payload, [&](ColumnReader& reader) {
    out.thread = static_cast<uint32_t>(reader.number());
    out.thread_name = reader.text();
    Call* const calls = zeroed_rows(out.calls, reader.rows());
    reader.column(Runs::kNo, [&](size_t row, uint64_t duration) { calls[row].end = duration; });
    reader.differences([&](size_t row) -> uint64_t& { return calls[row].start; });
    reader.column(Runs::kYes, [&](size_t row, uint64_t delta) { calls[row].function = unzigzag(delta); });
    reader.column(Runs::kYes, [&](size_t row, uint64_t submission) { calls[row].submission = submission; });
    uint64_t ticks = 0;
    uint16_t function = 0;
    for (Call& call : out.calls) {
      call.start = ticks += call.start;
      call.end = ticks += call.end;
      call.function = function += static_cast<uint16_t>(call.function);
    }
  });
}

void encode_marks(std::span<const Mark> marks, std::string& out) {
  ColumnWriter writer(out, marks.size());
  std::vector<uint64_t> scratch(marks.size());
  const auto kind_of = [&](size_t row) { return marks[row].kind; };
  writer.column(Runs::kNo, [&](size_t row) { return static_cast<uint64_t>(marks[row].kind); });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return marks[row].flags; });
  const auto write_fields = [&](const auto& fields) {
    for (const auto field : fields)
      write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return marks[row].*field; });
  };
  write_fields(kSmallMarkFields);
  write_fields(kLargeMarkFields);
  write_fields(kLaterLargeMarkFields);
  write_fields(kLaterSmallMarkFields);
}

bool decode_marks(std::string_view payload, std::vector<Mark>& out) {
  return decode(payload, [&](ColumnReader& reader) {
    Mark* const marks = zeroed_rows(out, reader.rows());
    reader.column(Runs::kNo,
                  [&](size_t row, uint64_t kind) { marks[row].kind = static_cast<MarkKind>(kind); });
    const auto read_fields = [&](const auto& fields) {
      for (const auto field : fields) {
        read_by_kind(
            reader, [&](size_t row) { return marks[row].kind; },
            [&](size_t row) -> auto& { return marks[row].*field; });
      }
    };
    read_fields(std::array{&Mark::flags});
    read_fields(kSmallMarkFields);
    read_fields(kLargeMarkFields);
    if (reader.at_end()) return;
    read_fields(kLaterLargeMarkFields);
    read_fields(kLaterSmallMarkFields);
  });
}

void encode_zones(std::span<const StoredZone> zones, std::string& out) {
  ColumnWriter writer(out, zones.size());
  std::vector<uint64_t> scratch(zones.size());
  const auto zone = [&](size_t row) -> const Zone& { return zones[row].zone; };
  const auto kind_of = [&](size_t row) { return zone(row).kind; };
  writer.column(Runs::kNo, [&](size_t row) { return zone(row).end - zone(row).begin; });
  writer.deltas(
      [&](size_t row) { return static_cast<uint64_t>(zone(row).kind) | uint64_t{zone(row).flags} << 8; });
  // Zones come in the order of their begins: after a command comes its successor, after others their
  // contents.
  writer.column(Runs::kYes, [&](size_t row) {
    if (row == 0) return zigzag(zone(0).begin);
    return zigzag(zone(row).begin -
                  (kind_of(row - 1) == ZoneKind::kCommand ? zone(row - 1).end : zone(row - 1).begin));
  });
  writer.deltas([&](size_t row) -> uint64_t { return zone(row).queue; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return zone(row).function; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return zones[row].name; });
  for (size_t place = 0; place < ZoneArguments().size(); ++place) {
    write_by_kind(writer, scratch, kind_of,
                  [&](size_t row) -> uint64_t { return zone(row).arguments[place]; });
  }
}

bool decode_zones(std::string_view payload, std::vector<StoredZone>& out) {
  return decode(payload, [&](ColumnReader& reader) {
    StoredZone* const zones = zeroed_rows(out, reader.rows());
    reader.column(Runs::kNo, [&](size_t row, uint64_t duration) { zones[row].zone.end = duration; });
    reader.column(Runs::kYes, [&](size_t row, uint64_t delta) {
      zones[row].zone.kind = static_cast<ZoneKind>(unzigzag(delta) & 0xFF);
      zones[row].zone.flags = static_cast<uint8_t>(unzigzag(delta) >> 8);
    });
    reader.differences([&](size_t row) -> uint64_t& { return zones[row].zone.begin; });
    reader.differences([&](size_t row) -> uint32_t& { return zones[row].zone.queue; });
    reader.differences([&](size_t row) -> uint16_t& { return zones[row].zone.function; });
    reader.differences([&](size_t row) -> uint32_t& { return zones[row].name; });
    for (size_t place = 0; place < ZoneArguments().size(); ++place)
      reader.differences([&](size_t row) -> uint32_t& { return zones[row].zone.arguments[place]; });
    add_up_zones(out);
  });
}

void encode_events(std::span<const StoredEvent> events, std::string& out) {
  ColumnWriter writer(out, events.size());
  std::vector<uint64_t> scratch(events.size());
  const auto event = [&](size_t row) -> const PlatformEvent& { return events[row].event; };
  const auto kind_of = [&](size_t row) { return event(row).kind; };
  writer.column(Runs::kNo,
                [&](size_t row) { return event(row).kind | static_cast<uint64_t>(event(row).clock) << 8; });
  writer.column(Runs::kYes, [&](size_t row) { return event(row).end - event(row).begin; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) { return event(row).begin; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) { return event(row).value; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return event(row).thread; });
  write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return event(row).subject; });
  for (size_t place = 0; place < EventTexts().size(); ++place)
    write_by_kind(writer, scratch, kind_of, [&](size_t row) -> uint64_t { return events[row].texts[place]; });
}

bool decode_events(std::string_view payload, std::vector<StoredEvent>& out) {
  return decode(payload, [&](ColumnReader& reader) {
    StoredEvent* const events = zeroed_rows(out, reader.rows());
    const auto kind_of = [&](size_t row) { return events[row].event.kind; };
    reader.column(Runs::kNo, [&](size_t row, uint64_t both) {
      events[row].event.kind = static_cast<uint8_t>(both);
      events[row].event.clock = static_cast<EventClock>(both >> 8 & 0xFF);
    });
    reader.column(Runs::kYes, [&](size_t row, uint64_t duration) { events[row].event.end = duration; });
    read_by_kind(reader, kind_of, [&](size_t row) -> uint64_t& { return events[row].event.begin; });
    read_by_kind(reader, kind_of, [&](size_t row) -> uint64_t& { return events[row].event.value; });
    read_by_kind(reader, kind_of, [&](size_t row) -> uint32_t& { return events[row].event.thread; });
    read_by_kind(reader, kind_of, [&](size_t row) -> uint32_t& { return events[row].event.subject; });
    for (size_t place = 0; place < EventTexts().size(); ++place)
      read_by_kind(reader, kind_of, [&](size_t row) -> uint32_t& { return events[row].texts[place]; });
    for (StoredEvent& stored : out) stored.event.end += stored.event.begin;
  });
}

void encode_blob(const Blob& blob, std::string& out) {
  ColumnWriter writer(out, 1);
  for (const uint64_t number : {static_cast<uint64_t>(blob.kind), uint64_t{blob.queue}, blob.ticks})
    writer.number(number);
  for (const std::string_view text : {blob.description, blob.data}) {
    writer.number(text.size());
    out += text;
  }
}

bool decode_blob(std::string_view payload, Blob& out) {
  return decode(payload, [&](ColumnReader& reader) {
    out.kind = static_cast<BlobKind>(reader.number());
    out.queue = static_cast<uint32_t>(reader.number());
    out.ticks = reader.number();
    out.description = reader.text();
    out.data = reader.text();
  });
}

}  // namespace sightline
