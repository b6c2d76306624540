#pragma once

#include <deque>
#include <map>

#include "capture/flight/ring.h"

namespace sightline {

// Follows batches from their submit to their end, to say where the GPU was when a recording stopped.
class UnfinishedWork {
 public:
  void add_submitted(const SubmittedBatch& batch, std::string_view contents);
  void add_mark(const Mark& mark);

  // For each queue, its last finished batch and those still in flight.
  std::vector<meta::Fact> describe(std::span<const meta::Queue> queues) const;

 private:
  struct Batch {
    uint64_t submission;
    // 0 where the device has not presented.
    uint64_t frame;
    std::string contents;
  };
  struct Queue {
    std::optional<Batch> last_finished;
    // After that one. The layer cannot tell whether it finished.
    std::optional<Batch> last_unseen;
    std::deque<Batch> in_flight;
  };

  static std::string describe(const Batch& batch);

  std::map<uint32_t, Queue> queues_;
  std::map<uint32_t, uint64_t> frame_by_device_;
};

}  // namespace sightline
