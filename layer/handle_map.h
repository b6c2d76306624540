#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>

namespace sightline::layer {

// Finds our state for a dispatchable handle without a lock, on every draw.
//
// Nodes are reused within their bucket and never freed, so a reader cannot meet freed memory. Vulkan's own
// rules keep a handle from being looked up while it is removed. Constant-initialized and never destroyed.
template <class Value, size_t bucket_bits>
class HandleMap {
 public:
  Value* find(const void* key) const {
    const Node* node = &buckets_[bucket_of(key)];
    while (node->key.load(std::memory_order_acquire) != key) {
      node = node->next.load(std::memory_order_acquire);
      if (node == nullptr) [[unlikely]]
        return nullptr;
    }
    return node->value;
  }

  void insert(const void* key, Value* value) {
    const std::lock_guard lock(mutex_);
    Node* node = node_with(key, key);
    if (node == nullptr) node = node_with(key, nullptr);
    if (node == nullptr) {
      Node& head = buckets_[bucket_of(key)];
      node = new Node{nullptr, nullptr, head.next.load()};
      head.next = node;
    }
    node->value = value;
    node->key.store(key, std::memory_order_release);
  }

  void erase(const void* key) {
    const std::lock_guard lock(mutex_);
    if (Node* node = node_with(key, key)) node->key = nullptr;
  }

  // `visit` must not change the map.
  template <class Visit>
  void for_each(Visit visit) {
    const std::lock_guard lock(mutex_);
    for (Node& head : buckets_) {
      for (Node* node = &head; node != nullptr; node = node->next) {
        if (node->key != nullptr) visit(*node->value);
      }
    }
  }

 private:
  struct Node {
    std::atomic<const void*> key{nullptr};
    Value* value = nullptr;
    std::atomic<Node*> next{nullptr};
  };

  static size_t bucket_of(const void* key) {
    return static_cast<size_t>(uint64_t{reinterpret_cast<uintptr_t>(key)} * 0x9E3779B97F4A7C15 >>
                               (64 - bucket_bits));
  }

  Node* node_with(const void* key, const void* content) {
    Node* node = &buckets_[bucket_of(key)];
    while (node != nullptr && node->key != content) node = node->next;
    return node;
  }

  std::array<Node, size_t{1} << bucket_bits> buckets_{};
  std::mutex mutex_;
};

// The loader's dispatch pointer, which a device shares with its queues and command buffers, and an instance
// with its physical devices.
inline const void* dispatch_key(const void* handle) {
  return *static_cast<const void* const*>(handle);
}

}  // namespace sightline::layer
