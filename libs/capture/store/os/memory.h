#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace sightline::os {

// Memory that can be resized. Once it is large, that copies nothing and only the pages that have been written
// take up room, so a column needs no more than its contents at any time.
class ResizableMemory {
 public:
  ResizableMemory() = default;
  ResizableMemory(ResizableMemory&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  ResizableMemory& operator=(ResizableMemory&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~ResizableMemory();

  void* data() const { return data_; }
  size_t size() const { return size_; }
  // Keeps the contents that fit. Throws std::bad_alloc, as a container would.
  void resize(size_t size);

 private:
  void* data_ = nullptr;
  size_t size_ = 0;
};

// Gives back the pages that lie wholly within a part of a read-only file mapping. They can still be read.
void release_file_pages(std::string_view mapped);

// Main memory and swap together.
uint64_t installed_memory();

}  // namespace sightline::os
