// Takes presented images for frame captures and thumbnails for streams, before the HUD is drawn.
//
// The program keeps each swapchain to one thread at a time. The mutex guards what they share with each other
// and the service thread, and is not held across a submit or a wait.
#pragma once

#include <deque>
#include <map>

#include "layer/images/image_outbox.h"
#include "layer/images/image_registry.h"
#include "layer/images/present_copy.h"

namespace sightline::layer::images {

// What a swapchain's images will be like. `may_change` is false in a launch that leaves swapchains alone.
ImageFacts plan_swapchain(const Device& device, const VkSwapchainCreateInfoKHR& info,
                          bool may_change) noexcept;

class Presents {
 public:
  Presents(Device& device, StagingMemory& memory, ImageOutbox& outbox, ImageRegistry& registry);
  ~Presents();

  void add_swapchain(VkSwapchainKHR handle, const ImageFacts& facts);
  std::optional<ImageFacts> facts_of(VkSwapchainKHR handle);
  // Waits for our last work on its images, as Vulkan demands.
  void remove_swapchain(VkSwapchainKHR handle);
  // Each submit takes over the present's semaphores and gives it one of ours, so `info` stays one that can be
  // presented even if this throws.
  // `capture` and `ticks` are those of the frames that end here, from just before their end.
  void copy(VkQueue queue, VkPresentInfoKHR& info, std::span<const PresentRequest> requests, uint32_t capture,
            uint64_t ticks);
  // The driver did not take the present, so our semaphore may never be waited for.
  void give_up(const VkPresentInfoKHR& refused);

  bool has_unwritten(uint32_t capture);
  void write(BlobWriter& writer);

 private:
  struct Swapchain;
  struct Job;
  struct Present;

  Swapchain* find(VkSwapchainKHR handle);
  void reserve_memory();
  void stop_copying(Swapchain& swapchain);
  void take_whole(const Present& present, VkPresentInfoKHR& info);
  void take_thumbnail(const Present& present, VkPresentInfoKHR& info);
  bool send(const std::shared_ptr<Job>& job, const Present& present, VkPresentInfoKHR& info,
            const std::function<void(const CopySteps&)>& copy);

  Device& device_;
  StagingMemory& memory_;
  ImageOutbox& outbox_;
  ImageRegistry& registry_;
  std::mutex mutex_;

  std::map<VkSwapchainKHR, std::unique_ptr<Swapchain>> swapchains_;
  // By window, so that a new swapchain keeps the pace.
  std::map<uint32_t, std::pair<uint32_t, int64_t>> last_thumbnails_;
  // Submitted, and not yet read.
  std::list<std::shared_ptr<Job>> jobs_;
  // A present has no fence, so its semaphores are kept for a while after their swapchain.
  std::deque<std::unique_ptr<hud::OwnedObjects>> retired_;
  // The last capture that was told why it has no thumbnails.
  std::atomic<uint32_t> told_{0};
};

}  // namespace sightline::layer::images
