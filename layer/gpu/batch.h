#pragma once

#include <memory>
#include <string>
#include <vector>

#include "layer/gpu/recording.h"
#include "layer/gpu/result_memory.h"

namespace sightline::layer {

// One run of a recording. Slots belong to the recording, and results to the execution.
struct Execution {
  const Recording* recording;
  // Of its slot 0 in the batch's results.
  uint32_t first_result = 0;
  // Of its first value in the batch's statistics.
  uint32_t first_statistic = 0;
  // False where another execution uses the same slots before these results can be copied.
  bool timed = true;
};

struct QueueLabelChange {
  bool begins;
  std::string text;
};

// One VkSubmitInfo, from its submit until its results have been played.
struct Batch {
  // Places in `results`. The recordings' slots follow.
  enum : uint32_t { kDone, kBegin, kEnd, kOwnResults };

  uint64_t submission = 0;
  uint64_t submit_ticks = 0;
  // When the CPU first saw it finished, or 0.
  uint64_t seen_ticks = 0;
  // The capture that it belongs to, or 0.
  uint32_t capture = 0;
  std::string name;
  bool coarse = false;
  // The driver refused the submit.
  bool failed = false;

  std::vector<std::shared_ptr<Recording>> primaries;
  // Each primary, followed by its secondaries in order.
  std::vector<Execution> executions;
  // The batch's own begin and end.
  SlotRange own_slots;
  // Empty if the batch is untimed. A result that is still 0 was never written.
  ResultMemory::Lease results;
  // Empty unless its commands have statistics queries and a capture may want them.
  ResultMemory::Lease statistics;
  // Labels of the queue that change after this batch and before the next.
  std::vector<QueueLabelChange> later_labels;
};

}  // namespace sightline::layer
