// Where one device's marks and zones go: into the capture's pool, the flight recorder and the live metrics.
// Callers serialize access.
#pragma once

#include "capture/pool/pool.h"
#include "layer/gpu/live_events.h"
#include "layer/gpu/playback.h"

namespace sightline::layer {

class DeviceEvents final : public ZoneReceiver {
 public:
  ~DeviceEvents();

  // `capture` is the one that the mark belongs to, or 0.
  void add_mark(const Mark& mark, uint32_t capture);
  // For the zones that follow. Returns whether the capture still takes them.
  bool select_capture(uint32_t capture);
  void add_zone(const Zone& zone, std::string_view name) override;

  // Tells the flight recorder what a batch holds, in case it never finishes.
  void add_submitted(uint32_t device, uint32_t queue, const Batch& batch);
  void add_compile(const Compile& compile);

  LiveEvents take_live_events() { return std::exchange(live_, {}); }

 private:
  bool append(EntryType type, std::string_view fixed, std::string_view text);

  Journal journal_{BlockKind::kDeviceEvents};
  uint32_t pool_generation_ = 0;
  // Null unless the selected capture takes events.
  const Pool* pool_ = nullptr;
  uint32_t capture_ = 0;
  std::string contents_;
  // Zones cannot be placed in time without their batch's mark.
  bool batch_mark_lost_ = false;
  LiveEvents live_;
};

}  // namespace sightline::layer
