// What the generated hooks call. scripts/generate_layer_hooks.py finds these by name, for a command and its
// aliases. The first parameter stands for the command's device or command buffer.
//
// before_X and after_X watch the call, and may throw. after_X runs only on success.
// around_X makes the call itself, and must not throw.
// awaited_X gives the submission that a successful wait was for, or 0, and must not throw.
#pragma once

#include "layer/device.h"
#include "layer/failure.h"
#include "layer/recorder.h"

namespace sightline::layer {

using Allocator = const VkAllocationCallbacks*;

// device.cpp
void around_vkDestroyDevice(Device& device, Function function, PFN_vkDestroyDevice next, Allocator allocator);

// queue_handlers.cpp
VkResult around_vkQueueSubmit(Device& device, Function function, PFN_vkQueueSubmit next, VkQueue queue,
                              uint32_t count, const VkSubmitInfo* infos, VkFence fence);
VkResult around_vkQueueSubmit2(Device& device, Function function, PFN_vkQueueSubmit2 next, VkQueue queue,
                               uint32_t count, const VkSubmitInfo2* infos, VkFence fence);

VkResult around_vkGetQueryPoolResults(Device& device, Function function, PFN_vkGetQueryPoolResults next,
                                      VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                                      void* data, VkDeviceSize stride, VkQueryResultFlags flags);
void after_vkQueueBeginDebugUtilsLabelEXT(Device& device, VkQueue queue, const VkDebugUtilsLabelEXT* label);
void after_vkQueueEndDebugUtilsLabelEXT(Device& device, VkQueue queue);

// hud/present_handlers.cpp
VkResult around_vkCreateSwapchainKHR(Device& device, Function function, PFN_vkCreateSwapchainKHR next,
                                     const VkSwapchainCreateInfoKHR* info, Allocator allocator,
                                     VkSwapchainKHR* swapchain);
void before_vkDestroySwapchainKHR(Device& device, VkSwapchainKHR swapchain, Allocator);
VkResult around_vkQueuePresentKHR(Device& device, Function function, PFN_vkQueuePresentKHR next,
                                  VkQueue queue, const VkPresentInfoKHR* info);

// sync_handlers.cpp
void after_vkCreateSemaphore(Device& device, const VkSemaphoreCreateInfo* info, Allocator,
                             VkSemaphore* semaphore);
void before_vkDestroySemaphore(Device& device, VkSemaphore semaphore, Allocator);
void before_vkSignalSemaphore(Device& device, const VkSemaphoreSignalInfo* info);
void before_vkAcquireNextImageKHR(Device& device, VkSwapchainKHR, uint64_t, VkSemaphore semaphore, VkFence,
                                  uint32_t*);
void before_vkAcquireNextImage2KHR(Device& device, const VkAcquireNextImageInfoKHR* info, uint32_t*);
void before_vkResetFences(Device& device, uint32_t count, const VkFence* fences);
void before_vkDestroyFence(Device& device, VkFence fence, Allocator);
uint64_t awaited_vkWaitForFences(Device& device, uint32_t count, const VkFence* fences, VkBool32 all,
                                 uint64_t);
uint64_t awaited_vkWaitSemaphores(Device& device, const VkSemaphoreWaitInfo* info, uint64_t);
uint64_t awaited_vkQueueWaitIdle(Device& device, VkQueue queue);

// object_handlers.cpp
void after_vkAllocateMemory(Device& device, const VkMemoryAllocateInfo* info, Allocator,
                            VkDeviceMemory* memory);
void before_vkFreeMemory(Device& device, VkDeviceMemory memory, Allocator);
void after_vkGetDeviceQueue(Device& device, uint32_t family, uint32_t index, VkQueue* queue);
void after_vkGetDeviceQueue2(Device& device, const VkDeviceQueueInfo2* info, VkQueue* queue);

void after_vkCreateCommandPool(Device& device, const VkCommandPoolCreateInfo* info, Allocator,
                               VkCommandPool* pool);
void before_vkDestroyCommandPool(Device& device, VkCommandPool pool, Allocator);
void after_vkResetCommandPool(Device& device, VkCommandPool pool, VkCommandPoolResetFlags);
void after_vkAllocateCommandBuffers(Device& device, const VkCommandBufferAllocateInfo* info,
                                    VkCommandBuffer* buffers);
void before_vkFreeCommandBuffers(Device& device, VkCommandPool pool, uint32_t count,
                                 const VkCommandBuffer* buffers);
void after_vkCreateRenderPass(Device& device, const VkRenderPassCreateInfo* info, Allocator,
                              VkRenderPass* pass);
void after_vkCreateRenderPass2(Device& device, const VkRenderPassCreateInfo2* info, Allocator,
                               VkRenderPass* pass);
void before_vkDestroyRenderPass(Device& device, VkRenderPass pass, Allocator);
void before_vkDestroyFramebuffer(Device& device, VkFramebuffer framebuffer, Allocator);
void before_vkDestroyImageView(Device& device, VkImageView view, Allocator);
void before_vkSetDebugUtilsObjectNameEXT(Device& device, const VkDebugUtilsObjectNameInfoEXT* info);
void before_vkDebugMarkerSetObjectNameEXT(Device& device, const VkDebugMarkerObjectNameInfoEXT* info);

// pipelines/creation_handlers.cpp
void after_vkCreateShaderModule(Device& device, const VkShaderModuleCreateInfo* info, Allocator,
                                VkShaderModule* module);
void before_vkDestroyShaderModule(Device& device, VkShaderModule module, Allocator);
VkResult around_vkCreateGraphicsPipelines(Device& device, Function function,
                                          PFN_vkCreateGraphicsPipelines next, VkPipelineCache cache,
                                          uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                                          Allocator allocator, VkPipeline* pipelines);
VkResult around_vkCreateComputePipelines(Device& device, Function function, PFN_vkCreateComputePipelines next,
                                         VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo* infos, Allocator allocator,
                                         VkPipeline* pipelines);
VkResult around_vkCreateRayTracingPipelinesNV(Device& device, Function function,
                                              PFN_vkCreateRayTracingPipelinesNV next, VkPipelineCache cache,
                                              uint32_t count, const VkRayTracingPipelineCreateInfoNV* infos,
                                              Allocator allocator, VkPipeline* pipelines);
VkResult around_vkCreateRayTracingPipelinesKHR(Device& device, Function function,
                                               PFN_vkCreateRayTracingPipelinesKHR next,
                                               VkDeferredOperationKHR operation, VkPipelineCache cache,
                                               uint32_t count, const VkRayTracingPipelineCreateInfoKHR* infos,
                                               Allocator allocator, VkPipeline* pipelines);
VkResult around_vkCreateShadersEXT(Device& device, Function function, PFN_vkCreateShadersEXT next,
                                   uint32_t count, const VkShaderCreateInfoEXT* infos, Allocator allocator,
                                   VkShaderEXT* shaders);
void before_vkDestroyPipeline(Device& device, VkPipeline pipeline, Allocator);
void before_vkDestroyShaderEXT(Device& device, VkShaderEXT shader, Allocator);
void after_vkDeferredOperationJoinKHR(Device& device, VkDeferredOperationKHR operation);
VkResult around_vkGetDeferredOperationResultKHR(Device& device, Function function,
                                                PFN_vkGetDeferredOperationResultKHR next,
                                                VkDeferredOperationKHR operation);
void before_vkDestroyDeferredOperationKHR(Device& device, VkDeferredOperationKHR operation, Allocator);
void after_vkCreateQueryPool(Device& device, const VkQueryPoolCreateInfo* info, Allocator, VkQueryPool* pool);
void before_vkDestroyQueryPool(Device& device, VkQueryPool pool, Allocator);

// command_handlers.cpp
void after_vkBeginCommandBuffer(CommandBuffer& buffer, const VkCommandBufferBeginInfo* info);
void before_vkEndCommandBuffer(CommandBuffer& buffer);
void after_vkResetCommandBuffer(CommandBuffer& buffer, VkCommandBufferResetFlags);
void before_vkCmdBeginRenderPass(CommandBuffer& buffer, const VkRenderPassBeginInfo* info, VkSubpassContents);
void after_vkCmdBeginRenderPass(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                VkSubpassContents contents);
void before_vkCmdBeginRenderPass2(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                  const VkSubpassBeginInfo*);
void after_vkCmdBeginRenderPass2(CommandBuffer& buffer, const VkRenderPassBeginInfo* info,
                                 const VkSubpassBeginInfo* subpass);
void after_vkCmdNextSubpass(CommandBuffer& buffer, VkSubpassContents contents);
void after_vkCmdNextSubpass2(CommandBuffer& buffer, const VkSubpassBeginInfo* subpass,
                             const VkSubpassEndInfo*);
void after_vkCmdEndRenderPass(CommandBuffer& buffer);
void after_vkCmdEndRenderPass2(CommandBuffer& buffer, const VkSubpassEndInfo*);
void before_vkCmdBeginRendering(CommandBuffer& buffer, const VkRenderingInfo* info);
void after_vkCmdBeginRendering(CommandBuffer& buffer, const VkRenderingInfo* info);
void after_vkCmdEndRendering(CommandBuffer& buffer);
void after_vkCmdEndRendering2(CommandBuffer& buffer, const void*);
void after_vkCmdBeginDebugUtilsLabelEXT(CommandBuffer& buffer, const VkDebugUtilsLabelEXT* label);
void before_vkCmdEndDebugUtilsLabelEXT(CommandBuffer& buffer);
void after_vkCmdDebugMarkerBeginEXT(CommandBuffer& buffer, const VkDebugMarkerMarkerInfoEXT* marker);
void before_vkCmdDebugMarkerEndEXT(CommandBuffer& buffer);
void before_vkCmdBeginQuery(CommandBuffer& buffer, VkQueryPool pool, uint32_t, VkQueryControlFlags);
void before_vkCmdBeginQueryIndexedEXT(CommandBuffer& buffer, VkQueryPool pool, uint32_t query,
                                      VkQueryControlFlags flags, uint32_t);
void before_vkCmdEndQuery(CommandBuffer& buffer, VkQueryPool pool, uint32_t);
void before_vkCmdEndQueryIndexedEXT(CommandBuffer& buffer, VkQueryPool pool, uint32_t query, uint32_t);
void before_vkCmdBindShadersEXT(CommandBuffer& buffer, uint32_t count, const VkShaderStageFlagBits* stages,
                                const VkShaderEXT* shaders);
void around_vkCmdExecuteCommands(CommandBuffer& buffer, Function function, PFN_vkCmdExecuteCommands next,
                                 uint32_t count, const VkCommandBuffer* secondaries);

// Inline, since some programs bind before every draw.
inline void before_vkCmdBindPipeline(CommandBuffer& buffer, VkPipelineBindPoint point,
                                     VkPipeline pipeline) noexcept {
  if (const std::optional<BindPoint> known = bind_point_of(point))
    buffer.bind_pipeline(*known, id_of(pipeline));
}

}  // namespace sightline::layer
