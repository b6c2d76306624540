#include "analysis/slice_roles.h"

#include "capture/timeline/frame_builder.h"

namespace sightline {
namespace {

// By prefix, which takes in the KHR and "2" forms. The first that matches wins.
constexpr std::pair<std::string_view, Role> kCallRoles[] = {
    {"vkCreateGraphicsPipelines", Role::kCompileCall},
    {"vkCreateComputePipelines", Role::kCompileCall},
    {"vkCreateRayTracingPipelines", Role::kCompileCall},
    {"vkCreateShadersEXT", Role::kCompileCall},
    {"vkAllocateMemory", Role::kAllocationCall},
    {"vkWait", Role::kWait},
    {"vkQueueWaitIdle", Role::kIdleWait},
    {"vkDeviceWaitIdle", Role::kIdleWait},
    {"vkAcquireNextImage", Role::kAcquire},
    {"vkQueuePresent", Role::kPresent},
    {"vkQueueSubmit", Role::kSubmit},
    {"vk", Role::kOtherCall},
};

Role role_of_name(const SliceName& name) {
  if (name.category == category::kCompile) return Role::kCompile;
  if (name.category == category::kAllocation) return Role::kAllocation;
  if (name.category == category::kTask) return Role::kTask;
  for (const auto& [prefix, role] : kCallRoles) {
    if (name.text.starts_with(prefix)) return role;
  }
  return Role::kTask;
}

}  // namespace

std::vector<Role> roles_of_names(const Store& store) {
  std::vector<Role> roles(store.name_count());
  for (NameId id = 0; id < roles.size(); ++id) roles[id] = role_of_name(store.name(id));
  return roles;
}

Role delimiter_of(const Track& frames) {
  return frames.info.series == FrameBuilder::kSubmitSeries ? Role::kSubmit : Role::kPresent;
}

}  // namespace sightline
