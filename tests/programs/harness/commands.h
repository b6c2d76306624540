// Command buffers that know what they hold, and submits that enter it in the ledger.
#pragma once

#include "harness/device.h"
#include "harness/ledger.h"

namespace sightline::harness {

// Has a pool of its own, so each may be recorded on any thread.
class Commands {
 public:
  Commands(Device& device, const Queue& queue, VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);

  VkCommandBuffer handle() const { return handle_; }
  VkCommandPool pool() const { return pool_; }
  const Queue& queue() const { return queue_; }
  Work& work() { return work_; }
  const Work& work() const { return work_; }

  void begin(VkCommandBufferUsageFlags usage = 0, const VkCommandBufferInheritanceInfo* inherited = nullptr);
  void end();
  void free();

  // Orders everything before it, on this queue, with everything after it and with the host.
  void barrier();
  void execute(const Commands& secondary);
  void begin_label(const char* text);
  void end_label();
  void count(std::string_view name) { ++work_.counts[name]; }
  // Says that a profiler has no legal way to time the commands so far, or may choose not to.
  void expect_untimed();
  void allow_untimed();

  // Ends the recording, submits it and waits for it.
  void run();

 private:
  Device& device_;
  Queue queue_;
  VkCommandPool pool_;
  VkCommandBuffer handle_{};
  VkFence fence_{};
  PFN_vkCmdBeginDebugUtilsLabelEXT begin_label_;
  PFN_vkCmdEndDebugUtilsLabelEXT end_label_;
  Work work_;
};

struct TimelinePoint {
  VkSemaphore semaphore{};
  uint64_t value = 0;
};

struct Batch {
  std::vector<const Commands*> buffers;
  TimelinePoint wait;
  TimelinePoint signal;
};

void submit(const Queue& queue, const std::vector<Batch>& batches, VkFence fence = VK_NULL_HANDLE);
void submit2(const Queue& queue, const std::vector<Batch>& batches, VkFence fence = VK_NULL_HANDLE,
             PFN_vkQueueSubmit2 function = vkQueueSubmit2);

void signal_from_host(const Device& device, TimelinePoint point);
void wait_on_host(const Device& device, TimelinePoint point);

}  // namespace sightline::harness
