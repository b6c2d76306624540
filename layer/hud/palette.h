// The HUD's colours as pixels of a swapchain. The shader only looks them up, so it knows no format.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <optional>

#include "layer/hud/font.h"

namespace sightline::layer::hud {

enum class Ink : uint8_t {
  kPanel,
  kWell,
  kText,
  kMuted,
  kFrame,
  kCpu,
  kGpu,
  kGood,
  kResource,
  kCompute,
  kProblem,
  kError
};
constexpr size_t kInkCount = 12;

struct Palette {
  uint32_t bytes_per_pixel;
  // Each ink over the panel's colour, from no coverage to full.
  std::array<uint64_t, kInkCount * kCoverageLevels> pixels;
};

// Nothing for a format or a colour space that it does not know.
std::optional<Palette> make_palette(VkFormat format, VkColorSpaceKHR space);

}  // namespace sightline::layer::hud
