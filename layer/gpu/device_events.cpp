#include "layer/gpu/device_events.h"

#include "base/text.h"
#include "layer/flight_log.h"
#include "layer/recorder.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostLiveMarks = 16384;
constexpr size_t kMostLivePasses = 256;
constexpr size_t kLongestContents = 160;

// The first few labels and passes. It runs in every submit, so it looks no further than it must.
void list_passes(const Batch& batch, std::string& text) {
  constexpr size_t kMostActionsSeen = 512;
  size_t seen = 0;
  std::string_view separator = text.empty() ? "" : ": ";
  for (const Execution& execution : batch.executions) {
    for (const Action& action : execution.recording->actions()) {
      const bool is_named = action.kind == ActionKind::kPassBegin || action.kind == ActionKind::kLabelBegin;
      if (++seen > kMostActionsSeen || (is_named && text.size() >= kLongestContents))
        return append(text, " …");
      if (!is_named) continue;
      text += std::exchange(separator, ", ");
      text += execution.recording->text_of(action).substr(0, kLongestContents);
    }
  }
}

}  // namespace

DeviceEvents::~DeviceEvents() {
  if (pool_generation_ == g_hot.pool_generation) journal_.close();
}

bool DeviceEvents::select_capture(uint32_t capture) {
  pool_ = capture != 0 && capture == g_hot.collecting ? current_pool() : nullptr;
  capture_ = pool_ != nullptr ? capture : 0;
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
  if (mark.kind == MarkKind::kLastBoundary) return;
  if (const FlightLog* log = flight_log()) log->ring().append(FlightEntry::kMark, capture_, bytes_of(mark));
  if (!g_hot.metrics_wanted.load(std::memory_order_relaxed) || mark.kind == MarkKind::kDependency) return;
  if (live_.marks.size() >= kMostLiveMarks) live_.overflowed = true;
  if (!live_.overflowed) live_.marks.push_back(mark);
}

void DeviceEvents::add_compile(const Compile& compile) {
  if (!g_hot.metrics_wanted.load(std::memory_order_relaxed)) return;
  if (live_.compiles.size() >= kMostLiveMarks) live_.overflowed = true;
  if (!live_.overflowed) live_.compiles.push_back(compile);
}

void DeviceEvents::add_submitted(uint32_t device, uint32_t queue, const Batch& batch) {
  const FlightLog* log = flight_log();
  if (log == nullptr) return;
  contents_.assign(batch.name, 0, kLongestContents);
  list_passes(batch, contents_);
  log->ring().append(FlightEntry::kSubmittedBatch, 0,
                     bytes_of(SubmittedBatch{batch.submission, device, queue}), contents_);
}

void DeviceEvents::add_zone(const Zone& zone, std::string_view name) {
  if (pool_ != nullptr) append(EntryType::kZone, bytes_of(zone), name);
  if (zone.kind == ZoneKind::kCommand) return;
  if (const FlightLog* log = flight_log())
    log->ring().append(FlightEntry::kZone, capture_, bytes_of(zone), name);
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
