#pragma once

#include <cstdint>
#include <vector>

namespace sightline {

// Finds items by their contents. The items are kept elsewhere and have numbers; this takes 8 bytes a place
// and no allocation for each.
class HashIndex {
 public:
  // The number for which `equals(number)` holds. If there is none, `add()` makes the item and gives its
  // number.
  template <class Equals, class Add>
  uint32_t find_or_add(uint64_t hash, Equals equals, Add add) {
    if (2 * count_ >= entries_.size()) grow();
    const auto short_hash = static_cast<uint32_t>(hash ^ hash >> 32);
    size_t place = first_place(short_hash);
    for (; entries_[place].number != kFree; place = next_place(place)) {
      if (entries_[place].hash == short_hash && equals(entries_[place].number)) return entries_[place].number;
    }
    entries_[place] = {short_hash, add()};
    ++count_;
    return entries_[place].number;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  struct Entry {
    uint32_t hash = 0;
    uint32_t number = kFree;
  };

  size_t first_place(uint32_t hash) const { return hash & (entries_.size() - 1); }
  size_t next_place(size_t place) const { return (place + 1) & (entries_.size() - 1); }

  void grow() {
    std::vector<Entry> old(entries_.empty() ? 64 : 2 * entries_.size());
    old.swap(entries_);
    for (const Entry& entry : old) {
      if (entry.number == kFree) continue;
      size_t place = first_place(entry.hash);
      while (entries_[place].number != kFree) place = next_place(place);
      entries_[place] = entry;
    }
  }

  std::vector<Entry> entries_;
  size_t count_ = 0;
};

}  // namespace sightline
