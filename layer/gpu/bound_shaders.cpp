#include "layer/gpu/bound_shaders.h"

#include <algorithm>
#include <bit>

#include "layer/failure.h"

namespace sightline::layer {

void sort_and_drop_repeats(std::vector<uint64_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

void BoundShaders::bind_object(VkShaderStageFlagBits stage, uint64_t handle) {
  const BindPoint point = stage == VK_SHADER_STAGE_COMPUTE_BIT ? BindPoint::kCompute : BindPoint::kGraphics;
  Binding& binding = bound_[static_cast<size_t>(point)];
  const auto place = static_cast<size_t>(std::countr_zero(static_cast<uint32_t>(stage)));
  if (place >= binding.objects.size()) return;
  binding.pipeline = 0;
  binding.has_objects = true;
  binding.objects[place] = handle;
}

void BoundShaders::note_objects(const Binding& binding) noexcept {
  for (const uint64_t handle : binding.objects) {
    if (handle != 0) add(used_objects_, handle);
  }
}

void BoundShaders::add(std::vector<uint64_t>& used, uint64_t handle) noexcept {
  constexpr size_t kFewestWorthSorting = 16384;
  guarded([&] {
    // The list grows with the number of pipelines, not with that of binds.
    if (used.size() == used.capacity() && used.size() >= kFewestWorthSorting) {
      sort_and_drop_repeats(used);
      used.reserve(2 * used.size());
    }
    used.push_back(handle);
  });
}

void BoundShaders::forget_uses() {
  if (!used_pipelines_.empty()) recent_ = {};
  used_pipelines_.clear();
  used_objects_.clear();
}

void BoundShaders::reset() {
  forget_uses();
  bound_ = {};
}

}  // namespace sightline::layer
