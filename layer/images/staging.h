// The memory into which the GPU copies images, under one cap for the whole process.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "layer/hud/device_objects.h"

namespace sightline::layer::images {

// Bytes of the cap, until it is destroyed.
class Charge {
 public:
  // Nothing if more than `limit` would then be in use.
  static std::optional<Charge> take(uint64_t bytes, uint64_t limit);
  Charge(Charge&& other) noexcept : bytes_(std::exchange(other.bytes_, 0)) {}
  ~Charge();

 private:
  explicit Charge(uint64_t bytes) : bytes_(bytes) {}

  uint64_t bytes_;
};

struct HostBuffer {
  VkBuffer handle{};
  const char* data = nullptr;
};

// One that the host can read quickly.
HostBuffer create_readable_buffer(const Device& device, hud::OwnedObjects& objects, VkDeviceSize size);
// Of one layer, in the device's memory.
VkImage create_own_image(const Device& device, hud::OwnedObjects& objects, VkFormat format, VkExtent2D size,
                         uint32_t levels, VkImageUsageFlags usage);

struct Staging {
  // A command buffer that names the buffer must hold this until it is reset.
  std::shared_ptr<const void> memory;
  // While any copy of this is held, the bytes are not given to another image.
  std::shared_ptr<const void> claim;
  VkBuffer buffer{};
  VkDeviceSize offset = 0;
  const char* data = nullptr;
  size_t size = 0;
};

class StagingMemory {
 public:
  // Attachments leave room for the presented images, which come last and matter most.
  enum class Use : bool { kAttachment, kPresented };

  StagingMemory(const Device& device, uint64_t cap_mib);

  Result<Staging> take(size_t size, Use use);
  // For an image of our own.
  Result<Charge> charge(size_t size) const;
  // A copy in the host's own memory, for bytes that the GPU is about to overwrite.
  Result<Staging> move_to_host(const Staging& source) const;
  void keep_for_presents(uint64_t bytes) { kept_ = bytes <= cap_ ? bytes : 0; }
  // Why an image is missing that did not fit.
  const std::string& over_cap() const { return over_cap_; }

 private:
  struct Page;

  const Device& device_;
  const uint64_t cap_;
  // Small images share pages, since a driver may allow the whole process only 4096 allocations.
  const size_t shared_page_size_;
  const std::string over_cap_;
  std::atomic<uint64_t> kept_{0};
  std::mutex mutex_;
  std::vector<std::weak_ptr<Page>> pages_;
};

constexpr std::string_view kNoDeviceMemory = "The device had no memory left to copy it.";

}  // namespace sightline::layer::images
