// Records the steps of a copy, each of which waits for all before it.
#pragma once

#include <span>

#include "layer/device_table.h"

namespace sightline::layer::images {

inline VkImageMemoryBarrier layout_change(VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                                          VkImageLayout to) {
  return {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          nullptr,
          VK_ACCESS_MEMORY_WRITE_BIT,
          VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
          from,
          to,
          VK_QUEUE_FAMILY_IGNORED,
          VK_QUEUE_FAMILY_IGNORED,
          image,
          range};
}

struct CopySteps {
  const DeviceTable& next;
  VkCommandBuffer commands;

  void barrier(std::span<const VkImageMemoryBarrier> changes) const {
    constexpr VkMemoryBarrier kAll{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                   VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    next.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                              VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &kAll, 0, nullptr,
                              static_cast<uint32_t>(changes.size()), changes.data());
  }
  void barrier(const VkImageMemoryBarrier& change) const { barrier({&change, 1}); }

  void show_to_host() const {
    constexpr VkMemoryBarrier kRead{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_ACCESS_HOST_READ_BIT};
    next.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                              &kRead, 0, nullptr, 0, nullptr);
  }

  // The image is in the layout for a source of copies. `z` is for a 3D one.
  void copy(VkImage image, VkImageSubresourceLayers place, VkExtent2D size, VkBuffer buffer,
            VkDeviceSize offset, int32_t z = 0) const {
    const VkBufferImageCopy region{offset, 0, 0, place, {0, 0, z}, {size.width, size.height, 1}};
    next.vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &region);
  }
};

}  // namespace sightline::layer::images
