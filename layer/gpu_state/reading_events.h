// Turns what is known of one device into the events of its tracks and facts.
#pragma once

#include <functional>
#include <set>

#include "capture/records.h"
#include "layer/gpu_state/probe.h"

namespace sightline::layer {

struct HeapReading {
  bool device_local = false;
  uint64_t allocated = 0;
  // The driver's figures for the process, where it has VK_EXT_memory_budget.
  std::optional<uint64_t> used;
  std::optional<uint64_t> budget;
};

class ReadingEvents {
 public:
  using Receiver = std::function<void(const NamedEvent&)>;

  ReadingEvents(uint32_t device, GpuIdentity gpu) : device_(device), gpu_(std::move(gpu)) {}

  void write_reading(const GpuReading& reading, int64_t time, const Receiver& receiver);
  void write_heap(uint32_t index, const HeapReading& heap, int64_t time, const Receiver& receiver) const;
  // Both are empty until the probe has been opened.
  void write_source(std::string_view source, std::string_view problem, int64_t time,
                    const Receiver& receiver) const;
  // Why figures are missing, from the reading if there is one.
  void write_gaps(const GpuReading* reading, bool has_budget, int64_t time, const Receiver& receiver) const;

 private:
  NamedEvent sample(std::string_view name, std::string_view unit, size_t order, double value, int64_t time,
                    bool is_mean = false) const;

  uint32_t device_;
  GpuIdentity gpu_;
  // A reason, an engine or a kind of memory has a track from when it is first other than 0.
  std::set<std::string> shown_;
};

}  // namespace sightline::layer
