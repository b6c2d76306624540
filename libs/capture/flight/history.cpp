#include "capture/flight/history.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/text.h"
#include "capture/flight/unfinished_work.h"
#include "capture/pool/event_entry.h"
#include "capture/timeline/clock_map.h"

namespace sightline {
namespace {

template <class Fixed>
std::optional<Fixed> fixed_part(const FlightRecord& record, FlightEntry type) {
  if (record.type != type || record.body.size() < sizeof(Fixed)) return std::nullopt;
  Fixed fixed{};
  std::memcpy(&fixed, record.body.data(), sizeof fixed);
  return fixed;
}

bool copy_until(const FlightRing& ring, uint64_t block, FlightRing::Place end, std::string& bytes) {
  if (!ring.copy_block(block, bytes)) return false;
  if (block == end.block && bytes.size() > end.offset) bytes.resize(end.offset);
  return true;
}

struct Beginning {
  FlightRing::Place place{1, 0};
  // 0 if it is the ring's own beginning.
  uint64_t ticks = 0;
  // The ring had no room for all that it should reach.
  bool is_short = false;
  uint64_t newest_ticks = 0;
};

// Goes back from the end to the first delimiter that is old enough: a present, if there were any.
Beginning find_beginning(const FlightRing& ring, FlightRing::Place end, double ns_per_tick,
                         int64_t reach_ns) {
  // The program goes on meanwhile, and reuses the oldest blocks.
  const uint64_t oldest =
      ring.oldest_block() == 1 ? 1 : ring.oldest_block() + ring.header().block_count / 16 + 1;
  Beginning beginning;
  bool has_presents = false;
  std::string bytes;
  uint64_t block = end.block;
  for (; block >= oldest && copy_until(ring, block, end, bytes); --block) {
    std::vector<std::pair<size_t, Mark>> delimiters;
    std::string_view rest = bytes;
    for (size_t offset = 0; const auto record = take_record(rest); offset = bytes.size() - rest.size()) {
      const auto mark = fixed_part<Mark>(*record, FlightEntry::kMark);
      if (mark && (mark->kind == MarkKind::kPresent || mark->kind == MarkKind::kSubmit))
        delimiters.emplace_back(offset, *mark);
    }
    for (auto next = delimiters.rbegin(); next != delimiters.rend(); ++next) {
      const Mark& mark = next->second;
      beginning.newest_ticks = std::max(beginning.newest_ticks, mark.ticks);
      has_presents = has_presents || mark.kind == MarkKind::kPresent;
      if (has_presents && mark.kind != MarkKind::kPresent) continue;
      beginning.place = {block, next->first};
      beginning.ticks = mark.ticks;
      if (scale_ticks(static_cast<int64_t>(beginning.newest_ticks - mark.ticks), ns_per_tick) >= reach_ns)
        return beginning;
    }
  }
  if (block == 0) return {.newest_ticks = beginning.newest_ticks};
  if (beginning.ticks == 0) beginning.place = {block + 1, 0};
  beginning.is_short = true;
  return beginning;
}

// Sorts records by kind, and leaves out GPU work that was submitted before the beginning.
class HistoryPlayer {
 public:
  HistoryPlayer(RecordSink& sink, uint64_t first_ticks) : sink_(sink), first_ticks_(first_ticks) {}

  void add(const FlightRecord& record) {
    if (const auto mark = fixed_part<Mark>(record, FlightEntry::kMark)) return add_mark(*mark);
    if (const auto zone = fixed_part<Zone>(record, FlightEntry::kZone))
      return add_zone(*zone, record.body.substr(sizeof(Zone)));
    if (const auto call = fixed_part<FlightCall>(record, FlightEntry::kCall)) return add_call(*call);
    if (const auto batch = fixed_part<SubmittedBatch>(record, FlightEntry::kSubmittedBatch)) {
      return work_.add_submitted(*batch, record.body.substr(sizeof(SubmittedBatch)));
    }
    if (record.type == FlightEntry::kEvent) {
      if (const auto event = unpack_event(record.body)) events_.push_back(*event);
    }
    if (meta::Metadata metadata; record.type == FlightEntry::kMetadata && meta::decode(record.body, metadata))
      sink_.add_metadata(metadata);
  }

  // Before the block's bytes go, since names point into them.
  void end_block() {
    for (const auto& [id, thread] : threads_) sink_.add_calls(id, thread.name, thread.calls);
    if (!marks_.empty()) sink_.add_marks(marks_);
    if (!zones_.empty()) sink_.add_zones(zones_);
    if (!events_.empty()) sink_.add_events(events_);
    events_.clear();
    threads_.clear();
    marks_.clear();
    zones_.clear();
  }

