#include "recorder.h"

namespace sightline::benchmark {

Recorder::Recorder(const Scene& scene, const Settings& settings) : scene_(scene), settings_(settings) {
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = scene.queue_family};
  check(vkCreateCommandPool(scene.device, &pool, nullptr, &pool_), "create a command pool");
  const VkCommandBufferAllocateInfo buffer{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(scene.device, &buffer, &buffer_), "allocate a command buffer");
  if (!settings.own_timestamps) return;
  timestamps_.resize(settings.draws_per_thread());
  const VkQueryPoolCreateInfo queries{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = static_cast<uint32_t>(timestamps_.size())};
  check(vkCreateQueryPool(scene.device, &queries, nullptr, &queries_), "create a query pool");
}

Recorder::~Recorder() {
  if (queries_ != VK_NULL_HANDLE) vkDestroyQueryPool(scene_.device, queries_, nullptr);
  vkDestroyCommandPool(scene_.device, pool_, nullptr);
}

void Recorder::reset() const {
  check(vkResetCommandPool(scene_.device, pool_, 0), "reset a command pool");
}

void Recorder::record() const {
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(buffer_, &begin), "begin a command buffer");
  if (queries_ != VK_NULL_HANDLE)
    vkCmdResetQueryPool(buffer_, queries_, 0, static_cast<uint32_t>(timestamps_.size()));
  for (uint32_t pass = 0; pass < settings_.passes; ++pass) record_pass(pass);
  check(vkEndCommandBuffer(buffer_), "end a command buffer");
}

void Recorder::record_pass(uint32_t pass) const {
  constexpr VkPipelineStageFlags kOutput = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  const VkImageMemoryBarrier after_last_pass{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                             .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                             .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                             .newLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                             .image = scene_.image,
                                             .subresourceRange = Scene::kWholeImage};
  vkCmdPipelineBarrier(buffer_, kOutput, kOutput, 0, 0, nullptr, 0, nullptr, 1, &after_last_pass);

  const VkRenderingAttachmentInfo target{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = scene_.view,
                                         .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .storeOp = VK_ATTACHMENT_STORE_OP_STORE};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{}, Scene::kExtent},
                                  .layerCount = 1,
                                  .colorAttachmentCount = 1,
                                  .pColorAttachments = &target};
  vkCmdBeginRendering(buffer_, &rendering);
  vkCmdBindPipeline(buffer_, VK_PIPELINE_BIND_POINT_GRAPHICS, scene_.pipeline);
  const auto grid = [](uint32_t cell) { return static_cast<float>(cell % 32) / 16 - 1; };
  for (uint32_t draw = 0; draw < settings_.draws; ++draw) {
    const Corner corner = {grid(draw), grid(draw / 32)};
    vkCmdPushConstants(buffer_, scene_.layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof corner, corner.data());
    vkCmdDraw(buffer_, 3, 1, 0, 0);
    if (queries_ == VK_NULL_HANDLE) continue;
    vkCmdWriteTimestamp(buffer_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_,
                        pass * settings_.draws + draw);
  }
  vkCmdEndRendering(buffer_);
}

void Recorder::read_timestamps() {
  if (queries_ == VK_NULL_HANDLE) return;
  check(vkGetQueryPoolResults(scene_.device, queries_, 0, static_cast<uint32_t>(timestamps_.size()),
                              timestamps_.size() * sizeof(uint64_t), timestamps_.data(), sizeof(uint64_t),
                              VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the timestamps");
}

}  // namespace sightline::benchmark
