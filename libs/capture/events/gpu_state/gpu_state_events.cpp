#include "capture/events/gpu_state/gpu_state_events.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "base/text.h"
#include "capture/events/gpu_state/gpu_state_names.h"

namespace sightline {
namespace gpu_state {
namespace {

constexpr size_t kMostTracks = 4096;
constexpr size_t kMostFacts = 256;
constexpr size_t kMostLargest = 32;
constexpr size_t kMostCounts = 1024;
// A stream cannot change what it has written, nor hold a slice back for ever.
constexpr int64_t kLongestWaitForName = 2'000'000'000;

int64_t to_argument(uint64_t count) {
  return static_cast<int64_t>(std::min<uint64_t>(count, INT64_MAX));
}

class Reader final : public EventReader {
 public:
  explicit Reader(EventContext& context) : context_(context) {}

  bool add(const NamedEvent& named, Interval time) override {
    switch (named.event.kind) {
      case kSample:
      case kMeanSample:
        add_sample(named, time.start);
        break;
      case kFact:
        if (named.event.value == 1) {
          fallback_fact_.emplace(named.texts[0], named.texts[1]);
        } else {
          add_fact(named.texts[0], named.texts[1]);
        }
        break;
      case kAllocation:
        add_allocation(named.event, time);
        break;
      case kAllocationName:
        if (const auto known = allocations_.find(named.event.subject); known != allocations_.end())
          known->second.name = named.texts[0];
        break;
      case kLargest:
        add_largest(named, time.start);
        break;
      case kWholeCount:
      case kRealCount:
        add_count(named);
        break;
      case kCountedBuffer:
        add_counted_buffer(named, time);
        break;
      default:
        return false;
    }
    if (context_.history() != SIZE_MAX) release_allocations(time.start - kLongestWaitForName);
    return true;
  }

  void finish() override {
    release_allocations(INT64_MAX);
    const auto has_its_key = [&](const auto& fact) { return fact.first == fallback_fact_->first; };
    if (fallback_fact_ && std::none_of(facts_.begin(), facts_.end(), has_its_key))
      add_fact(fallback_fact_->first, fallback_fact_->second);
    for (const auto& [key, seen] : std::exchange(largest_, {})) {
      const auto& [bytes, name, kind, heap, device] = key;
      const auto track = device_track(
          device, seen.gpu, {.kind = TrackKind::kAsync, .name = "Largest allocations", .order = INT32_MAX});
      const Argument arguments[] = {
          {"bytes", bytes}, {"count", seen.count}, {"heap", int64_t{heap}}, {"kind", std::string_view(kind)}};
      if (track) {
        context_.sink().add_slice(*track, {.text = name, .category = kLargestCategory, .instant = true},
                                  {{seen.time, seen.time}, arguments});
      }
    }
  }

 private:
  struct Allocation {
    Interval time;
    uint32_t thread;
    int64_t bytes;
    std::string name;
  };
  // Bytes, name, kind, heap and device.
  using LargestKey = std::tuple<int64_t, std::string, std::string, uint32_t, uint32_t>;
  struct LargestSeen {
    int64_t time;
    int64_t count;
    std::string gpu;
  };
  struct Count {
    std::string name;
    ArgumentValue value;
    uint32_t queue;
    uint64_t begin;
  };

  std::optional<TrackId> device_track(uint32_t device, std::string_view gpu, TrackInfo info) {
    auto key = std::tuple(device, info.kind, info.name);
    if (const auto known = device_tracks_.find(key); known != device_tracks_.end()) return known->second;
    if (device_tracks_.size() == kMostTracks) {
      context_.sink().add_lost_events(1);
      return std::nullopt;
    }
    info.process = context_.process();
    info.group_rank = rank::kGpuState + device;
    info.group = concat(kGroupPrefix, gpu);
    return device_tracks_.emplace(std::move(key), context_.sink().add_track(info)).first->second;
  }

  // The flight recorder's window can begin between a reading and its record.
  int64_t within_capture(int64_t time) const { return std::max(time, context_.start_time()); }

  void add_sample(const NamedEvent& named, int64_t time) {
    const auto value = std::bit_cast<double>(named.event.value);
    if (!std::isfinite(value)) return context_.sink().add_lost_events(1);
    const auto track = device_track(named.event.subject, named.texts[2],
                                    {.kind = TrackKind::kCounter,
                                     .name = std::string(named.texts[0]),
                                     .order = named.event.thread,
                                     .unit = std::string(named.texts[1]),
                                     .looks_back = named.event.kind == kMeanSample});
    if (track) context_.sink().add_sample(*track, within_capture(time), value);
  }

