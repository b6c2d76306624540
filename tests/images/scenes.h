// What the test program draws. Each scene has two passes. The first clears and paints one rectangle. The
// second paints another, which lies behind the first, and lets its depth be discarded.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <string_view>
#include <vector>

namespace sightline::scenes {

enum class Api : uint8_t { kDynamic, kPass1, kPass2 };
enum class Quirk : uint8_t {
  kNone,
  kImageless,
  // Each pass is spread over two primary buffers.
  kSuspended,
  kInSecondary,
  kDrawsInSecondary,
  // Depth and stencil are in layouts of their own, if the device is created with that feature.
  kSeparateLayouts,
  kSlices,
  kTransientDepth,
  kExternalColour,
};

struct Scene {
  std::string_view group;
  const char* name;
  VkFormat colour = VK_FORMAT_R8G8B8A8_UNORM;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  Api api = Api::kDynamic;
  Quirk quirk = Quirk::kNone;
  // Draws cover the first half of the samples.
  uint32_t samples = 1;
  bool resolves = false;
  // Otherwise it clears the rectangles, which spares the driver a compilation and ignores depth.
  bool draws = false;
  uint32_t first_layer = 0;
  uint32_t layers = 1;
  uint32_t view_mask = 0;
  uint32_t level = 0;
  VkExtent2D size{41, 23};
};

struct Paint {
  std::array<float, 4> colour;
  float depth;
  uint32_t stencil;
  // Without multiview, it lies one pixel further right in each further layer.
  VkRect2D area;
};

constexpr Paint kBackground{{0.25F, 0.5F, 0.75F, 1}, 0.75F, 3, {}};
constexpr Paint kPaints[] = {{{4, -0.5F, 0.125F, 1}, 0.25F, 7, {{3, 2}, {12, 9}}},
                             {{0, 1, 0.375F, 0}, 0.5F, 200, {{10, 6}, {20, 15}}}};
// Draws add this to blue for each frame, from a buffer, so that a reused recording differs from frame to
// frame.
constexpr float kBluePerFrame = 0.03125F;
// Integer formats hold the colours' magnitudes times this.
constexpr float kIntegerScale = 1000;

inline bool has_stencil(VkFormat format) {
  return format >= VK_FORMAT_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT;
}

inline std::vector<Scene> all_scenes() {
  constexpr VkFormat kRgba = VK_FORMAT_R8G8B8A8_UNORM;
  constexpr VkFormat kHalf = VK_FORMAT_R16G16B16A16_SFLOAT;
  constexpr VkFormat kDepth = VK_FORMAT_D32_SFLOAT;
  constexpr VkFormat kBoth = VK_FORMAT_D32_SFLOAT_S8_UINT;
  const auto drawn = [](Scene scene) {
    scene.draws = true;
    return scene;
  };
  const auto layered = [](Scene scene, uint32_t view_mask = 0) {
    scene.first_layer = 1;
    scene.layers = 3;
    scene.view_mask = view_mask;
    return scene;
  };
  return {
      {"formats", "rgba8", kRgba, VK_FORMAT_D16_UNORM},
      {"formats", "bgra8 srgb", VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_X8_D24_UNORM_PACK32},
      {"formats", "r8", VK_FORMAT_R8_UNORM, VK_FORMAT_D24_UNORM_S8_UINT},
      {"formats", "rg8 snorm", VK_FORMAT_R8G8_SNORM, kDepth},
      {"formats", "abgr10", VK_FORMAT_A2B10G10R10_UNORM_PACK32, kBoth},
      {"formats", "argb10", VK_FORMAT_A2R10G10B10_UNORM_PACK32},
      {"formats", "565", VK_FORMAT_R5G6B5_UNORM_PACK16},
      {"formats", "packed float", VK_FORMAT_B10G11R11_UFLOAT_PACK32},
      {"formats", "rg16", VK_FORMAT_R16G16_UNORM},
      {"formats", "half", kHalf},
      {"formats", "r32 float", VK_FORMAT_R32_SFLOAT},
      {"formats", "rgba32 float", VK_FORMAT_R32G32B32A32_SFLOAT},
      {"formats", "rg32 uint", VK_FORMAT_R32G32_UINT},

      drawn({"passes", "pass 1", kRgba, kBoth, Api::kPass1}),
      {"passes", "pass 2", kRgba, kBoth, Api::kPass2},
      {"passes", "imageless", kRgba, kDepth, Api::kPass2, Quirk::kImageless},
      {"passes", "suspended", kRgba, kDepth, Api::kDynamic, Quirk::kSuspended},
      {"passes", "in secondary", kRgba, kDepth, Api::kDynamic, Quirk::kInSecondary},
      {"passes", "draws in secondary", kRgba, kDepth, Api::kPass1, Quirk::kDrawsInSecondary},
      {"passes", "separate", kRgba, kBoth, Api::kDynamic, Quirk::kSeparateLayouts},
      {"passes", "separate in pass 2", kRgba, kBoth, Api::kPass2, Quirk::kSeparateLayouts},
      layered({"passes", "layers", kRgba, kDepth}),
      layered({"passes", "layers in pass 1", kRgba, kDepth, Api::kPass1}),
      layered({"passes", "views", kRgba, kDepth}, 0b101),
      layered({"passes", "views in pass 1", kRgba, kDepth, Api::kPass1}, 0b101),
      layered({"passes", "views in pass 2", kRgba, kDepth, Api::kPass2}, 0b011),
      layered({"passes", "slices", kRgba, VK_FORMAT_UNDEFINED, Api::kDynamic, Quirk::kSlices}),
      {.group = "passes", .name = "level", .depth = kDepth, .level = 2},

      drawn({"samples", "samples", kHalf, kBoth, Api::kDynamic, Quirk::kNone, 4, true}),
      drawn({"samples", "samples in pass 1", kRgba, kBoth, Api::kPass1, Quirk::kNone, 4, true}),
      {"samples", "samples in secondary", kRgba, kDepth, Api::kDynamic, Quirk::kInSecondary, 4},
      layered({"samples", "samples in layers", kRgba, VK_FORMAT_D16_UNORM, Api::kPass2, Quirk::kNone, 4}),

      {"obstacles", "transient", kRgba, kDepth, Api::kPass1, Quirk::kTransientDepth},
      {"obstacles", "unknown", VK_FORMAT_B4G4R4A4_UNORM_PACK16},
      {"obstacles", "external", kRgba, VK_FORMAT_UNDEFINED, Api::kDynamic, Quirk::kExternalColour},

      drawn({"plain", "plain", kRgba, kDepth}),
      {.group = "large", .name = "large", .size = {600, 600}},
  };
}

}  // namespace sightline::scenes
