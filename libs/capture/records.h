// What the layer records. The structs hold no pointers, because they sit in a pool that another process may
// have to read. Times are raw ticks; the metadata's clock samples turn them into nanoseconds.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "capture/blob.h"

namespace sightline {

namespace meta {
struct Metadata;
}

// One Vulkan call on a CPU thread.
struct Call {
  uint64_t start;
  uint64_t end;
  uint64_t function : 16;
  // The process-wide id of the submission that this call made or, if it is a wait, waited for; or 0.
  uint64_t submission : 48;

  bool operator==(const Call&) const = default;
};

enum class MarkKind : uint8_t {
  kSubmit,
  kPresent,
  // The GPU has finished one batch of a submission.
  kBatch,
  // The submit that follows the capture's last frame: it ends that frame and starts none.
  kLastBoundary,
  // A batch of `submission` waits on a semaphore that submission `number`, on another queue, signals.
  kDependency,
};

// A step in a device's life, from which frames and clock alignment are derived. A device's marks are in
// order.
struct Mark {
  static constexpr uint8_t kUntimed = 1;       // kBatch: it has no GPU ticks.
  static constexpr uint8_t kHasSwapchain = 2;  // kSubmit: the device has had a swapchain.
  static constexpr uint8_t kRefused = 4;       // kBatch: the driver refused its submit.
  static constexpr uint8_t kEndUnseen = 8;     // kBatch: it was refused, or the layer could not watch it.

  // For delimiters.
  static constexpr uint8_t kVsync = 16;      // The present mode waits for the display.
  static constexpr uint8_t kDisturbed = 32;  // A frame capture is slowing the program.

  MarkKind kind;
  uint8_t flags;
  uint32_t device;
  // kBatch: the queue. kPresent: the window, which a recreated swapchain keeps.
  uint32_t subject;
  uint32_t thread;
  // kSubmit: how many kBatch marks will follow.
  uint32_t batches;
  uint32_t draws;
  uint32_t dispatches;
  // The count of the device's submits, or of the window's presents, since the program began.
  uint64_t number;
  uint64_t submission;
  // When the submit or present call began.
  uint64_t ticks;
  // The thread's running total of ticks spent blocked in Vulkan. kBatch: the GPU ticks of our image copies.
  uint64_t waited;
  // kBatch: when the CPU first saw it finished.
  uint64_t seen;
  uint64_t gpu_begin;
  uint64_t gpu_end;
  // The part of `waited` that was spent in acquire and present.
  uint64_t waited_for_display;
  // The thread's running total of nanoseconds on a core or ready for one, or 0 if it is unknown.
  uint64_t awake_ns;
  // kPresent: the display's refresh interval, or 0 if it is unknown.
  uint32_t refresh_ns;
  // Lately, in thousandths of the time: how long the process's busiest thread was awake. 0 if it is unknown.
  uint32_t busiest_thread;

  bool operator==(const Mark&) const = default;
};

enum class ZoneKind : uint8_t { kBatch, kQueueLabel, kLabel, kPass, kCommand };
constexpr size_t kZoneKinds = 5;

using ZoneArguments = std::array<uint32_t, 6>;

// Places in ZoneArguments. A command's arguments are named by its function.
enum BatchArgument : uint8_t {
  kBatchDraws,
  kBatchDispatches,
  kBatchBuffers,
  kSubmissionLow,
  kSubmissionHigh
};
enum PassArgument : uint8_t { kPassDraws, kPassOtherCommands, kPassWidth, kPassHeight };

// An interval of GPU work, in GPU ticks with any wrap-around already undone.
struct Zone {
  static constexpr uint8_t kUntimed = 1;   // It ran about here, for an unknown time.
  static constexpr uint8_t kCoarse = 2;    // An end was borrowed from surrounding work.
  static constexpr uint8_t kAtSubmit = 4;  // Untimed, and placed by the CPU ticks of its submit.

  uint64_t begin;
  uint64_t end;
  uint32_t queue;
  uint16_t function;
  ZoneKind kind;
  uint8_t flags;
  ZoneArguments arguments;

  bool operator==(const Zone&) const = default;
};

struct NamedZone {
  Zone zone;
  std::string_view name;
};

// Each range of 16 has an EventReader, whose header says what the fields of its kinds mean.
enum class EventFamily : uint8_t { kCpu, kTasks, kGpuState, kPipelines, kDisplay };
constexpr size_t kEventFamilies = 5;

constexpr uint8_t event_kind(EventFamily family, uint8_t number) {
  return static_cast<uint8_t>(static_cast<uint8_t>(family) * 16 + number);
}

enum class EventClock : uint8_t {
  kCpuTicks,
  kMonotonic,
  // Of the queue in `subject`.
  kGpuTicks,
};

// Anything that is not a Vulkan call or GPU work: a task, a sample, a thread's turn on a core.
struct PlatformEvent {
  uint64_t begin;
  uint64_t end;
  uint64_t value;
  uint32_t thread;
  uint32_t subject;
  uint8_t kind;
  EventClock clock;

  bool operator==(const PlatformEvent&) const = default;
};

// An event describes itself, so that a capture can begin anywhere. A file keeps each text once.
using EventTexts = std::array<std::string_view, 3>;

struct NamedEvent {
  PlatformEvent event;
  EventTexts texts;
};

// Receives one stream's records. Metadata comes before what refers to it, and a batch's mark before its
// zones.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void add_metadata(const meta::Metadata& metadata) = 0;
  virtual void add_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls) = 0;
  virtual void add_marks(std::span<const Mark> marks) = 0;
  virtual void add_zones(std::span<const NamedZone> zones) = 0;
  virtual void add_events(std::span<const NamedEvent> events) = 0;
  virtual void add_blob(const Blob& blob) = 0;
};

}  // namespace sightline
