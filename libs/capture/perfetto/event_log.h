// Holds events until the trace has been read, since packets are not in the order of time. Then it pairs
// begins with ends and gives the slices to the store.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "capture/perfetto/roster.h"
#include "capture/store/dictionary.h"
#include "capture/store/store_builder.h"

namespace sightline::perfetto {

// Where slices are shown. Equal destinations share a track.
struct Destination {
  TrackKind kind = TrackKind::kThread;
  // Other kinds than kThread use only the pid.
  Thread owner;
  uint64_t group_rank = rank::kThreads;
  std::string group = "CPU threads";
  // If it is empty, the thread or the first slice names the track.
  std::string name;
  int64_t order = 0;
  // Keeps it apart from others that are equal in all else.
  uint64_t distinction = 0;
  // For a track that exists already.
  std::optional<TrackId> track;

  static Destination of_thread(Thread thread);
  static Destination beside_threads(uint32_t pid, std::string_view name);

  auto operator<=>(const Destination&) const = default;
};

struct Event {
  enum class Type : uint8_t {
    kBegin,
    kEnd,
    // Ends the latest open slice of its name, rather than the latest of all.
    kNamedEnd,
    kWhole,
    // A begin that takes no end.
    kUnfinished,
    kInstant,
    // These only carry flow steps, for a slice that is found by their time.
    kFlowInEnclosing,
    kFlowInNext,
  };

  Type type = Type::kInstant;
  int64_t time = 0;
  std::string_view name;
  std::string_view category;
  std::span<const Argument> arguments;
  std::span<const FlowStep> flows;
  // For kWhole.
  int64_t duration = 0;
};

// Begins and ends pair up within one stack.
using StackId = uint32_t;

class EventLog {
 public:
  // Sees each slice, and where it went, in the order of their starts within a stack.
  using Observer = std::function<void(TrackId, Thread, const SliceName&, const SliceData&)>;

  EventLog(StoreBuilder& builder, Roster& roster) : builder_(builder), roster_(roster) {}

  StackId add_stack(Destination destination);
  // `key` tells stacks apart, and `describe` is called for a new one.
  template <class Describe>
  StackId stack(uint64_t key, Describe describe) {
    const auto [found, is_new] = stacks_by_key_.try_emplace(key);
    if (is_new) found->second = add_stack(describe());
    return found->second;
  }
  void redirect(StackId stack, Destination destination) {
    stacks_[stack].destination = std::move(destination);
  }
  // Copies the texts.
  void add(StackId stack, const Event& event);

  // False if it was cancelled or a limit was passed.
  bool finish(Progress& progress, const Observer& observer);

 private:
  struct Logged {
    int64_t time;
    int64_t duration;
    NameId name;
    uint32_t arguments;
    uint32_t first_flow;
    uint32_t flow_count;
    // For a begin: the place of its end in the stack's events, or 0.
    uint32_t end;
    Event::Type type;
  };
  struct Stack {
    Destination destination;
    std::vector<Logged> events;
  };

  void pair_up(std::vector<Logged>& events);
  TrackId track_for(Destination& destination, const Logged& first);
  void emit(TrackId track, const Stack& stack, const Logged& event, const Observer& observer);
  std::span<const FlowStep> flows_of(const Logged& event) const;

  StoreBuilder& builder_;
  Roster& roster_;
  DictionaryBuilder texts_;
  Dictionary dictionary_;
  std::deque<Stack> stacks_;
  std::unordered_map<uint64_t, StackId> stacks_by_key_;
  std::vector<FlowStep> flows_;
  std::map<Destination, TrackId> tracks_;
  uint64_t event_count_ = 0;
};

// What keeps the ids of different sorts apart, for stacks and for flows.
enum class IdSpace : uint8_t {
  kLegacyThread,
  kLegacyAsync,
  kInstants,
  kAtraceThread,
  kAtraceAsync,
  kAtraceTrack,
  kFrameTimeline,
  kSubmitThread,
  kGpuQueue,
  kFlow,
  kLegacyFlow,
  kBoundFlow,
  kSubmission,
  kGpuEvent,
};

uint64_t id_in(IdSpace space, uint64_t first, uint64_t second = 0, std::string_view text = {},
               std::string_view more_text = {});

}  // namespace sightline::perfetto
