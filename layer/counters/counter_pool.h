// One queue family's performance queries. It is a single pool, because drivers count for only one at a time.
#pragma once

#include <memory>
#include <mutex>

#include "layer/counters/counter_choice.h"
#include "layer/event_writer.h"

namespace sightline::layer {

struct Device;
class CommandBuffer;

// What a capture's reader should know about its counters. Each is said once, and put into every later
// capture.
class CounterNotes {
 public:
  void add(std::string_view sentence);
  std::vector<std::string> since(size_t first);

 private:
  std::mutex mutex_;
  std::vector<std::string> sentences_;
};

class CounterQuery;

class CounterPool {
 public:
  // Null if the driver refuses.
  static std::unique_ptr<CounterPool> create(Device& device, uint32_t family,
                                             std::vector<HardwareCounter> counters, CounterNotes& notes);
  CounterPool(Device& device, VkQueryPool pool, std::vector<HardwareCounter> counters, CounterNotes& notes);
  CounterPool(const CounterPool&) = delete;
  ~CounterPool();

  bool spans_whole_buffers() const;

  // Outside a render pass. Null, and nothing recorded, if no query is free.
  std::shared_ptr<CounterQuery> begin(CommandBuffer& buffer);
  // Without `is_complete`, the query is ended and its results are never shown.
  void end(CommandBuffer& buffer, const std::shared_ptr<CounterQuery>& query, bool is_complete);

 private:
  friend class CounterQuery;

  Device& device_;
  VkQueryPool pool_;
  std::vector<HardwareCounter> counters_;
  CounterNotes& notes_;
  // Under the device timeline's lock.
  EventWriter writer_;
  std::mutex mutex_;
  std::vector<uint32_t> free_;
};

}  // namespace sightline::layer
