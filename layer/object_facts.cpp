#include "layer/object_facts.h"

#include <algorithm>
#include <cstring>
#include <mutex>

namespace sightline::layer {

std::string_view program_text(const char* text) {
  constexpr size_t kLongestText = 1024;
  return text != nullptr ? std::string_view(text, strnlen(text, kLongestText)) : std::string_view();
}

std::string_view label_text(const char* text) {
  const std::string_view given = program_text(text);
  return given.empty() ? "(unnamed)" : given;
}

void ObjectFacts::set_name(VkObjectType type, uint64_t handle, std::string_view name) {
  if (type != VK_OBJECT_TYPE_RENDER_PASS && type != VK_OBJECT_TYPE_FRAMEBUFFER &&
      type != VK_OBJECT_TYPE_IMAGE_VIEW && type != VK_OBJECT_TYPE_COMMAND_BUFFER) {
    return;
  }
  const std::lock_guard lock(mutex_);
  facts_[{type, handle}].name = name;
}

std::string ObjectFacts::name(VkObjectType type, uint64_t handle) const {
  const std::shared_lock lock(mutex_);
  const auto found = facts_.find({type, handle});
  return found != facts_.end() ? found->second.name : std::string();
}

void ObjectFacts::forget(VkObjectType type, uint64_t handle) {
  const std::lock_guard lock(mutex_);
  facts_.erase({type, handle});
}

void ObjectFacts::set_view_masks(VkRenderPass pass, std::vector<uint32_t> masks) {
  if (std::all_of(masks.begin(), masks.end(), [](uint32_t mask) { return mask == 0; })) return;
  const std::lock_guard lock(mutex_);
  facts_[{VK_OBJECT_TYPE_RENDER_PASS, id_of(pass)}].view_masks = std::move(masks);
}

uint32_t ObjectFacts::view_mask(VkRenderPass pass, uint32_t subpass) const {
  const std::shared_lock lock(mutex_);
  const auto found = facts_.find({VK_OBJECT_TYPE_RENDER_PASS, id_of(pass)});
  return found != facts_.end() && subpass < found->second.view_masks.size()
             ? found->second.view_masks[subpass]
             : 0;
}

}  // namespace sightline::layer
