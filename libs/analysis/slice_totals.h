#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

// All slices of one name and category; numbered frames share the name "Frames". Instants and untimed slices
// are counted but add no time; if all are, the times are absent.
struct SliceTotals {
  // These point into the store.
  std::string_view name;
  std::string_view category;
  bool instant = false;
  uint64_t count = 0;
  uint64_t untimed = 0;
  std::optional<int64_t> total_ns;
  std::optional<int64_t> mean_ns;
  std::optional<int64_t> max_ns;
  SliceRef longest;
  // From range_statistics only.
  std::optional<int64_t> self_ns;
  std::optional<int64_t> p95_ns;
  uint64_t endless = 0;

  uint64_t timed() const { return count - untimed - endless; }
};

// Whether the slice has the argument `key`, set to true: "untimed", "coarse" and the like.
bool has_flag(const Store& store, SliceRef slice, std::string_view key);

// For sums of durations, which a damaged file could otherwise overflow.
inline void add_saturating(int64_t& sum, int64_t duration) {
  if (__builtin_add_overflow(sum, duration, &sum)) sum = INT64_MAX;
}

// Adds slices up by name. Each name gets the next place when it is first seen.
class TotalsByName {
 public:
  explicit TotalsByName(const Store& store) : store_(store), places_(store.name_count(), kUnseen) {}

  uint32_t place_of(NameId name) { return places_[name] != kUnseen ? places_[name] : give_place(name); }
  size_t size() const { return totals_.size(); }
  SliceTotals& operator[](uint32_t place) { return totals_[place]; }

  void add(uint32_t place, SliceRef slice, int64_t duration) {
    SliceTotals& totals = totals_[place];
    if (totals.count++ == 0) totals.longest = slice;
    if (totals.instant) return;
    if (duration == 0 && has_flag(store_, slice, "untimed")) {
      ++totals.untimed;
      return;
    }
    if (!totals.total_ns) totals.total_ns = 0;
    add_saturating(*totals.total_ns, duration);
    if (duration > totals.max_ns.value_or(-1)) {
      totals.max_ns = duration;
      totals.longest = slice;
    }
  }

  // Works out the means, and hands the totals over by place.
  std::vector<SliceTotals> finish() &&;

 private:
  static constexpr uint32_t kUnseen = UINT32_MAX;

  uint32_t give_place(NameId name);

  const Store& store_;
  std::vector<uint32_t> places_;
  uint32_t cpu_frames_ = kUnseen;
  uint32_t gpu_frames_ = kUnseen;
  std::vector<SliceTotals> totals_;
};

// Keeps the `limit` with the greatest totals, greatest first.
void keep_greatest(std::vector<SliceTotals>& totals, size_t limit);

}  // namespace sightline
