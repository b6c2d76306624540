#include "capture/perfetto/descriptors.h"

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// Also ends a loop of parents.
constexpr int kAncestorsFollowed = 32;

std::string_view unit_of_counter(std::string_view counter) {
  const uint64_t unit = uint_in(counter, counter_descriptor::kUnit);
  if (unit == counter_descriptor::kUnitNanoseconds ||
      uint_in(counter, counter_descriptor::kType) == counter_descriptor::kTypeThreadTime) {
    return "ns";
  }
  if (unit == counter_descriptor::kUnitBytes) return "bytes";
  const std::string_view name = bytes_in(counter, counter_descriptor::kUnitName);
  return name.empty() && unit == counter_descriptor::kUnitCount ? "count" : name;
}

std::string default_counter_name(std::string_view counter, uint64_t uuid) {
  const uint64_t type = uint_in(counter, counter_descriptor::kType);
  if (type == counter_descriptor::kTypeThreadTime) return "CPU time";
  return type == counter_descriptor::kTypeThreadInstructions ? "Instructions" : concat("Counter ", uuid);
}

}  // namespace

void Descriptors::add(std::string_view descriptor) {
  Described& track = tracks_[uint_in(descriptor, track_descriptor::kUuid)];
  for (Field field(descriptor); field.next();) {
    switch (field.number()) {
      case track_descriptor::kName:
      case track_descriptor::kStaticName:
      case track_descriptor::kAtraceName:
        track.name = field.bytes();
        break;
      case track_descriptor::kProcess: {
        const uint32_t pid = context_.roster.add_process_descriptor(field.bytes());
        if (!track.owner || track.owner->tid == 0) track.owner = {pid, 0};
        break;
      }
      case track_descriptor::kThread:
        track.owner = context_.roster.add_thread_descriptor(field.bytes());
        break;
      case track_descriptor::kParentUuid:
        track.parent = field.uint();
        break;
      case track_descriptor::kCounter:
        track.counter = field.bytes();
        break;
      case track_descriptor::kSiblingOrderRank:
        track.order = static_cast<int32_t>(field.uint32());
        break;
      case track_descriptor::kSiblingMergeBehavior:
        track.stands_alone = field.uint() == track_descriptor::kMergeNone;
        break;
      default:
        break;
    }
  }
  // Some writers name the track rather than its thread or process.
  if (!track.owner) return;
  Roster& roster = context_.roster;
  if (track.owner->tid != 0) {
    if (bytes_in(bytes_in(descriptor, track_descriptor::kThread), thread_descriptor::kName).empty()) {
      roster.name_thread(*track.owner, track.name);
    }
  } else if (roster.process_name(track.owner->pid).empty()) {
    roster.name_process(track.owner->pid, track.name);
  }
}

Descriptors::Ancestry Descriptors::ancestry_of(uint64_t uuid) const {
  Ancestry ancestry;
  auto track = tracks_.find(uuid);
  for (int level = 0; level < kAncestorsFollowed && track != tracks_.end(); ++level) {
    const Described& described = track->second;
    if (described.owner) {
      ancestry.owner = *described.owner;
      break;
    }
    if (level != 0 && !described.name.empty()) {
      ancestry.path = concat(described.name, ancestry.path.empty() ? "" : " · ", ancestry.path);
    }
    if (described.parent == 0) break;
    track = tracks_.find(described.parent);
  }
  return ancestry;
}

uint64_t Descriptors::rank_of_group(const std::string& path) {
  return group_ranks_.try_emplace(path, rank::kAsync + 1 + group_ranks_.size()).first->second;
}

Destination Descriptors::destination_of(uint64_t uuid, const Described& track) {
  if (track.bound && !is_counter(*track.bound)) return {.track = track.bound};
  if (track.owner && track.owner->tid != 0) return Destination::of_thread(*track.owner);
  if (track.owner) return Destination::beside_threads(track.owner->pid, "Process");
  const Ancestry ancestry = ancestry_of(uuid);
  Destination destination =
      Destination::beside_threads(ancestry.owner.pid, uuid == 0 ? "Default track" : track.name);
  std::string group = ancestry.path;
  if (ancestry.owner.tid != 0) {
    group = concat(context_.roster.thread_title(ancestry.owner), group.empty() ? "" : " · ", group);
  }
  if (!group.empty()) {
    destination.group_rank = rank_of_group(group);
    destination.group = group;
  }
  destination.order = track.order;
  if (track.stands_alone) destination.distinction = uuid;
  return destination;
}

StackId Descriptors::stack_of(uint64_t uuid) {
  Described& track = tracks_[uuid];
  if (!track.stack) track.stack = context_.log.add_stack(destination_of(uuid, track));
  return *track.stack;
}

TrackId Descriptors::add_counter_track(uint64_t uuid, const Described& track) {
  const std::string_view counter = track.counter.value_or("");
  const Ancestry ancestry = ancestry_of(uuid);
  std::string name = track.name.empty() ? default_counter_name(counter, uuid) : std::string(track.name);
  CounterGroup group = kPlainCounters;
  if (ancestry.owner.tid != 0) {
    name = concat(context_.roster.thread_title(ancestry.owner), " · ", name);
    group = kThreadCounters;
  }
  if (!ancestry.path.empty()) group = {ancestry.path, rank_of_group(ancestry.path)};
  return context_.counters.add_track(
      {ancestry.owner.pid, group, name, unit_of_counter(counter), track.order});
}

void Descriptors::add_sample(uint64_t uuid, int64_t time, double value, Sequence& sequence) {
  Described& track = tracks_[uuid];
  if (!track.counter_track) {
    track.counter_track =
        track.bound && is_counter(*track.bound) ? *track.bound : add_counter_track(uuid, track);
  }
  const std::string_view counter = track.counter.value_or("");
  if (const auto unit = static_cast<int64_t>(uint_in(counter, counter_descriptor::kUnitMultiplier));
      unit != 0) {
    value *= static_cast<double>(unit);
  }
  if (uint_in(counter, counter_descriptor::kIsIncremental) != 0) {
    if (!sequence.is_valid) return context_.builder.add_skipped("counter values that build on lost ones");
    value = sequence.counter_totals[uuid] += value;
  }
  context_.builder.add_sample(*track.counter_track, time, value);
}

}  // namespace sightline::perfetto
