// Puts a frame's GPU slices into one tree. They lie on several tracks, and only their times relate them.
#pragma once

#include <optional>
#include <vector>

#include "capture/progress.h"
#include "inspect/commands/captured_frames.h"

namespace sightline::inspect {

using NodeIndex = uint32_t;
constexpr uint32_t kNone = UINT32_MAX;

// kOwnWork is a copy that Sightline added. It is listed, and counts for nothing.
enum class NodeKind : uint8_t { kFrame, kQueue, kBatch, kLabel, kPass, kCommand, kOwnWork };

struct CommandNode {
  NodeKind kind = NodeKind::kFrame;
  // A label that crosses the edge of a pass or a batch has a node on each side. This marks the later ones.
  bool continued = false;
  NodeIndex parent = kNone;
  // Its descendants are the nodes between it and this one.
  NodeIndex end = 0;
  // For a queue, only the track means anything. The frame has none.
  SliceRef slice;

  bool has_slice() const { return kind != NodeKind::kFrame && kind != NodeKind::kQueue; }
};

// Each node before those in it, in the order of execution. The first is the frame. Nothing if cancelled.
std::optional<std::vector<CommandNode>> nest_commands(const Store& store, const CapturedFrame& frame,
                                                      const Progress& progress);

}  // namespace sightline::inspect
