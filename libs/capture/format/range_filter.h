// Encodes those of one stream's records that belong to a range of time, as a new stream. It takes all the
// metadata first, then all marks, then the rest. Texts must last until it has finished.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "capture/format/sltrace_encoder.h"
#include "capture/timeline/clock_map.h"
#include "capture/timeline/frame.h"

namespace sightline {

class RangeFilter final : public RecordSink {
 public:
  explicit RangeFilter(Interval range);

  void add_metadata(const meta::Metadata& metadata) override;
  void add_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls) override;
  void add_marks(std::span<const Mark> marks) override;
  void add_zones(std::span<const NamedZone> zones) override;
  void add_events(std::span<const NamedEvent> events) override;
  void add_blob(const Blob& blob) override;
  void note_damage() { is_damaged_ = true; }
  void finish();

  bool has_records() const { return has_records_; }
  std::string& pending() { return encoder_.pending(); }

 private:
  struct TickSpan {
    uint64_t first;
    uint64_t last;
  };

  bool holds(uint64_t cpu_ticks);
  // Whether an interval on the queue's clock meets the batches that are kept.
  bool meets_batches(uint32_t queue, uint64_t begin, uint64_t end) const;
  std::optional<Mark> keep(Mark mark);
  bool keeps(const NamedEvent& named);
  uint64_t first_ticks_from(int64_t time);
  meta::Metadata describe();

  Interval range_;
  SltraceEncoder encoder_;
  ClockMap cpu_clock_{SIZE_MAX};
  // All of the stream's, but for names and functions.
  meta::Metadata metadata_;
  std::set<uint64_t> submissions_;

  std::map<uint32_t, TickSpan> queues_;
  // Of each thing whose value stands until it changes, the last event before the range.
  std::map<std::tuple<uint8_t, uint32_t, uint32_t, std::string_view, std::string_view>, NamedEvent> standing_;
  // The kinds of events that would name what has been kept, each with that thing's number.
  std::set<std::pair<uint8_t, uint64_t>> unnamed_;
  // Of the first delimiter and of the last batch's end.
  std::optional<uint64_t> first_ticks_;
  int64_t last_time_;
  bool has_presents_ = false;
  // A delimiter comes at the end of the range or after it.
  bool is_followed_ = false;
  bool has_records_ = false;
  bool is_damaged_ = false;
};

}  // namespace sightline
