#include "capture/perfetto/clocks.h"

#include <algorithm>
#include <deque>

#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// Real snapshots have under ten, and real chains two or three. Without limits the work would be quadratic.
constexpr size_t kClocksPerSnapshot = 256;
constexpr int kLongestChain = 64;

struct ClockReading {
  uint32_t clock = 0;
  int64_t time = 0;
  int64_t unit = 1;
  bool is_incremental = false;
};

std::vector<ClockReading> readings_in(std::string_view snapshot) {
  std::vector<ClockReading> readings;
  for (Field field(snapshot); field.next() && readings.size() < kClocksPerSnapshot;) {
    if (field.number() != clock_snapshot::kClocks) continue;
    const auto value = [&](uint32_t number) { return static_cast<int64_t>(uint_in(field.bytes(), number)); };
    const int64_t unit = std::max<int64_t>(value(clock_snapshot::kUnitMultiplier), 1);
    if (const auto time = scale_time(value(clock_snapshot::kTimestamp), unit)) {
      readings.push_back({uint32_in(field.bytes(), clock_snapshot::kClockId), *time, unit,
                          value(clock_snapshot::kIsIncremental) != 0});
    }
  }
  return readings;
}

// The latest of the sorted items at or before the time, else the first.
template <class Item, class TimeOf>
const Item& nearest_before(const std::vector<Item>& items, int64_t time, TimeOf time_of) {
  return *std::prev(std::partition_point(items.begin() + 1, items.end(),
                                         [&](const Item& item) { return time_of(item) <= time; }));
}

std::optional<int64_t> if_plausible(bool overflowed, int64_t time) {
  if (overflowed || time >= kLatestTime || time <= -kLatestTime) return std::nullopt;
  return time;
}

}  // namespace

std::optional<int64_t> add_times(int64_t a, int64_t b) {
  int64_t sum = 0;
  const bool overflowed = __builtin_add_overflow(a, b, &sum);
  return if_plausible(overflowed, sum);
}

std::optional<int64_t> scale_time(int64_t count, int64_t unit) {
  int64_t product = 0;
  const bool overflowed = __builtin_mul_overflow(count, unit, &product);
  return if_plausible(overflowed, product);
}

void GlobalClocks::add_snapshot(std::string_view snapshot) {
  const uint32_t named_primary = uint32_in(snapshot, clock_snapshot::kPrimaryTraceClock);
  if (named_primary != 0 && !primary_) primary_ = named_primary;
  std::map<uint32_t, int64_t> times;
  for (const ClockReading& reading : readings_in(snapshot)) {
    if (belongs_to_sequence(reading.clock)) continue;
    times[reading.clock] = reading.time;
    units_[reading.clock] = reading.unit;
  }
  if (times.size() > 1) snapshots_.push_back(std::move(times));
}

void GlobalClocks::finish_snapshots() {
  std::map<uint32_t, std::vector<size_t>> snapshots_with;
  for (size_t i = 0; i < snapshots_.size(); ++i) {
    for (const auto& entry : snapshots_[i]) snapshots_with[entry.first].push_back(i);
  }
  // Breadth first from the primary clock, so that each clock takes its shortest way there.
  for (std::deque<std::pair<uint32_t, int>> reached{{primary(), 0}}; !reached.empty(); reached.pop_front()) {
    const auto [target, distance] = reached.front();
    if (distance == kLongestChain) break;
    for (const size_t i : snapshots_with[target]) {
      for (const auto& [clock, time] : snapshots_[i]) {
        if (clock == primary()) continue;
        const auto [step, is_new] = steps_.try_emplace(clock, Step{target, {}});
        if (is_new) reached.emplace_back(clock, distance + 1);
        if (step->second.next_clock == target)
          step->second.times.emplace_back(time, snapshots_[i].at(target));
      }
    }
  }
  for (auto& entry : steps_) std::sort(entry.second.times.begin(), entry.second.times.end());
  snapshots_.clear();
}

int64_t GlobalClocks::unit_of(uint32_t clock) const {
  const auto found = units_.find(clock);
  return found != units_.end() ? found->second : 1;
}

std::optional<int64_t> GlobalClocks::convert(uint32_t clock, int64_t nanoseconds) {
  std::optional<int64_t> time = add_times(nanoseconds, 0);
  for (auto step = steps_.find(clock); time && step != steps_.end(); step = steps_.find(clock)) {
    const auto& [from, to] =
        nearest_before(step->second.times, *time, [](const auto& pair) { return pair.first; });
    time = add_times(*time - from, to);
    clock = step->second.next_clock;
  }
  if (!first_final_clock_) first_final_clock_ = clock;
  if (clock != *first_final_clock_) untied_ = clock != primary() ? clock : *first_final_clock_;
  return time;
}

std::optional<SequenceClocks::Anchor> SequenceClocks::Clock::follow(int64_t time) const {
  const Anchor& anchor = nearest_before(anchors, time, [](const Anchor& item) { return item.time; });
  const auto global_time = add_times(time - anchor.time, anchor.global_time);
  if (!global_time) return std::nullopt;
  return Anchor{time, anchor.global_clock, *global_time};
}

void SequenceClocks::add_snapshot(std::string_view snapshot, const GlobalClocks& global) {
  const std::vector<ClockReading> readings = readings_in(snapshot);
  if (readings.empty()) return;
  // The best tie is a global clock that leads somewhere, then any global one, then an earlier one of ours.
  Anchor tie{0, readings[0].clock, readings[0].time};
  int best = 0;
  for (const ClockReading& reading : readings) {
    std::optional<Anchor> candidate = Anchor{0, reading.clock, reading.time};
    int quality = global.leads_to_primary(reading.clock) ? 3 : 2;
    if (belongs_to_sequence(reading.clock)) {
      const auto known = clocks_.find(reading.clock);
      candidate = known != clocks_.end() ? known->second.follow(reading.time) : std::nullopt;
      quality = 1;
    }
    if (!candidate || quality <= best) continue;
    tie = *candidate;
    best = quality;
  }
  for (const ClockReading& reading : readings) {
    if (!belongs_to_sequence(reading.clock)) continue;
    Clock& clock = clocks_[reading.clock];
    // A clock that starts over forgets its past.
    if (reading.is_incremental || (!clock.anchors.empty() && reading.time <= clock.anchors.back().time)) {
      clock.anchors.clear();
    }
    clock.unit = reading.unit;
    clock.is_incremental = reading.is_incremental;
    clock.latest = reading.time;
    clock.anchors.push_back({reading.time, tie.global_clock, tie.global_time});
  }
}

std::optional<int64_t> SequenceClocks::convert(uint32_t clock, uint64_t timestamp, GlobalClocks& global) {
  const auto count = static_cast<int64_t>(timestamp);
  if (!belongs_to_sequence(clock)) {
    const auto time = scale_time(count, global.unit_of(clock));
    return time ? global.convert(clock, *time) : std::nullopt;
  }
  const auto found = clocks_.find(clock);
  if (found == clocks_.end()) return std::nullopt;
  Clock& own = found->second;
  std::optional<int64_t> time = scale_time(count, own.unit);
  if (time && own.is_incremental) time = add_times(own.latest, *time);
  if (!time) return std::nullopt;
  own.latest = *time;
  const auto anchor = own.follow(*time);
  return anchor ? global.convert(anchor->global_clock, anchor->global_time) : std::nullopt;
}

void SequenceClocks::forget_incremental() {
  std::erase_if(clocks_, [](const auto& entry) { return entry.second.is_incremental; });
}

}  // namespace sightline::perfetto
