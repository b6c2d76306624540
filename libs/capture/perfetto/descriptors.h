// The tracks that a trace describes, by uuid. Takes every description first, and then answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/string_map.h"
#include "capture/perfetto/context.h"

namespace sightline::perfetto {

class Descriptors {
 public:
  explicit Descriptors(Context& context) : context_(context) {}

  void add(std::string_view descriptor);
  // For a lane that Sightline wrote, whose track its notes have made.
  void bind(uint64_t uuid, TrackId track) { tracks_[uuid].bound = track; }

  StackId stack_of(uint64_t uuid);
  // The thread or process that the track lies under.
  Thread owner_of(uint64_t uuid) const { return ancestry_of(uuid).owner; }
  void add_sample(uint64_t uuid, int64_t time, double value, Sequence& sequence);

 private:
  struct Described {
    uint64_t parent = 0;
    std::string_view name;
    std::optional<Thread> owner;
    std::optional<std::string_view> counter;
    int64_t order = 0;
    bool stands_alone = false;
    std::optional<TrackId> bound;
    std::optional<StackId> stack;
    std::optional<TrackId> counter_track;
  };
  struct Ancestry {
    Thread owner;
    // The names of the tracks between the owner and this one.
    std::string path;
  };

  bool is_counter(TrackId track) const {
    return context_.builder.track_info(track).kind == TrackKind::kCounter;
  }
  Ancestry ancestry_of(uint64_t uuid) const;
  Destination destination_of(uint64_t uuid, const Described& track);
  TrackId add_counter_track(uint64_t uuid, const Described& track);
  uint64_t rank_of_group(const std::string& path);

  Context& context_;
  std::unordered_map<uint64_t, Described> tracks_;
  StringMap<uint64_t> group_ranks_;
};

}  // namespace sightline::perfetto
