// The objects and commands of one scene.
#pragma once

#include <list>

#include "harness/commands.h"
#include "images/scenes.h"

namespace sightline::scenes {

struct Target {
  VkImage image{};
  VkImageView view{};
  VkFormat format{};
  VkSampleCountFlagBits samples{};
  VkImageUsageFlags usage = 0;
  VkImageCreateFlags flags = 0;
  VkImageAspectFlags aspects = 0;
};

// What the passes of a scene draw into. Those that it lacks have no image.
struct Targets {
  Targets(harness::Device& device, const Scene& scene, bool separate_layouts);

  Target colour;
  Target depth;
  Target resolved;
  VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  VkImageLayout stencil_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
  // The first layer of the colour.
  VkImageView output{};

  std::vector<Target> all() const;
};

bool is_supported(const harness::Device& device, const Scene& scene);
// Colour ends in the layout for shaders, and `index` 1 begins in it.
VkRenderPass create_pass(harness::Device& device, const Scene& scene, const Targets& targets, int index);
VkFramebuffer create_framebuffer(harness::Device& device, const Scene& scene, const Targets& targets,
                                 VkRenderPass pass);
VkPipeline create_painter(harness::Device& device, const Scene& scene, VkPipelineLayout layout,
                          VkRenderPass pass);

// Gives the program's own view of a scene's result.
class Reader {
 public:
  Reader(harness::Device& device, const Scene& scene, VkImageView view);
  void record(VkCommandBuffer commands) const;
  uint64_t hash() const;

 private:
  VkExtent2D size_;
  harness::Buffer pixels_;
  VkPipelineLayout layout_;
  VkPipeline pipeline_{};
  VkDescriptorSet set_{};
};

class Stage {
 public:
  Stage(harness::Device& device, const Scene& scene, bool separate_layouts, VkBuffer more_blue);

  void record(VkCommandBufferUsageFlags usage);
  const std::vector<const harness::Commands*>& primaries() const { return primaries_; }
  const Reader& reader() const { return reader_; }

 private:
  harness::Commands& begin_buffer(VkCommandBufferLevel level,
                                  const VkCommandBufferInheritanceInfo* inherited = nullptr);
  void prepare(VkCommandBuffer commands) const;
  void show_to_shaders(VkCommandBuffer commands) const;
  void begin_pass(VkCommandBuffer commands, int index, VkRenderingFlags flags = 0) const;
  void end_pass(VkCommandBuffer commands) const;
  void paint(VkCommandBuffer commands, int index) const;

  harness::Device& device_;
  Scene scene_;
  VkBuffer more_blue_;
  Targets targets_;
  Reader reader_;
  std::array<VkRenderPass, 2> passes_{};
  VkFramebuffer framebuffer_{};
  VkPipelineLayout layout_{};
  VkPipeline painter_{};
  std::list<harness::Commands> buffers_;
  std::list<harness::Commands>::iterator next_buffer_;
  VkCommandBufferUsageFlags usage_ = 0;
  std::vector<const harness::Commands*> primaries_;
};

}  // namespace sightline::scenes
