#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "capture/records.h"

namespace sightline {

// Remembers which argument set a sink gave to a command. A game repeats its draws from frame to frame, so
// most are found here, from the raw numbers alone.
class CommandCache {
 public:
  // `intern()` is asked if the command is not known.
  template <class Intern>
  uint32_t argument_set(const Zone& command, Intern intern) {
    // The top bit keeps an unused entry from matching.
    const uint32_t tag = uint32_t{1} << 31 | uint32_t{command.flags} << 16 | command.function;
    if (misses_ >= entries_.size()) grow();
    Entry& entry = entries_[hash(tag, command.arguments) & (entries_.size() - 1)];
    if (entry.tag != tag || std::memcmp(&entry.arguments, &command.arguments, sizeof entry.arguments) != 0) {
      entry = {command.arguments, tag, intern()};
      ++misses_;
    }
    return entry.set;
  }

 private:
  struct alignas(32) Entry {
    ZoneArguments arguments{};
    uint32_t tag = 0;
    uint32_t set = 0;
  };

  static uint64_t hash(uint32_t tag, const ZoneArguments& arguments) {
    uint64_t words[3];
    std::memcpy(words, &arguments, sizeof words);
    const uint64_t sum =
        words[0] * 0x9E3779B97F4A7C15 + words[1] * 0xC2B2AE3D27D4EB4F + words[2] * 0x165667B19E3779F9 + tag;
    return (sum ^ sum >> 32) * 0x9E3779B97F4A7C15 >> 40;
  }

  // It starts small, since a capture can hold many short processes.
  void grow() {
    constexpr size_t kMostEntries = size_t{1} << 17;
    if (entries_.size() < kMostEntries) entries_.assign(entries_.empty() ? 32 : 8 * entries_.size(), {});
    misses_ = 0;
  }

  std::vector<Entry> entries_;
  size_t misses_ = 0;
};

}  // namespace sightline
