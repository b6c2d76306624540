#pragma once

#include <string_view>
#include <vector>

#include "analysis/scope.h"
#include "capture/progress.h"

namespace sightline {

// All slices that have one name and lie in slices of the same names, on one track or GPU queue.
struct FlameNode {
  // These point into the store.
  std::string_view name;
  std::string_view category;
  uint32_t parent = 0;
  // Its children are the nodes [first_child, first_child + child_count), the greatest total first.
  uint32_t first_child = 0;
  uint32_t child_count = 0;
  // 0 for the root, 1 for a track, and more for slices.
  uint32_t depth = 0;
  uint64_t count = 0;
  // Only what lies in the range.
  int64_t total_ns = 0;
  int64_t self_ns = 0;
  // The slice with the most time in the range. Of a track's node, only `track` is set.
  SliceRef longest;
  int64_t longest_ns = -1;
};

struct FlameGraph {
  // The root comes first.
  std::vector<FlameNode> nodes;
  // There were too many nodes, so some slices count as their parent's self time.
  bool truncated = false;
};

// Frames, lost events and asynchronous slices are left out, being no work of a thread or queue. A slice whose
// name is hidden gives way to those in it. Nothing if cancelled.
std::optional<FlameGraph> flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                      Progress& progress);

}  // namespace sightline
