// Brings timestamps from any of a trace's clocks to its primary one, in nanoseconds.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "capture/perfetto/fields.h"

namespace sightline::perfetto {

// The sum of two such times cannot overflow. It is in the year 2116 for a clock that counts from 1970.
constexpr int64_t kLatestTime = int64_t{1} << 62;

// Nothing where the result is no plausible time.
std::optional<int64_t> add_times(int64_t a, int64_t b);
std::optional<int64_t> scale_time(int64_t count, int64_t unit);

inline bool belongs_to_sequence(uint32_t clock) {
  return clock >= 64 && clock < 128;
}

// The clocks that all sequences share. Takes every snapshot first, and then converts.
class GlobalClocks {
 public:
  void add_snapshot(std::string_view snapshot);
  void finish_snapshots();

  bool leads_to_primary(uint32_t clock) const { return clock == primary() || steps_.contains(clock); }
  int64_t unit_of(uint32_t clock) const;
  // The times of a clock that no snapshot ties to the primary one stay as they are.
  std::optional<int64_t> convert(uint32_t clock, int64_t nanoseconds);
  // Whether such a clock was used beside another, so that events may be misplaced.
  std::optional<uint32_t> untied_clock() const { return untied_; }

 private:
  // From one clock to the next on the way to the primary one: pairs of their times, by the first.
  struct Step {
    uint32_t next_clock = 0;
    std::vector<std::pair<int64_t, int64_t>> times;
  };

  uint32_t primary() const { return primary_.value_or(builtin_clock::kBoottime); }

  std::optional<uint32_t> primary_;
  std::vector<std::map<uint32_t, int64_t>> snapshots_;
  std::map<uint32_t, int64_t> units_;
  std::map<uint32_t, Step> steps_;
  std::optional<uint32_t> first_final_clock_;
  std::optional<uint32_t> untied_;
};

// The clocks 64 to 127 of one sequence. Takes snapshots and timestamps in file order.
class SequenceClocks {
 public:
  void add_snapshot(std::string_view snapshot, const GlobalClocks& global);
  // Takes any clock, and advances an incremental one.
  std::optional<int64_t> convert(uint32_t clock, uint64_t timestamp, GlobalClocks& global);
  // For when deltas have been lost.
  void forget_incremental();

 private:
  struct Anchor {
    int64_t time;
    uint32_t global_clock;
    int64_t global_time;
  };
  struct Clock {
    int64_t unit = 1;
    bool is_incremental = false;
    int64_t latest = 0;
    std::vector<Anchor> anchors;

    std::optional<Anchor> follow(int64_t time) const;
  };

  std::map<uint32_t, Clock> clocks_;
};

}  // namespace sightline::perfetto
