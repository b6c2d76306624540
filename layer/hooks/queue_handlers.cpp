#include "layer/hooks/handlers.h"
#include "layer/hooks/key_timers.h"
#include "layer/service/runtime.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

// The two submit commands differ only in how they list command buffers.
struct FirstSubmit {
  using Info = VkSubmitInfo;
  using Entry = VkCommandBuffer;

  static std::span<const Entry> entries(const Info& info) {
    return {info.pCommandBuffers, info.commandBufferCount};
  }
  static VkCommandBuffer buffer_of(Entry entry) { return entry; }
  static Entry entry_for(VkCommandBuffer buffer) { return buffer; }
  static Info with_entries(Info info, std::span<const Entry> entries) {
    info.pCommandBuffers = entries.data();
    info.commandBufferCount = static_cast<uint32_t>(entries.size());
    return info;
  }
  static void classify(const Info& info, BatchRequest& request) {
    const auto* protection =
        find_in_chain<VkProtectedSubmitInfo>(info.pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    request.is_protected = protection != nullptr && protection->protectedSubmit != 0;
    // It holds a mask for each command buffer, and the program's chain is not ours to change.
    request.wrapped_from_outside =
        find_in_chain<void>(info.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) != nullptr;
  }
  template <class Wait, class Signal>
  static void visit_semaphores(const Info& info, Wait wait, Signal signal) {
    const auto* found = find_in_chain<VkTimelineSemaphoreSubmitInfo>(
        info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkTimelineSemaphoreSubmitInfo values = found != nullptr ? *found : VkTimelineSemaphoreSubmitInfo{};
    const auto value = [](const uint64_t* list, uint32_t count, uint32_t i) {
      return list != nullptr && i < count ? list[i] : 0;
    };
    for (uint32_t i = 0; i < info.waitSemaphoreCount; ++i) {
      wait({info.pWaitSemaphores[i], value(values.pWaitSemaphoreValues, values.waitSemaphoreValueCount, i)});
    }
    for (uint32_t i = 0; i < info.signalSemaphoreCount; ++i) {
      signal({info.pSignalSemaphores[i],
              value(values.pSignalSemaphoreValues, values.signalSemaphoreValueCount, i)});
    }
  }
};

struct SecondSubmit {
  using Info = VkSubmitInfo2;
  using Entry = VkCommandBufferSubmitInfo;

  static std::span<const Entry> entries(const Info& info) {
    return {info.pCommandBufferInfos, info.commandBufferInfoCount};
  }
  static VkCommandBuffer buffer_of(const Entry& entry) { return entry.commandBuffer; }
  static Entry entry_for(VkCommandBuffer buffer) {
    return {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr, buffer, 0};
  }
  static Info with_entries(Info info, std::span<const Entry> entries) {
    info.pCommandBufferInfos = entries.data();
    info.commandBufferInfoCount = static_cast<uint32_t>(entries.size());
    return info;
  }
  static void classify(const Info& info, BatchRequest& request) {
    request.is_protected = (info.flags & VK_SUBMIT_PROTECTED_BIT) != 0;
  }
  template <class Wait, class Signal>
  static void visit_semaphores(const Info& info, Wait wait, Signal signal) {
    for (const auto& use : std::span(info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount))
      wait({use.semaphore, use.value});
    for (const auto& use : std::span(info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount))
      signal({use.semaphore, use.value});
  }
};

// The program's batches with our command buffers in them. The constructor takes all the memory, so that
// nothing can fail once the timeline expects the batches.
template <class Command>
class WrappedSubmit {
 public:
  using Info = typename Command::Info;
  using Entry = typename Command::Entry;

  explicit WrappedSubmit(std::span<const Info> originals)
      : originals_(originals), requests_(originals.size()) {
    size_t buffer_count = 0;
    for (const Info& info : originals) buffer_count += Command::entries(info).size();
    buffers_.reserve(buffer_count);
    entries_.reserve(2 * buffer_count + originals.size());
    infos_.reserve(3 * originals.size());
    for (size_t i = 0; i < originals.size(); ++i) {
      const size_t first = buffers_.size();
      for (const Entry& entry : Command::entries(originals[i])) buffers_.push_back(Command::buffer_of(entry));
      requests_[i].buffers = std::span(buffers_).subspan(first);
      Command::classify(originals[i], requests_[i]);
    }
  }

  std::span<BatchRequest> requests() { return requests_; }

  std::span<const Info> apply_insertions() {
    for (size_t i = 0; i < originals_.size(); ++i) {
      const std::vector<Insertion>& insertions = requests_[i].insertions;
      if (requests_[i].wrapped_from_outside && !insertions.empty()) {
        add_own_batch(originals_[i], std::span(insertions).first(1));
        infos_.push_back(originals_[i]);
        add_own_batch(originals_[i], std::span(insertions).subspan(1));
      } else {
        add_batch(originals_[i], insertions);
      }
    }
    return infos_;
  }

 private:
  void add_own_batch(const Info& neighbour, std::span<const Insertion> insertions) {
    const size_t first = entries_.size();
    for (const Insertion& insertion : insertions) entries_.push_back(Command::entry_for(insertion.buffer));
    infos_.push_back(Command::with_entries({neighbour.sType}, std::span(entries_).subspan(first)));
  }

  void add_batch(const Info& original, std::span<const Insertion> insertions) {
    const size_t first = entries_.size();
    const std::span<const Entry> own = Command::entries(original);
    for (size_t place = 0; place <= own.size(); ++place) {
      for (; !insertions.empty() && insertions[0].place == place; insertions = insertions.subspan(1)) {
        entries_.push_back(Command::entry_for(insertions[0].buffer));
      }
      if (place < own.size()) entries_.push_back(own[place]);
    }
    infos_.push_back(Command::with_entries(original, std::span(entries_).subspan(first)));
  }

  std::span<const Info> originals_;
  std::vector<BatchRequest> requests_;
  std::vector<VkCommandBuffer> buffers_;
  std::vector<Entry> entries_;
  std::vector<Info> infos_;
};

template <class Command>
void link_submit(Device& device, const SyncLinks::Submit& submit,
                 std::span<const typename Command::Info> infos, const DeviceTimeline::Ticket& ticket) {
  std::vector<Dependency> found;
  device.links.add_submit(submit);
  for (const auto& info : infos) {
    Command::visit_semaphores(
        info, [&](SemaphoreUse use) { device.links.add_wait(submit, use, found); },
        [&](SemaphoreUse use) { device.links.add_signal(submit, use, found); });
  }
  if (!found.empty()) device.timeline->add_dependencies(found, ticket);
}

template <class Command, class Next>
VkResult submit(Device& device, Function function, Next next, VkQueue queue,
                std::span<const typename Command::Info> infos, VkFence fence) noexcept {
  std::optional<WrappedSubmit<Command>> wrapped;
  DeviceTimeline::Ticket ticket;
  guarded([&] {
    ticket = device.timeline->begin_submit(queue, wrapped.emplace(infos).requests());
    infos = wrapped->apply_insertions();
    // Before the driver has it, since another thread's wait can end at once.
    if (ticket.submission != 0)
      link_submit<Command>(device, {queue, ticket.submission, fence}, infos, ticket);
  });
  const VkResult result = next(queue, static_cast<uint32_t>(infos.size()), infos.data(),
                               fence != VK_NULL_HANDLE ? fence : ticket.own_fence);
  const uint64_t end = now_ticks();
  if (ticket.submission != 0) {
    bool fence_submitted = result == VK_SUCCESS;
    if (fence_submitted && fence != VK_NULL_HANDLE && ticket.own_fence != VK_NULL_HANDLE) {
      fence_submitted = next(queue, 0, nullptr, ticket.own_fence) == VK_SUCCESS;
    }
    guarded([&] { device.timeline->end_submit(queue, ticket, result == VK_SUCCESS, fence_submitted); });
  }
  // Last: a capture that holds this submit then also holds all the GPU work that had finished before it.
  if (ticket.ticks != 0) record_key_call(function, ticket.ticks, end, ticket.capture != 0, ticket.submission);
  device.timeline->check_result(result);
  return result;
}

}  // namespace

VkResult around_vkQueueSubmit(Device& device, Function function, PFN_vkQueueSubmit next, VkQueue queue,
                              uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  return submit<FirstSubmit>(device, function, next, queue, {infos, count}, fence);
}

VkResult around_vkQueueSubmit2(Device& device, Function function, PFN_vkQueueSubmit2 next, VkQueue queue,
                               uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  return submit<SecondSubmit>(device, function, next, queue, {infos, count}, fence);
}

// Programs poll this in loops; only a call that may block is worth a slice.
VkResult around_vkGetQueryPoolResults(Device& device, Function function, PFN_vkGetQueryPoolResults next,
                                      VkQueryPool pool, uint32_t first, uint32_t count, size_t size,
                                      void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if ((flags & VK_QUERY_RESULT_WAIT_BIT) == 0) {
    const CallTimer timer(function, CallTimer::kOptional);
    const VkResult result = next(device.handle, pool, first, count, size, data, stride, flags);
    timer.stop();
    device.timeline->check_result(result);
    return result;
  }
  const WaitTimer timer(function);
  const VkResult result = next(device.handle, pool, first, count, size, data, stride, flags);
  timer.stop(device, result);
  return result;
}

void after_vkQueueBeginDebugUtilsLabelEXT(Device& device, VkQueue queue, const VkDebugUtilsLabelEXT* label) {
  device.timeline->change_queue_label(
      queue, {true, std::string(label_text(label != nullptr ? label->pLabelName : nullptr))});
}

void after_vkQueueEndDebugUtilsLabelEXT(Device& device, VkQueue queue) {
  device.timeline->change_queue_label(queue, {false, {}});
}

}  // namespace sightline::layer
