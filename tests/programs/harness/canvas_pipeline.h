// The render passes and pipelines that draw on a Canvas. The device owns them.
#pragma once

#include "harness/canvas.h"

namespace sightline::harness {

constexpr VkFormat kCanvasFormat = VK_FORMAT_R32_SFLOAT;
constexpr VkRect2D kCanvasArea{{0, 0}, {Canvas::kSide, Canvas::kSide}};

// Null for dynamic rendering.
VkRenderPass create_render_pass(Device& device, const CanvasSetup& setup);
VkPipeline create_point_pipeline(Device& device, const CanvasSetup& setup, VkPipelineLayout layout,
                                 VkRenderPass render_pass, uint32_t subpass);

}  // namespace sightline::harness