  void note_gap() { queues_.clear(); }
  uint64_t last_ticks() const { return last_ticks_; }
  const UnfinishedWork& work() const { return work_; }

 private:
  struct Thread {
    std::string name;
    std::vector<Call> calls;
  };

  void add_mark(const Mark& mark) {
    if (mark.kind == MarkKind::kBatch) {
      if (mark.ticks < first_ticks_) return;
      uint64_t& first_gpu_ticks = queues_[mark.subject];
      if (first_gpu_ticks == 0) first_gpu_ticks = mark.gpu_begin;
    }
    last_ticks_ = std::max({last_ticks_, mark.ticks, mark.seen});
    work_.add_mark(mark);
    marks_.push_back(mark);
  }

  void add_zone(Zone zone, std::string_view name) {
    const auto queue = queues_.find(zone.queue);
    if (queue == queues_.end()) return;
    // A label can have begun any time before.
    if (const uint64_t first = (zone.flags & Zone::kAtSubmit) != 0 ? first_ticks_ : queue->second;
        zone.begin < first) {
      zone.begin = first;
      zone.end = std::max(zone.end, first);
      zone.flags |= Zone::kCoarse;
    }
    zones_.push_back({zone, name});
  }

  void add_call(const FlightCall& call) {
    last_ticks_ = std::max(last_ticks_, call.call.end);
    // A pipeline that took very long is worth its place although it began earlier.
    if (call.call.end < first_ticks_) return;
    Thread& thread = threads_[call.thread];
    thread.name.assign(call.thread_name, strnlen(call.thread_name, sizeof call.thread_name));
    thread.calls.push_back(call.call);
  }

  RecordSink& sink_;
  uint64_t first_ticks_;
  uint64_t last_ticks_ = 0;
  // Those whose first batch has come, with its GPU ticks.
  std::map<uint32_t, uint64_t> queues_;
  std::map<uint32_t, Thread> threads_;
  std::vector<Mark> marks_;
  std::vector<NamedZone> zones_;
  std::vector<NamedEvent> events_;
  UnfinishedWork work_;
};

}  // namespace

meta::Metadata context_of(const FlightRing& ring) {
  meta::Metadata context;
  return meta::decode(ring.header().context.load(), context) ? context : meta::Metadata();
}

Result<HistorySummary> play_history(const FlightRing& ring, const HistoryRequest& request, RecordSink& sink,
                                    const std::function<Status()>& flush) {
  const FlightRing::Place end = ring.end();
  meta::Metadata context = context_of(ring);
  if (!context.start || context.cpu_clock.empty()) return Error{"The flight recorder holds nothing."};
  const double ns_per_tick = context.cpu_clock.back().ns_per_tick;
  const int64_t reach_ns = ring.header().reach_ns + request.extra_reach_ns;
  const Beginning beginning = find_beginning(ring, end, ns_per_tick, reach_ns);

  meta::Start start = request.start;
  start.ticks = std::max(beginning.ticks, context.start->ticks);
  const int64_t later = scale_ticks(static_cast<int64_t>(start.ticks - context.start->ticks), ns_per_tick);
  start.monotonic_ns = clamp_time(context.start->monotonic_ns) + later;
  start.unix_time_ns =
      static_cast<int64_t>(static_cast<uint64_t>(context.start->unix_time_ns) + static_cast<uint64_t>(later));
  context.start = start;
  if (beginning.is_short) {
    const int64_t held =
        scale_ticks(static_cast<int64_t>(beginning.newest_ticks - beginning.ticks), ns_per_tick);
    context.warnings.push_back(concat("The flight recorder had room for only ", format_duration(held), " of ",
                                      format_duration(reach_ns), "; a larger --memory gives it more."));
  }
  sink.add_metadata(context);

  HistoryPlayer player(sink, beginning.ticks);
  std::string bytes;
  bool has_gap = false;
  for (uint64_t block = beginning.place.block; block <= end.block; ++block) {
    if (!copy_until(ring, block, end, bytes)) {
      has_gap = true;
      player.note_gap();
      continue;
    }
    std::string_view rest = bytes;
    if (block == beginning.place.block) rest.remove_prefix(std::min(beginning.place.offset, rest.size()));
    while (const auto record = take_record(rest)) {
      if (request.continued_by == 0 || record->capture != request.continued_by) player.add(*record);
    }
    player.end_block();
    if (const Status flushed = flush(); !flushed) return flushed.error();
  }
  if (has_gap)
    sink.add_metadata(
        {.warnings = {"A part of the flight recorder was overwritten while it was being saved."}});
  return HistorySummary{std::max(player.last_ticks(), start.ticks), player.work().describe(context.queues)};
}

}  // namespace sightline
