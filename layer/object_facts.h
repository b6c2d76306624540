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

// What recording needs to know about one device's objects. Any thread may use it.
class ObjectFacts {
 public:
  // Only kinds that name a slice are kept; each has a hook that forgets it.
  void set_name(VkObjectType type, uint64_t handle, std::string_view name);
  std::string name(VkObjectType type, uint64_t handle) const;
  void forget(VkObjectType type, uint64_t handle);

  void set_view_masks(VkRenderPass pass, std::vector<uint32_t> masks);
  uint32_t view_mask(VkRenderPass pass, uint32_t subpass) const;

 private:
  struct Facts {
    std::string name;
    std::vector<uint32_t> view_masks;
  };
  using Key = std::pair<VkObjectType, uint64_t>;

  mutable std::shared_mutex mutex_;
  std::map<Key, Facts> facts_;
};

template <class Handle>
uint64_t id_of(Handle handle) {
  return reinterpret_cast<uint64_t>(handle);
}

}  // namespace sightline::layer
