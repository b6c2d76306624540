// The pipelines and shader objects that a command buffer has bound, and those that its commands have used.
// Programs bind thousands of times a frame, so only handles are kept, and looked up once for each pass.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace sightline::layer {

enum class BindPoint : uint8_t { kGraphics, kCompute, kRays };
constexpr size_t kBindPoints = 3;

inline std::optional<BindPoint> bind_point_of(VkPipelineBindPoint point) {
  if (point == VK_PIPELINE_BIND_POINT_GRAPHICS) return BindPoint::kGraphics;
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE) return BindPoint::kCompute;
  if (point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR) return BindPoint::kRays;
  return std::nullopt;
}

class BoundShaders {
 public:
  // By the bit of VkShaderStageFlagBits, from vertex to mesh.
  using ShaderObjects = std::array<uint64_t, 8>;

  // A pipeline or shader objects, never both.
  struct Binding {
    uint64_t pipeline = 0;
    bool has_objects = false;
    ShaderObjects objects{};

    bool operator==(const Binding&) const = default;
  };

  const Binding& at(BindPoint point) const { return bound_[static_cast<size_t>(point)]; }
  void bind_pipeline(BindPoint point, uint64_t handle) {
    Binding& binding = bound_[static_cast<size_t>(point)];
    if (binding.has_objects) binding = {};
    binding.pipeline = handle;
  }
  void bind_object(VkShaderStageFlagBits stage, uint64_t handle);

  void note_use(BindPoint point) noexcept {
    const Binding& binding = at(point);
    if (binding.has_objects) return note_objects(binding);
    uint64_t& recent = recent_[binding.pipeline * 0x9E3779B97F4A7C15 >> (64 - kRecentBits)];
    if (recent == binding.pipeline) return;
    recent = binding.pipeline;
    add(used_pipelines_, binding.pipeline);
  }
  // Each may hold a handle several times.
  std::span<const uint64_t> used_pipelines() const { return used_pipelines_; }
  std::span<const uint64_t> used_objects() const { return used_objects_; }
  void forget_uses();
  void reset();

 private:
  static constexpr size_t kRecentBits = 5;

  void note_objects(const Binding& binding) noexcept;
  static void add(std::vector<uint64_t>& used, uint64_t handle) noexcept;

  std::array<Binding, kBindPoints> bound_{};
  std::array<uint64_t, size_t{1} << kRecentBits> recent_{};
  std::vector<uint64_t> used_pipelines_;
  std::vector<uint64_t> used_objects_;
};

void sort_and_drop_repeats(std::vector<uint64_t>& values);

}  // namespace sightline::layer
