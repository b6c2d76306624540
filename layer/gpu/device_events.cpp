#include "layer/gpu/device_events.h"

#include "layer/recorder.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostLiveMarks = 16384;
constexpr size_t kMostLivePasses = 256;

}  // namespace

DeviceEvents::~DeviceEvents() {
  if (pool_generation_ == g_hot.pool_generation) journal_.close();
}

bool DeviceEvents::select_capture(uint32_t capture) {
  pool_ = capture != 0 && capture == g_hot.collecting ? current_pool() : nullptr;
  if (pool_ != nullptr && pool_generation_ != g_hot.pool_generation) {
    journal_ = Journal(BlockKind::kDeviceEvents);
    pool_generation_ = g_hot.pool_generation;
  }
  return pool_ != nullptr;
}

bool DeviceEvents::append(EntryType type, std::string_view fixed, std::string_view text) {
  if ((type != EntryType::kZone || !batch_mark_lost_) && journal_.append(*pool_, type, fixed, text))
    return true;
  pool_->count_lost(1, now_ticks());
  return false;
}

void DeviceEvents::add_mark(const Mark& mark, uint32_t capture) {
  if (select_capture(capture)) {
    const bool appended = append(EntryType::kMark, bytes_of(mark), {});
    if (mark.kind == MarkKind::kBatch) batch_mark_lost_ = !appended;
  }
  if (!g_hot.metrics_wanted.load(std::memory_order_relaxed) || mark.kind == MarkKind::kLastBoundary) return;
  live_.overflowed = live_.marks.size() >= kMostLiveMarks;
  if (!live_.overflowed) live_.marks.push_back(mark);
}

void DeviceEvents::add_zone(const Zone& zone, std::string_view name) {
  if (pool_ != nullptr) append(EntryType::kZone, bytes_of(zone), name);
  if (zone.kind != ZoneKind::kPass || zone.flags != 0 ||
      !g_hot.metrics_wanted.load(std::memory_order_relaxed))
    return;
  auto total = live_.passes.find(name);
  if (total == live_.passes.end()) {
    total =
        live_.passes.try_emplace(std::string(live_.passes.size() < kMostLivePasses ? name : "(other passes)"))
            .first;
  }
  ++total->second.count;
  total->second.gpu_ticks += zone.end - zone.begin;
}

}  // namespace sightline::layer
