#pragma once

#include <mutex>
#include <unordered_map>

#include "layer/gpu/command_buffer.h"

namespace sightline::layer {

// Owns our state for one device's command buffers. Vulkan's rules give each pool to one thread at a time,
// so only the table of pools needs a lock.
class CommandPools {
 public:
  explicit CommandPools(Device& device) : device_(device) {}
  ~CommandPools();

  void add(VkCommandPool handle, const VkCommandPoolCreateInfo& info);
  void remove(VkCommandPool handle);
  void reset(VkCommandPool handle);
  void add_buffers(const VkCommandBufferAllocateInfo& info, const VkCommandBuffer* handles);
  void remove_buffers(VkCommandPool handle, std::span<const VkCommandBuffer> buffers);

 private:
  struct Pool {
    CommandBuffer::Pool traits;
    std::unordered_map<VkCommandBuffer, CommandBuffer> buffers;
  };

  Pool* find(VkCommandPool handle);
  void forget(VkCommandBuffer buffer);

  Device& device_;
  std::mutex mutex_;
  std::unordered_map<VkCommandPool, Pool> pools_;
};

}  // namespace sightline::layer
