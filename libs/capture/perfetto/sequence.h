// What the packets of one writer have told so far, which its later packets rely on.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "capture/perfetto/clocks.h"
#include "capture/perfetto/roster.h"

namespace sightline::perfetto {

constexpr std::string_view kLostName = "(name lost)";

struct Sequence {
  struct Defaults {
    uint32_t clock = builtin_clock::kBoottime;
    uint64_t track = 0;
    std::vector<uint64_t> counter_tracks;
    std::vector<uint64_t> double_counter_tracks;
  };

  void clear();
  // Until the next clear, nothing that it knew can be trusted.
  void lose_packets();
  void set_defaults(std::string_view message);
  void add_interned(std::string_view data);
  // `table` is a field of InternedData. The first gives the whole entry, or nothing.
  std::string_view entry(uint32_t table, uint64_t iid) const;
  std::string_view text(uint32_t table, uint64_t iid) const;

  uint32_t id = 0;
  bool is_valid = true;
  Defaults defaults;
  SequenceClocks clocks;
  // Of an incremental counter, by its track.
  std::unordered_map<uint64_t, double> counter_totals;
  // Traces from before track descriptors have these instead.
  std::optional<Thread> thread;
  std::optional<int64_t> latest_microseconds;

 private:
  struct Entry {
    std::string_view message;
    std::string_view text;
  };

  const Entry* find(uint32_t table, uint64_t iid) const;

  std::map<uint32_t, std::unordered_map<uint64_t, Entry>> interned_;
};

}  // namespace sightline::perfetto
