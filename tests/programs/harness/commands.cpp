#include "harness/commands.h"

namespace sightline::harness {
namespace {

void note_submit(const std::vector<Batch>& batches) {
  note(key::kSubmits);
  for (const Batch& batch : batches) {
    if (!batch.buffers.empty()) note(key::kBatches);
    for (const Commands* commands : batch.buffers) note_executed(commands->work());
  }
}

uint32_t count_if_set(const TimelinePoint& point) {
  return point.semaphore != VK_NULL_HANDLE ? 1 : 0;
}

VkSemaphoreSubmitInfo describe(const TimelinePoint& point) {
  return {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, point.semaphore, point.value,
          VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
}

}  // namespace

Commands::Commands(Device& device, const Queue& queue, VkCommandBufferLevel level)
    : device_(device),
      queue_(queue),
      pool_(device.create(
          vkCreateCommandPool, vkDestroyCommandPool,
          VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                  VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, queue.family})),
      begin_label_(HARNESS_FUNCTION(device, vkCmdBeginDebugUtilsLabelEXT)),
      end_label_(HARNESS_FUNCTION(device, vkCmdEndDebugUtilsLabelEXT)) {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                         level, 1};
  check(vkAllocateCommandBuffers(device.handle(), &info, &handle_));
}

void Commands::begin(VkCommandBufferUsageFlags usage, const VkCommandBufferInheritanceInfo* inherited) {
  work_ = {};
  const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr, usage, inherited};
  check(vkBeginCommandBuffer(handle_, &info));
}

void Commands::end() {
  if (queue_.timestamp_bits == 0) expect_untimed();
  check(vkEndCommandBuffer(handle_));
}

void Commands::free() {
  vkFreeCommandBuffers(device_.handle(), pool_, 1, &handle_);
  handle_ = VK_NULL_HANDLE;
}

void Commands::barrier() {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0,
                       nullptr, 0, nullptr);
}

void Commands::execute(const Commands& secondary) {
  vkCmdExecuteCommands(handle_, 1, &secondary.handle_);
  work_.add(secondary.work_);
}

void Commands::begin_label(const char* text) {
  const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, text};
  begin_label_(handle_, &label);
  count(key::kLabels);
}

void Commands::end_label() {
  end_label_(handle_);
}

void Commands::expect_untimed() {
  allow_untimed();
  work_.counts[key::kMustBeUntimed] = work_.commands();
}

void Commands::allow_untimed() {
  work_.counts[key::kMayBeUntimed] = work_.commands();
}

void Commands::run() {
  end();
  if (fence_ == VK_NULL_HANDLE) fence_ = device_.create_fence();
  submit(queue_, {{{this}}}, fence_);
  device_.wait(fence_);
}

void submit(const Queue& queue, const std::vector<Batch>& batches, VkFence fence) {
  constexpr VkPipelineStageFlags kStage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  std::vector<std::vector<VkCommandBuffer>> handles(batches.size());
  std::vector<VkTimelineSemaphoreSubmitInfo> values(batches.size());
  std::vector<VkSubmitInfo> infos(batches.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    for (const Commands* commands : batch.buffers) handles[i].push_back(commands->handle());
    const uint32_t waits = count_if_set(batch.wait);
    const uint32_t signals = count_if_set(batch.signal);
    values[i] = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                 nullptr,
                 waits,
                 &batch.wait.value,
                 signals,
                 &batch.signal.value};
    infos[i] = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                waits + signals > 0 ? &values[i] : nullptr,
                waits,
                &batch.wait.semaphore,
                &kStage,
                static_cast<uint32_t>(handles[i].size()),
                handles[i].data(),
                signals,
                &batch.signal.semaphore};
  }
  check(vkQueueSubmit(queue.handle, static_cast<uint32_t>(infos.size()), infos.data(), fence));
  note_submit(batches);
}

void submit2(const Queue& queue, const std::vector<Batch>& batches, VkFence fence,
             PFN_vkQueueSubmit2 function) {
  struct Parts {
    std::vector<VkCommandBufferSubmitInfo> buffers;
    VkSemaphoreSubmitInfo wait;
    VkSemaphoreSubmitInfo signal;
  };
  std::vector<Parts> parts(batches.size());
  std::vector<VkSubmitInfo2> infos(batches.size());
  for (size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    Parts& own = parts[i] = {{}, describe(batch.wait), describe(batch.signal)};
    for (const Commands* commands : batch.buffers) {
      own.buffers.push_back({VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, commands->handle()});
    }
    infos[i] = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                nullptr,
                0,
                count_if_set(batch.wait),
                &own.wait,
                static_cast<uint32_t>(own.buffers.size()),
                own.buffers.data(),
                count_if_set(batch.signal),
                &own.signal};
  }
  check(function(queue.handle, static_cast<uint32_t>(infos.size()), infos.data(), fence));
  note_submit(batches);
}

void signal_from_host(const Device& device, TimelinePoint point) {
  const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, point.semaphore,
                                   point.value};
  check(vkSignalSemaphore(device.handle(), &info));
}

void wait_on_host(const Device& device, TimelinePoint point) {
  const VkSemaphoreWaitInfo info{
      VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &point.semaphore, &point.value};
  check(vkWaitSemaphores(device.handle(), &info, UINT64_MAX));
}

}  // namespace sightline::harness
