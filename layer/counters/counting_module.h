// Puts a performance query around the work of each primary command buffer, wherever Vulkan allows one.
#pragma once

#include <atomic>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "layer/counters/counter_pool.h"
#include "layer/device_module.h"
#include "layer/device_table.h"

namespace sightline::layer {

struct CounterPlan {
  // By queue family. Empty if nothing can be counted.
  std::map<uint32_t, std::vector<HardwareCounter>> counters;
  std::vector<std::string> notes;
  // A sentence to add if the driver refuses.
  std::string how_to_unlock;
  bool may_suspend_passes = false;
};

class CountingModule final : public DeviceModule {
 public:
  static constexpr ModuleId kId = ModuleId::kCounters;

  explicit CountingModule(CounterPlan plan) : plan_(std::move(plan)) {}
  ~CountingModule() override;

  void start(Device& device) override;
  void write(BlobWriter& writer) override;
  bool has_unwritten(uint32_t capture) override;
  const DeviceTable& inner() const { return inner_; }

 private:
  using Allocator = const VkAllocationCallbacks*;
  struct Buffer {
    VkCommandPool owner;
    CounterPool* pool;
    // Its query begins with its first work.
    bool is_waiting = false;
    std::shared_ptr<CounterQuery> query;
  };

  void install_hooks(DeviceTable& table);
  Buffer* find(VkCommandBuffer handle);
  void begin_query(VkCommandBuffer handle, Buffer& buffer);
  void give_up(VkCommandBuffer handle, Buffer& buffer, std::string_view which_buffers);

  void after_create_pool(VkDevice, const VkCommandPoolCreateInfo* info, Allocator, VkCommandPool* pool);
  void before_destroy_pool(VkDevice, VkCommandPool pool, Allocator);
  void after_allocate(VkDevice, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* handles);
  void before_free(VkDevice, VkCommandPool, uint32_t count, const VkCommandBuffer* handles);
  template <class Info>
  void after_create_pass(VkDevice, const Info* info, Allocator, VkRenderPass* pass);
  void before_destroy_pass(VkDevice, VkRenderPass pass, Allocator);
  void after_begin(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info);
  void before_end(VkCommandBuffer handle);
  void before_work(VkCommandBuffer handle);
  void before_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo* info, VkSubpassContents contents);
  void before_pass2(VkCommandBuffer handle, const VkRenderPassBeginInfo* info,
                    const VkSubpassBeginInfo* subpass);
  void before_rendering(VkCommandBuffer handle, const VkRenderingInfo* info);
  void before_secondaries(VkCommandBuffer handle);

  const CounterPlan plan_;
  Device* device_ = nullptr;
  DeviceTable inner_{};
  bool holds_lock_ = false;
  CounterNotes notes_;
  std::map<uint32_t, std::unique_ptr<CounterPool>> pools_;
  std::atomic<bool> has_secondaries_{false};

  std::mutex mutex_;
  std::unordered_map<VkCommandPool, CounterPool*> command_pools_;
  std::unordered_map<VkCommandBuffer, Buffer> buffers_;
  std::unordered_set<VkRenderPass> passes_with_subpasses_;

  // For the service thread.
  std::atomic<uint32_t> noted_capture_{0};
  std::atomic<size_t> written_notes_{0};
};

}  // namespace sightline::layer
