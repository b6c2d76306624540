// Which submission a fence or a semaphore's value stands for, so that a wait can be linked to the work that
// it waited for. Where that is not certain there is no link. Any thread may use it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <deque>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

namespace sightline::layer {

struct SemaphoreUse {
  VkSemaphore semaphore;
  // Only for a timeline semaphore.
  uint64_t value;
};

// Between submissions to different queues.
struct Dependency {
  uint64_t waiter;
  uint64_t signaller;
};

class SyncLinks {
 public:
  struct Submit {
    VkQueue queue;
    uint64_t submission;
    VkFence fence;
  };

  void add_submit(const Submit& submit);
  // A submit's waits come before its signals. A wait may also come before the signal that ends it.
  void add_wait(const Submit& submit, SemaphoreUse use, std::vector<Dependency>& found);
  void add_signal(const Submit& submit, SemaphoreUse use, std::vector<Dependency>& found);

  void add_timeline(VkSemaphore semaphore, uint64_t initial_value);
  void forget(VkSemaphore semaphore);
  void forget(std::span<const VkFence> fences, bool destroyed);

  // Each gives a submission, or 0.
  uint64_t behind(VkFence fence) const;
  uint64_t behind(SemaphoreUse use) const;
  uint64_t last_on(VkQueue queue) const;

 private:
  struct Step {
    uint64_t value;
    // 0 for the host.
    uint64_t submission;
    VkQueue queue;
  };
  struct Semaphore {
    bool is_timeline = false;
    // The latest few, by value. The first only says that its value had been reached.
    std::deque<Step> signals;
    std::vector<Step> early_waits;
  };

  static const Step* signal_for(const Semaphore& semaphore, uint64_t value);

  mutable std::mutex mutex_;
  std::unordered_map<VkFence, uint64_t> fences_;
  std::unordered_map<VkSemaphore, Semaphore> semaphores_;
  std::unordered_map<VkQueue, uint64_t> queues_;
};

}  // namespace sightline::layer
