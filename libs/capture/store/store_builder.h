#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "capture/store/store.h"

namespace sightline {

// Takes slices in any order. Every source of captures fills the store through it.
class StoreBuilder final : public TimelineSink {
 public:
  ProcessId add_process(uint32_t pid, std::string_view name) override;
  void add_fact(ProcessId process, std::string_view key, std::string_view value) override;
  TrackId add_track(const TrackInfo& info) override;
  void rename_track(TrackId track, const TrackInfo& info) override;
  void add_slice(TrackId track, const SliceName& name, const SliceData& slice) override;
  void add_frame(TrackId track, const Frame& frame) override;
  void add_warning(std::string_view text) override;
  void add_lost_events(uint64_t count) override;

  // Nests the slices: by start, then the longer first, then in the order in which they came.
  Store finish() &&;

 private:
  // `slice.index` counts in the order of arrival until the track is laid out.
  struct FlowEnd {
    uint64_t id;
    bool is_source;
    SliceRef slice;
  };
  struct PendingTrack {
    Track track;
    Row::Columns slices;
    std::vector<FlowEnd> flow_ends;
    // Sorted and free of overlap so far, so that it can become one row as it stands.
    bool is_flat = true;
    int64_t last_end = INT64_MIN;
  };

  std::string_view intern(std::string_view text);
  NameId intern(const SliceName& name);
  uint32_t intern(std::span<const Argument> arguments);
  bool set_equals(uint32_t set, std::span<const Argument> arguments) const;
  static void lay_out(PendingTrack& pending);
  void connect_flows();

  Store store_;
  std::deque<PendingTrack> tracks_;
  std::unordered_set<std::string_view> strings_;
  // By category, then text.
  std::map<std::string_view, std::unordered_map<std::string_view, NameId>> names_;
  // The latest set for each hash value: it catches the repeats, in fixed memory.
  std::vector<uint32_t> recent_argument_sets_ = std::vector<uint32_t>(size_t{1} << 18);
};

}  // namespace sightline
