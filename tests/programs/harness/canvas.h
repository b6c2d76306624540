// An image on which draw N adds one to pixel N, so that its pixels tell how often each draw ran.
#pragma once

#include <atomic>

#include "harness/commands.h"

namespace sightline::harness {

enum class PassApi : uint8_t { kRenderPass, kRenderPass2, kDynamic, kDynamicKhr };

struct CanvasSetup {
  PassApi api = PassApi::kDynamic;
  // One for each subpass, within the lowest three bits.
  std::vector<uint32_t> view_masks = {0};
  bool mesh_shader = false;
};

class Canvas {
 public:
  static constexpr uint32_t kSide = 64;
  static constexpr uint32_t kPixels = kSide * kSide;
  static constexpr uint32_t kLayers = 3;

  // Clears the image with a submit of its own.
  Canvas(Device& device, const Queue& queue, CanvasSetup setup = {});

  VkImageView view() const { return view_; }
  VkRenderPass render_pass() const { return render_pass_; }
  VkFramebuffer framebuffer() const { return framebuffer_; }
  // Holds one uint32_t of push constants, for every stage.
  VkPipelineLayout layout() const { return layout_; }

  // Render passes heed only VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT.
  void begin(Commands& commands, VkRenderingFlags flags = 0) const;
  void next_subpass(Commands& commands, VkSubpassContents contents = VK_SUBPASS_CONTENTS_INLINE) const;
  void end(Commands& commands) const;
  // Begins a secondary buffer that continues the subpass.
  void begin_secondary(Commands& commands, VkCommandBufferUsageFlags usage = 0, uint32_t subpass = 0) const;

  void bind(Commands& commands, uint32_t subpass = 0) const;
  // Binds, and records vkCmdDraws, each with a firstVertex of its own.
  void draw(Commands& commands, uint32_t count, uint32_t subpass = 0);
  // A whole pass of one subpass.
  void draw_pass(Commands& commands, uint32_t count);
  // Accounts for a draw that the caller records, and returns the vertex that it must draw.
  uint32_t expect_draw(Commands& commands, std::string_view function, uint32_t subpass = 0);

  // Reads the image back with a submit of its own, and fails the program if a pixel is wrong.
  void verify();

 private:
  void create_image();
  void create_framebuffer();
  void clear();

  Device& device_;
  CanvasSetup setup_;
  Commands own_commands_;
  VkImage image_{};
  VkImageView view_{};
  VkRenderPass render_pass_{};
  VkFramebuffer framebuffer_{};
  VkPipelineLayout layout_{};
  std::vector<VkPipeline> pipelines_;
  PFN_vkCmdBeginRendering begin_rendering_ = vkCmdBeginRendering;
  PFN_vkCmdEndRendering end_rendering_ = vkCmdEndRendering;
  std::atomic<uint32_t> next_id_ = 0;
  std::vector<uint32_t> expected_ = std::vector<uint32_t>(size_t{kPixels} * kLayers);
};

}  // namespace sightline::harness