  void add_fact(std::string_view key, std::string_view value) {
    if (facts_.size() < kMostFacts && facts_.emplace(key, value).second)
      context_.sink().add_fact(context_.process(), key, value);
  }

  void add_allocation(const PlatformEvent& event, Interval time) {
    if (const auto namesake = allocations_.extract(event.subject)) write_allocation(namesake.mapped());
    allocations_.emplace(event.subject, Allocation{time, event.thread, to_argument(event.value), {}});
  }

  void release_allocations(int64_t ended_before) {
    while (!allocations_.empty() && (allocations_.begin()->second.time.end < ended_before ||
                                     allocations_.size() > context_.history())) {
      write_allocation(allocations_.extract(allocations_.begin()).mapped());
    }
  }

  void write_allocation(const Allocation& allocation) {
    const Argument bytes{"bytes", allocation.bytes};
    const std::string_view name = allocation.name;
    context_.sink().add_slice(context_.thread_track(allocation.thread, {}),
                              {name.empty() ? "Unnamed memory" : name, category::kAllocation},
                              {allocation.time, {&bytes, 1}});
  }

  void add_largest(const NamedEvent& named, int64_t time) {
    const PlatformEvent& event = named.event;
    const LargestKey key{to_argument(event.value), named.texts[0], named.texts[1],
                         event.thread % (1U << kHeapBits), event.subject};
    LargestSeen& seen =
        largest_.try_emplace(key, LargestSeen{within_capture(time), 1, std::string(named.texts[2])})
            .first->second;
    seen.count = std::max<int64_t>(seen.count, event.thread >> kHeapBits);
    if (largest_.size() > kMostLargest) largest_.erase(largest_.begin());
  }

  void add_count(const NamedEvent& named) {
    const PlatformEvent& event = named.event;
    const auto real = std::bit_cast<double>(event.value);
    if (event.kind == kRealCount && !std::isfinite(real)) return;
    if (counts_.size() == kMostCounts) counts_.clear();
    counts_.push_back({std::string(named.texts[0]),
                       event.kind == kRealCount ? ArgumentValue(real) : static_cast<int64_t>(event.value),
                       event.subject, event.begin});
  }

  void add_counted_buffer(const NamedEvent& named, Interval time) {
    const PlatformEvent& event = named.event;
    // Those of another buffer are here if that buffer's event was lost, or if two devices write at once.
    const auto own = std::stable_partition(counts_.begin(), counts_.end(), [&](const Count& count) {
      return count.queue != event.subject || count.begin != event.begin;
    });
    std::vector<Argument> arguments;
    for (auto count = own; count != counts_.end(); ++count) arguments.push_back({count->name, count->value});
    auto track = queue_tracks_.find(event.subject);
    if (track == queue_tracks_.end() && queue_tracks_.size() < kMostTracks) {
      TrackInfo info = context_.queue_track_info(event.subject);
      info.kind = TrackKind::kHardwareCounters;
      info.name = "Hardware counters";
      track = queue_tracks_.emplace(event.subject, context_.sink().add_track(info)).first;
    }
    if (track != queue_tracks_.end()) {
      context_.sink().add_slice(
          track->second, {named.texts[0].empty() ? "Command buffer" : named.texts[0], kCountersCategory},
          {time, arguments});
    }
    std::erase_if(counts_, [&](const Count& count) { return count.queue == event.subject; });
  }

  EventContext& context_;
  std::map<std::tuple<uint32_t, TrackKind, std::string>, TrackId> device_tracks_;
  std::map<uint32_t, TrackId> queue_tracks_;
  std::set<std::pair<std::string, std::string>> facts_;
  std::optional<std::pair<std::string, std::string>> fallback_fact_;
  // By number, while a name may still come.
  std::map<uint32_t, Allocation> allocations_;
  std::map<LargestKey, LargestSeen> largest_;
  std::vector<Count> counts_;
};

}  // namespace
}  // namespace gpu_state

std::unique_ptr<EventReader> make_gpu_state_reader(EventContext& context) {
  return std::make_unique<gpu_state::Reader>(context);
}

}  // namespace sightline
