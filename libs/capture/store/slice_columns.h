#pragma once

#include <span>
#include <vector>

#include "capture/store/column.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

// A list of slices in 16 bytes each, or 20 where they have arguments.
class SliceColumns {
 public:
  static constexpr size_t kLeastBytesPerSlice = 16;

  bool empty() const { return starts_.empty(); }
  size_t size() const { return starts_.size(); }
  const int64_t* starts() const { return starts_.data(); }
  int64_t start(size_t i) const { return starts_[i]; }
  int64_t duration(size_t i) const {
    const uint32_t code = durations_[i];
    return code < kLongDuration ? int64_t{code} : long_durations_[code - kLongDuration];
  }
  Interval time(size_t i) const { return {start(i), start(i) + duration(i)}; }
  NameId name(size_t i) const { return names_[i]; }
  uint32_t argument_set(size_t i) const { return i < arguments_.size() ? arguments_[i] : 0; }
  InternedSlice at(size_t i) const { return {time(i), name(i), argument_set(i)}; }

  // No slice may end before it starts.
  void push_back(const InternedSlice& slice) {
    if (slice.argument_set != 0) {
      arguments_.pad_to(size());
      arguments_.push_back(slice.argument_set);
    }
    starts_.push_back(slice.time.start);
    durations_.push_back(encode(slice.time.duration()));
    names_.push_back(slice.name);
  }
  void append(std::span<const InternedSlice> slices);
  void set_duration(size_t i, int64_t duration) { durations_[i] = encode(duration); }
  void set_argument_set(size_t i, uint32_t set);

  // Puts slice `from` at the earlier place `to`, over the one that was there.
  void overwrite(size_t to, size_t from);
  // Puts slice `from` at the earlier place `to`, and moves those in between up by one.
  void move_back(size_t to, size_t from);
  // Keeps at most `size` slices, and no room for more.
  void trim_to(size_t size);

 private:
  // From about two seconds on, a duration is this plus its place in long_durations_.
  static constexpr uint32_t kLongDuration = uint32_t{1} << 31;

  uint32_t encode(int64_t duration) {
    if (duration < kLongDuration) return static_cast<uint32_t>(duration);
    long_durations_.push_back(duration);
    return kLongDuration + static_cast<uint32_t>(long_durations_.size() - 1);
  }

  Column<int64_t> starts_;
  Column<uint32_t> durations_;
  Column<NameId> names_;
  // It stops after the last slice that has any.
  Column<uint32_t> arguments_;
  std::vector<int64_t> long_durations_;
};

}  // namespace sightline
