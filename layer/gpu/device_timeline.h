// Follows one device's submits and presents, and collects each batch's results once the GPU has finished it.
//
// One mutex guards it all. It is never held across a call that can block, and nothing here waits for the GPU
// while the program runs.
#pragma once

#include <list>
#include <mutex>

#include "layer/gpu/batch_wrapper.h"
#include "layer/gpu/device_events.h"
#include "layer/gpu/sync_links.h"
#include "layer/gpu/windows.h"
#include "layer/thread_times.h"

namespace sightline::layer {

struct BatchRequest {
  std::span<const VkCommandBuffer> buffers;
  bool is_protected = false;
  // Our buffers will go into batches of their own, outside the program's semaphores.
  bool wrapped_from_outside = false;
  // The answer.
  std::vector<Insertion> insertions;
};

// One swapchain's part in a present.
struct PresentRequest {
  VkSwapchainKHR swapchain = VK_NULL_HANDLE;
  bool waits_for_display = false;
  uint32_t refresh_ns = 0;
  // The answer.
  Windows::Present counted{};
};

class DeviceTimeline {
 public:
  // A submit or present that is on its way to the driver.
  struct Ticket {
    uint64_t ticks = 0;
    uint32_t capture = 0;
    uint64_t submission = 0;
    // To be signalled by this submit or one right after it.
    VkFence own_fence = VK_NULL_HANDLE;
  };

  explicit DeviceTimeline(Device& device);

  void add_queue(VkQueue handle, uint32_t family, uint32_t index);
  void name_queue(VkQueue handle, std::string_view name);
  void change_queue_label(VkQueue handle, QueueLabelChange change);
  std::optional<uint32_t> family_of(VkQueue handle);
  // Returns the number of its window.
  uint32_t add_swapchain(VkSwapchainKHR swapchain, VkSurfaceKHR surface);
  void remove_swapchain(VkSwapchainKHR swapchain);

  Ticket begin_submit(VkQueue handle, std::span<BatchRequest> requests);
  void end_submit(VkQueue handle, const Ticket& ticket, bool submitted, bool fence_submitted);
  Ticket begin_present(std::span<PresentRequest> requests);
  void add_dependencies(std::span<const Dependency> dependencies, const Ticket& ticket);
  void add_compile(const Compile& compile);
  void check_result(VkResult result) noexcept;
  bool is_lost() const { return lost_; }

  // Notes which batches have finished, and returns whether any waits to be collected.
  bool observe();
  // The GPU may be idle while the program is between a wait and its next submit. With kQuick, batches that
  // take long to play are left until that submit has given the GPU work again.
  enum class Effort : bool { kQuick, kAll };
  void collect(Effort effort = Effort::kAll);
  bool has_batches_of(uint32_t capture);
  // Makes all that are in flight a part of the capture.
  void adopt_batches(uint32_t capture);
  // Before the device is destroyed.
  void finish();

  // Writes the device and its queues into the capture and the flight recorder.
  void describe();
  void record_calibration();
  LiveEvents take_live_events();

 private:
  struct Queue {
    Queue(DeviceTimeline& timeline, VkQueue queue, meta::Queue facts, Timing timing);

    VkQueue handle;
    meta::Queue description;
    BatchWrapper wrapper;
    Playback playback;
    std::deque<Batch> in_flight;
    // The batches at the front that have been seen finished.
    size_t finished = 0;
    // Of the last batch played.
    uint32_t capture = 0;
    uint64_t end_ticks = 0;
  };

  Queue* find_queue(VkQueue handle);
  bool observe_locked();
  void collect_locked(Effort effort = Effort::kAll);
  void play(Queue& queue, const Batch& batch);
  std::optional<BatchTicks> read_ticks(Queue& queue, const Batch& batch);
  void mark_conflicts(const Queue& own, Batch& batch);
  Mark delimiting_mark(MarkKind kind, uint64_t number, uint64_t ticks, uint64_t awake_ns) const;

  Device& device_;
  meta::Device description_;
  std::atomic<bool> lost_{false};
  std::mutex mutex_;
  TickUnwrapper clock_;
  meta::CpuClockSample cpu_clock_;
  DeviceEvents events_;
  std::list<Queue> queues_;
  Windows windows_;
  AwakeClock awake_clock_;
  std::optional<meta::GpuClockSample> calibration_;
  uint64_t submits_ = 0;
};

}  // namespace sightline::layer
