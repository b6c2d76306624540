// What copying needs to know about a device's attachments and passes. Any thread may use it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sightline::layer {
struct Device;
}

namespace sightline::layer::images {

struct ImageFacts {
  VkImage handle{};
  VkFormat format{};
  VkExtent2D size{};
  uint32_t samples = 1;
  bool is_3d = false;
  bool is_concurrent = false;
  // As the program asked for it, and as the image has it.
  VkImageUsageFlags asked_usage = 0;
  VkImageUsageFlags usage = 0;
  // Why it cannot be copied, if so.
  std::string_view obstacle;
};

struct ViewFacts {
  ImageFacts image;
  VkFormat format{};
  uint32_t level = 0;
  uint32_t first_layer = 0;
};

// An attachment that some subpass draws or resolves into.
struct PassSlot {
  // Among the render pass's attachments.
  uint32_t index = 0;
  bool is_resolve = false;
  bool may_alias = false;
  bool is_read_only = true;
  // Of the subpasses that use it.
  uint32_t view_mask = 0;
  VkImageLayout final_layout{};
  VkImageLayout final_stencil_layout{};
  VkAttachmentStoreOp store{};
  VkAttachmentStoreOp stencil_store{};
};

struct FramebufferFacts {
  // Empty if it is imageless.
  std::vector<VkImageView> views;
  uint32_t layers = 1;
};

template <class Handle, class Facts>
class FactMap {
 public:
  void set(Handle handle, Facts facts) {
    const std::lock_guard lock(mutex_);
    facts_.insert_or_assign(handle, std::move(facts));
  }
  std::optional<Facts> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = facts_.find(handle);
    return found != facts_.end() ? std::optional(found->second) : std::nullopt;
  }
  std::optional<Facts> remove(Handle handle) noexcept {
    const std::lock_guard lock(mutex_);
    auto removed = facts_.extract(handle);
    return removed ? std::optional(std::move(removed.mapped())) : std::nullopt;
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, Facts> facts_;
};

struct ImageRegistry {
  FactMap<VkImage, ImageFacts> images;
  FactMap<VkImageView, ViewFacts> views;
  FactMap<VkRenderPass, std::vector<PassSlot>> passes;
  FactMap<VkFramebuffer, FramebufferFacts> framebuffers;
};

constexpr std::string_view kUnknownFormat = "Sightline cannot read its format.";
constexpr std::string_view kProtectedImage = "It is protected.";
constexpr std::string_view kDeviceGroup = "The device is a group of several GPUs.";

VkImageAspectFlags aspects_of(VkFormat format);
bool is_read_only_layout(VkImageLayout layout);

// Decides the usage that an image gets, from its create info alone, so that a query of its memory
// requirements agrees with its creation. Nothing for an image that cannot be an attachment.
std::optional<ImageFacts> plan_image(const Device& device, const VkImageCreateInfo& info) noexcept;

std::vector<PassSlot> slots_of(const VkRenderPassCreateInfo& info);
std::vector<PassSlot> slots_of(const VkRenderPassCreateInfo2& info);

}  // namespace sightline::layer::images
