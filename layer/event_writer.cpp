#include "layer/event_writer.h"

#include "capture/pool/event_entry.h"
#include "layer/flight_log.h"
#include "layer/recorder.h"

namespace sightline::layer {

EventWriter::~EventWriter() {
  if (pool_generation_ == g_hot.pool_generation) journal_.close();
}

void EventWriter::add(const NamedEvent& event, uint32_t capture, InFlight in_flight) {
  const Pool* pool = capture != 0 && capture == g_hot.collecting ? current_pool() : nullptr;
  const FlightLog* log = in_flight == InFlight::kYes ? flight_log() : nullptr;
  if (pool == nullptr && log == nullptr) return;
  const EventEntry entry = pack_event(event, texts_);
  if (log != nullptr)
    log->ring().append(FlightEntry::kEvent, pool != nullptr ? capture : 0, bytes_of(entry), texts_);
  if (pool == nullptr) return;
  if (pool_generation_ != g_hot.pool_generation) {
    journal_ = Journal(BlockKind::kPlatformEvents);
    pool_generation_ = g_hot.pool_generation;
  }
  if (!journal_.append(*pool, EntryType::kEvent, bytes_of(entry), texts_)) pool->count_lost(1, now_ticks());
}

}  // namespace sightline::layer
