#pragma once

#include <algorithm>
#include <bit>
#include <type_traits>
#include <utility>

#include "capture/store/os/memory.h"

namespace sightline {

// Like a vector of numbers, but growing neither copies it nor needs room for it twice.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Column() = default;
  Column(Column&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  Column& operator=(Column&& other) noexcept {
    memory_ = std::move(other.memory_);
    std::swap(size_, other.size_);
    return *this;
  }

  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  T* data() { return static_cast<T*>(memory_.data()); }
  const T* data() const { return static_cast<const T*>(memory_.data()); }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

  // Adds items for the caller to fill in, and returns the first.
  T* extend(size_t count) {
    const size_t bytes = (size_ + count) * sizeof(T);
    if (bytes > memory_.size()) memory_.resize(std::bit_ceil(std::max<size_t>(bytes, 32)));
    return data() + std::exchange(size_, size_ + count);
  }
  void push_back(T value) { *extend(1) = value; }
  // With zeros, if it is shorter.
  void pad_to(size_t size) {
    if (const size_t missing = size - std::min(size, size_); missing != 0)
      std::fill_n(extend(missing), missing, T{});
  }
  // Gives back all room beyond at most `size` items.
  void trim_to(size_t size) {
    size_ = std::min(size, size_);
    memory_.resize(size_ * sizeof(T));
  }

 private:
  os::ResizableMemory memory_;
  size_t size_ = 0;
};

}  // namespace sightline
