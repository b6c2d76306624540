// Entries by text, which are never removed. Any thread may add to it. It has no lock, so a fork cannot catch
// it halfway.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <string_view>

namespace sightline::layer {

// An Entry is made from a `const std::string&` that lasts as long as it does.
template <class Entry, size_t bucket_count, size_t most_bytes>
class InternTable {
 public:
  // Null if the table is full.
  Entry* find_or_add(std::string_view key) {
    std::atomic<Node*>& bucket = buckets_[std::hash<std::string_view>()(key) % bucket_count];
    Node* first = bucket.load(std::memory_order_acquire);
    std::unique_ptr<Node> added;
    do {
      for (Node* node = first; node != nullptr; node = node->next) {
        if (node->key == key) return &node->entry;
      }
      if (!added) {
        if (bytes_ > most_bytes) return nullptr;
        bytes_ += sizeof(Node) + key.size();
        added = std::make_unique<Node>(key);
      }
      added->next = first;
    } while (!bucket.compare_exchange_weak(first, added.get()));
    return &added.release()->entry;
  }

  template <class Visit>
  void for_each(Visit visit) {
    for (const std::atomic<Node*>& bucket : buckets_) {
      for (Node* node = bucket; node != nullptr; node = node->next) visit(node->entry);
    }
  }

 private:
  struct Node {
    explicit Node(std::string_view text) : key(text), entry(key) {}

    const std::string key;
    Entry entry;
    Node* next = nullptr;
  };

  std::array<std::atomic<Node*>, bucket_count> buckets_{};
  std::atomic<size_t> bytes_{0};
};

}  // namespace sightline::layer
