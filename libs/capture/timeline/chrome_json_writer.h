// Writes the Chrome trace event format as slices arrive, in bounded memory.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

void append_json_string(std::string& out, std::string_view text);

class ChromeJsonWriter final : public TimelineSink {
 public:
  static constexpr std::string_view kTrailer = "\n]}\n";

  // `continuing` adds to a file that another writer began, after its trailer has been cut off.
  explicit ChromeJsonWriter(bool continuing);

  // Subtracted from every time: readers hold microseconds as doubles, which would lose the nanoseconds.
  void set_origin(int64_t origin) { origin_ = origin; }
  // What has been made and not yet written. The caller empties it, and ends the file with kTrailer.
  std::string& pending() { return out_; }

  ProcessId add_process(uint32_t pid, std::string_view name) override;
  void add_fact(ProcessId process, std::string_view key, std::string_view value) override;
  TrackId add_track(const TrackInfo& info) override;
  void rename_track(TrackId track, const TrackInfo& info) override;
  // Finds a lane in which the slice overlaps nothing without nesting.
  void add_slice(TrackId track, const SliceName& name, const SliceData& slice) override;
  // For a caller that has made the lanes itself.
  void add_slice_to_lane(TrackId track, size_t lane, const SliceName& name, const SliceData& slice);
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
  };

  Lane& lane_of(Track& track, size_t lane);
  void name_lane(const Track& track, size_t lane);
  void begin_event();
  void write_metadata(std::string_view name, uint32_t pid, uint32_t tid, std::span<const Argument> arguments);
  void write_arguments(std::span<const Argument> arguments);

  std::string out_;
  bool has_events_;
  int64_t origin_ = 0;
  uint32_t next_made_up_id_;
  std::vector<uint32_t> pids_;
  std::vector<Track> tracks_;
};

}  // namespace sightline
