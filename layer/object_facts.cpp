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
  // Some objects go with their pool or swapchain, unseen, so the table needs a limit.
  constexpr size_t kMostObjects = 200'000;
  const bool names_slices = type == VK_OBJECT_TYPE_RENDER_PASS || type == VK_OBJECT_TYPE_FRAMEBUFFER ||
                            type == VK_OBJECT_TYPE_IMAGE_VIEW || type == VK_OBJECT_TYPE_COMMAND_BUFFER;
  if (!names_slices && !keeps_everything_) return;
  const std::lock_guard lock(mutex_);
  if (!names_slices && facts_.size() >= kMostObjects && !facts_.contains({type, handle})) return;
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

void ObjectFacts::set_subpasses(VkRenderPass pass, std::vector<SubpassFacts> subpasses) {
  const auto has_views = [](const SubpassFacts& facts) { return facts.view_mask != 0; };
  if (!keeps_everything_ && std::none_of(subpasses.begin(), subpasses.end(), has_views)) return;
  const std::lock_guard lock(mutex_);
  facts_[{VK_OBJECT_TYPE_RENDER_PASS, id_of(pass)}].subpasses = std::move(subpasses);
}

const SubpassFacts* ObjectFacts::find_subpass(VkRenderPass pass, uint32_t subpass) const {
  const auto found = facts_.find({VK_OBJECT_TYPE_RENDER_PASS, id_of(pass)});
  return found != facts_.end() && subpass < found->second.subpasses.size() ? &found->second.subpasses[subpass]
                                                                           : nullptr;
}

SubpassFacts ObjectFacts::subpass(VkRenderPass pass, uint32_t subpass) const {
  const std::shared_lock lock(mutex_);
  const SubpassFacts* facts = find_subpass(pass, subpass);
  return facts != nullptr ? *facts : SubpassFacts();
}

uint32_t ObjectFacts::view_mask(VkRenderPass pass, uint32_t subpass) const {
  const std::shared_lock lock(mutex_);
  const SubpassFacts* facts = find_subpass(pass, subpass);
  return facts != nullptr ? facts->view_mask : 0;
}

}  // namespace sightline::layer
