// What a source of events writes to: the store's builder, or a streaming exporter. Times are nanoseconds.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "capture/blob.h"
#include "capture/timeline/frame.h"

namespace sightline {

using ProcessId = uint32_t;
using TrackId = uint32_t;
using NameId = uint32_t;

namespace category {
constexpr std::string_view kFrame = "frame";
constexpr std::string_view kGpuFrame = "gpu.frame";
constexpr std::string_view kApi = "api";
constexpr std::string_view kBatch = "gpu.batch";
constexpr std::string_view kLabel = "gpu.label";
constexpr std::string_view kPass = "gpu.pass";
constexpr std::string_view kCommand = "gpu.command";
constexpr std::string_view kLost = "lost";
// On their threads' tracks.
constexpr std::string_view kTask = "task";
constexpr std::string_view kCompile = "compile";
constexpr std::string_view kAllocation = "allocation";
// A batch between its submit and its start on the GPU.
constexpr std::string_view kQueued = "gpu.queued";
// Copies that Sightline itself has put into the program's command buffers.
constexpr std::string_view kOwnWork = "gpu.sightline";
constexpr std::string_view kDisplay = "display";
}  // namespace category

// In the order in which they are shown within a group.
enum class TrackKind : uint8_t {
  kLostEvents,
  kFrames,
  kGpuFrames,
  kBatches,
  kQueueLabels,
  kLabels,
  kPasses,
  kCommands,
  // Imported GPU work, such as render stages or kernels.
  kGpuQueue,
  // A slice for each stretch that a thread ran on the core.
  kCpuCore,
  kThread,
  // Slices that belong to no thread.
  kAsync,
  // Samples instead of slices.
  kCounter,
  kQueuedBatches,
  // A slice for each command buffer, with the hardware's counters as arguments.
  kHardwareCounters,
  // When one thread ran, and when it was ready but had no core.
  kThreadStates,
  // One thread's sampled call stacks.
  kStackSamples,
  // How long each frame was on the display.
  kDisplay,
};
constexpr TrackKind kLastTrackKind = TrackKind::kDisplay;

// The first rank of each sort of group. A source adds its own number to tell groups of one sort apart.
namespace rank {
constexpr uint64_t kFrames = 0;
constexpr uint64_t kGpuQueues = 1;
constexpr uint64_t kGpuState = uint64_t{1} << 38;
constexpr uint64_t kCpuCores = uint64_t{1} << 39;
constexpr uint64_t kThreads = uint64_t{1} << 40;
constexpr uint64_t kAsync = uint64_t{2} << 40;
constexpr uint64_t kCounters = uint64_t{3} << 40;
}  // namespace rank

struct TrackInfo {
  ProcessId process = 0;
  TrackKind kind = TrackKind::kThread;
  // Tracks of one process with the same rank form a group, and groups are shown by rank.
  uint64_t group_rank = 0;
  std::string group;
  std::string name;
  // For kThread.
  uint32_t thread = 0;
  // For frames: their window, or 0 where submits delimit them.
  uint32_t series = 0;
  // Within a group, tracks are shown by series, order, kind and thread.
  int64_t order = 0;
  // For kFrames: the source logged only some of the frames, or averages of them.
  bool sampled = false;
  // For kCounter, such as "Hz". Empty if it is unknown.
  std::string unit;
  // For kCounter: a sample describes the time since the one before, not the time until the next.
  bool looks_back = false;
};

struct SliceName {
  static constexpr uint32_t kUnknown = UINT32_MAX;

  std::string_view text;
  std::string_view category;
  // The sink's own handle. A source that keeps the SliceName saves the sink a look-up for each slice.
  mutable uint32_t handle = kUnknown;
  // It names moments rather than intervals. Their slices have no length.
  bool instant = false;
};

using ArgumentValue = std::variant<int64_t, double, bool, std::string_view>;

struct Argument {
  std::string_view key;
  ArgumentValue value;
};

enum class FlowPhase : uint8_t {
  kBegin,
  // An arrow arrives and the flow goes on from here. If the flow is not open, this begins it.
  kStep,
  // An arrow arrives and the flow stays where it was, so that one slice can lead to many.
  kBranch,
  kEnd,
};

// One step of a flow. Ids hold across processes and may be used again. Steps are joined in the order of their
// times, except that an id's only kBegin comes first.
struct FlowStep {
  uint64_t id = 0;
  FlowPhase phase = FlowPhase::kStep;
};

// A slice that has been added, or will be, and the moment in it where an arrow touches it.
struct ArrowEnd {
  TrackId track = 0;
  Interval slice;
  int64_t time = 0;
};

struct SliceData {
  Interval time;
  std::span<const Argument> arguments;
  // An arrow leads from the slice with a `flow_out` to each with the same `flow_in`, in the same process.
  uint64_t flow_out = 0;
  uint64_t flow_in = 0;
  // Each touches the slice at its start.
  std::span<const FlowStep> flows;
};

struct InternedSlice {
  Interval time;
  NameId name = 0;
  uint32_t argument_set = 0;
};

// The fast way into a sink that keeps each name and each set of arguments once.
class BulkSink {
 public:
  virtual ~BulkSink() = default;
  virtual NameId intern(const SliceName& name) = 0;
  // The empty set is 0.
  virtual uint32_t intern(std::span<const Argument> arguments) = 0;
  // Not for instants. Times must be within kLargestTime, and no slice may end before it starts.
  virtual void add_slices(TrackId track, std::span<const InternedSlice> slices) = 0;
};

class TimelineSink {
 public:
  virtual ~TimelineSink() = default;
  virtual BulkSink* bulk() { return nullptr; }
  virtual ProcessId add_process(uint32_t pid, std::string_view name) = 0;
  // Something to know about the process, such as its GPU.
  virtual void add_fact(ProcessId process, std::string_view key, std::string_view value) = 0;
  virtual TrackId add_track(const TrackInfo& info) = 0;
  virtual void rename_track(TrackId track, const TrackInfo& info) = 0;
  virtual void add_slice(TrackId track, const SliceName& name, const SliceData& slice) = 0;
  // For kCounter.
  virtual void add_sample(TrackId track, int64_t time, double value) = 0;
  virtual void add_blob(StoredBlob&& /*blob*/) {}
  virtual void add_arrow(const ArrowEnd& /*from*/, const ArrowEnd& /*to*/) {}
  // In order. Its slices are added separately.
  virtual void add_frame(TrackId track, const Frame& frame) = 0;
  virtual void add_warning(std::string_view text) = 0;
  virtual void add_lost_events(uint64_t count) = 0;
};

}  // namespace sightline
