// What a source of events writes to: the store's builder, or a streaming exporter. Times are nanoseconds.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "capture/timeline/frame.h"

namespace sightline {

using ProcessId = uint32_t;
using TrackId = uint32_t;

namespace category {
constexpr std::string_view kFrame = "frame";
constexpr std::string_view kGpuFrame = "gpu.frame";
constexpr std::string_view kApi = "api";
constexpr std::string_view kBatch = "gpu.batch";
constexpr std::string_view kLabel = "gpu.label";
constexpr std::string_view kPass = "gpu.pass";
constexpr std::string_view kCommand = "gpu.command";
constexpr std::string_view kLost = "lost";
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
  kThread,
};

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
};

struct SliceName {
  static constexpr uint32_t kUnknown = UINT32_MAX;

  std::string_view text;
  std::string_view category;
  // The sink's own handle. A source that keeps the SliceName saves the sink a look-up for each slice.
  mutable uint32_t handle = kUnknown;
};

using ArgumentValue = std::variant<int64_t, double, bool, std::string_view>;

struct Argument {
  std::string_view key;
  ArgumentValue value;
};

struct SliceData {
  Interval time;
  std::span<const Argument> arguments;
  // An arrow leads from the slice with a `flow_out` to each with the same `flow_in`, in the same process.
  uint64_t flow_out = 0;
  uint64_t flow_in = 0;
};

class TimelineSink {
 public:
  virtual ~TimelineSink() = default;
  virtual ProcessId add_process(uint32_t pid, std::string_view name) = 0;
  // Something to know about the process, such as its GPU.
  virtual void add_fact(ProcessId process, std::string_view key, std::string_view value) = 0;
  virtual TrackId add_track(const TrackInfo& info) = 0;
  virtual void rename_track(TrackId track, const TrackInfo& info) = 0;
  virtual void add_slice(TrackId track, const SliceName& name, const SliceData& slice) = 0;
  // In order. Its slices are added separately.
  virtual void add_frame(TrackId track, const Frame& frame) = 0;
  virtual void add_warning(std::string_view text) = 0;
  virtual void add_lost_events(uint64_t count) = 0;
};

}  // namespace sightline
