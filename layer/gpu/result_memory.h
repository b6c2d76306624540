#pragma once

#include <vulkan/vulkan_core.h>

#include <list>
#include <span>
#include <utility>

namespace sightline::layer {

struct Device;

// Mapped buffers that the GPU copies the results of queries into. Callers serialize access, and that includes
// leases.
class ResultMemory {
  struct Page {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    uint64_t* values = nullptr;
    size_t capacity = 0;
    size_t used = 0;
    size_t leases = 0;
    uint64_t first_take = 0;
    uint64_t last_take = 0;
  };

 public:
  class Lease {
   public:
    Lease() = default;
    Lease(Page& page, size_t count);
    Lease(Lease&& other) noexcept : page_(std::exchange(other.page_, nullptr)), values_(other.values_) {}
    Lease& operator=(Lease&& other) noexcept {
      std::swap(page_, other.page_);
      std::swap(values_, other.values_);
      return *this;
    }
    ~Lease();

    explicit operator bool() const { return page_ != nullptr; }
    uint64_t* values() const { return values_; }
    // Unlike the buffer's handle, it is never used again.
    uint64_t page_id() const { return page_->first_take; }
    VkBuffer buffer() const { return page_->buffer; }
    VkDeviceSize offset_of(size_t index) const {
      return (values_ + index - page_->values) * sizeof(uint64_t);
    }

   private:
    Page* page_ = nullptr;
    uint64_t* values_ = nullptr;
  };

  explicit ResultMemory(const Device& device) : device_(device) {}
  ~ResultMemory();

  // Zeroed. Empty if the budget or the device has no room.
  Lease take(size_t count);
  // For a batch that needs none, so that unused pages age all the same.
  void pass_turn() { ++takes_; }
  // Frees what a burst left behind. Command buffers of the last `pending_takes` may still refer to theirs.
  void trim(size_t pending_takes);

 private:
  bool create(Page& page) const;
  void destroy(const Page& page) const;

  const Device& device_;
  std::list<Page> pages_;
  uint64_t takes_ = 0;
};

}  // namespace sightline::layer
