#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

namespace sightline::layer {

// Cut to a bounded length. Null is no text.
std::string_view program_text(const char* text);
// The same, but never empty.
std::string_view label_text(const char* text);

struct SubpassFacts {
  uint32_t view_mask = 0;
  // Undefined for an attachment that is not used.
  std::vector<VkFormat> color_formats;
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
};

// What recording needs to know about one device's objects. Any thread may use it.
class ObjectFacts {
 public:
  // For a Frame launch, before any other use. Otherwise only the names that name a slice are kept, and only
  // subpasses with several views. Each kind that is kept has a hook that forgets it.
  void keep_everything() { keeps_everything_ = true; }

  void set_name(VkObjectType type, uint64_t handle, std::string_view name);
  std::string name(VkObjectType type, uint64_t handle) const;
  void forget(VkObjectType type, uint64_t handle);

  void set_subpasses(VkRenderPass pass, std::vector<SubpassFacts> subpasses);
  SubpassFacts subpass(VkRenderPass pass, uint32_t subpass) const;
  uint32_t view_mask(VkRenderPass pass, uint32_t subpass) const;

 private:
  struct Facts {
    std::string name;
    std::vector<SubpassFacts> subpasses;
  };
  using Key = std::pair<VkObjectType, uint64_t>;

  const SubpassFacts* find_subpass(VkRenderPass pass, uint32_t subpass) const;

  bool keeps_everything_ = false;
  mutable std::shared_mutex mutex_;
  std::map<Key, Facts> facts_;
};

template <class Handle>
uint64_t id_of(Handle handle) {
  return reinterpret_cast<uint64_t>(handle);
}

}  // namespace sightline::layer
