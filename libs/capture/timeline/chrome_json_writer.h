// Writes the Chrome trace event format as slices arrive, in bounded memory.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

void append_json_string(std::string& out, std::string_view text);

class ChromeJsonWriter final : public TimelineSink {
 public:
  static constexpr std::string_view kTrailer = "\n]}\n";

  enum class ArrowSide : uint8_t { kTail, kHead };

  // `continuing` adds to a file that another writer began, after its trailer has been cut off.
  explicit ChromeJsonWriter(bool continuing);

  // Subtracted from every time: readers hold microseconds as doubles, which would lose the nanoseconds.
  void set_origin(int64_t origin);
  // What has been made and not yet written. The caller empties it, and ends the file with kTrailer.
  std::string& pending() { return out_; }

  ProcessId add_process(uint32_t pid, std::string_view name) override;
  void place_process(ProcessId process, bool is_system, int64_t order);
  void add_fact(ProcessId process, std::string_view key, std::string_view value) override;
  TrackId add_track(const TrackInfo& info) override;
  void rename_track(TrackId track, const TrackInfo& info) override;
  // Finds a lane in which the slice overlaps nothing without nesting.
  void add_slice(TrackId track, const SliceName& name, const SliceData& slice) override;
  // For a caller that has made the lanes itself.
  void add_slice_to_lane(TrackId track, size_t lane, const SliceName& name, const SliceData& slice);
  void add_arrow(const ArrowEnd& from, const ArrowEnd& to) override;
  // One end of an arrow, on the slice that was added last. The other end has the same id.
  void attach_arrow(uint64_t id, ArrowSide side, size_t lane, const ArrowEnd& end);
  void add_sample(TrackId track, int64_t time, double value) override;
  void add_frame(TrackId /*track*/, const Frame& /*frame*/) override {}
  void add_warning(std::string_view text) override;
  void add_lost_events(uint64_t count) override;

 private:
  // A "thread" of the format.
  struct Lane {
    uint32_t tid;
    // Recent slices that lie in no other, in order, and the chain of slices inside the last of them.
    std::deque<Interval> outermost;
    std::vector<Interval> nested;

    bool try_add(Interval time);
  };
  struct Track {
    TrackInfo info;
    std::vector<Lane> lanes;
    // What a counter's events are called. The format tells a process's counters apart by it.
    std::string counter_name;
  };

  Lane& lane_of(TrackId track, size_t lane);
  size_t lane_holding(const ArrowEnd& end) const;
  void name_lane(TrackId track, size_t lane);
  void name_counter(TrackId track);
  void begin_event();
  void begin_timed_event(char phase, const SliceName& name, uint32_t pid, uint32_t tid, int64_t time);
  void write_arrow_end(std::string_view category, uint64_t id, ArrowSide side, size_t lane,
                       const ArrowEnd& end);
  void write_metadata(std::string_view name, uint32_t pid, uint32_t tid, std::span<const Argument> arguments);
  void write_arguments(std::span<const Argument> arguments);

  std::string out_;
  bool has_events_;
  int64_t origin_ = 0;
  uint32_t next_made_up_id_;
  uint64_t next_arrow_id_;
  std::vector<uint32_t> pids_;
  std::set<uint32_t> used_pids_;
  std::set<std::pair<ProcessId, uint32_t>> used_tids_;
  std::set<std::pair<ProcessId, std::string>> used_counter_names_;
  std::vector<Track> tracks_;
};

}  // namespace sightline
