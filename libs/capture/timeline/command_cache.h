#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <vector>

#include "capture/events/pipelines/command_reader.h"
#include "capture/records.h"

namespace sightline {

// Remembers which argument set a sink gave to a command. A game repeats its draws from frame to frame, so
// most are found here, from the raw numbers alone.
class CommandCache {
 public:
  // `intern()` is asked if the command is not known.
  template <class Intern>
  uint32_t argument_set(const Zone& command, Intern intern) {
    const uint32_t tag = tag_of(command);
    if (misses_ >= entries_.size()) grow();
    Entry& entry = entries_[place_of(command)];
    if (entry.tag != tag || std::memcmp(&entry.arguments, &command.arguments, sizeof entry.arguments) != 0) {
      entry = {command.arguments, tag, intern()};
      ++misses_;
    }
    return entry.set;
  }

  void prefetch(const Zone& command) const {
    if (!entries_.empty()) __builtin_prefetch(&entries_[place_of(command)]);
  }

  // Commands with a text take their state from those before them on their queue.
  CommandReader& reader_of(uint32_t queue) { return readers_[queue]; }

 private:
  struct alignas(32) Entry {
    ZoneArguments arguments{};
    uint32_t tag = 0;
    uint32_t set = 0;
  };

  // The top bit keeps an unused entry from matching.
  static uint32_t tag_of(const Zone& command) {
    return uint32_t{1} << 31 | uint32_t{command.flags} << 16 | command.function;
  }

  size_t place_of(const Zone& command) const {
    uint64_t words[3];
    std::memcpy(words, &command.arguments, sizeof words);
    const uint64_t sum = words[0] * 0x9E3779B97F4A7C15 + words[1] * 0xC2B2AE3D27D4EB4F +
                         words[2] * 0x165667B19E3779F9 + tag_of(command);
    return (sum ^ sum >> 32) * 0x9E3779B97F4A7C15 >> 40 & (entries_.size() - 1);
  }

  // It starts small, since a capture can hold many short processes.
  void grow() {
    constexpr size_t kMostEntries = size_t{1} << 17;
    if (entries_.size() < kMostEntries) entries_.assign(entries_.empty() ? 32 : 8 * entries_.size(), {});
    misses_ = 0;
  }

  std::vector<Entry> entries_;
  size_t misses_ = 0;
  std::map<uint32_t, CommandReader> readers_;
};

}  // namespace sightline
