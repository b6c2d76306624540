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
  bool is_sampled = false;
};

// Only the timed work of threads and queues: no frames, asynchronous slices, thread states or samples. A
// slice whose name is hidden gives way to those in it. Nothing if cancelled.
std::optional<FlameGraph> flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                      Progress& progress);

// The same of the sampled call stacks, by thread. Times are estimates: samples times their period.
std::optional<FlameGraph> sampled_flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                              Progress& progress);

struct SampledFunction {
  // These point into the store.
  std::string_view name;
  std::string_view module;
  // On top of the stack; and anywhere on it, with a recursion counted once.
  int64_t self_ns = 0;
  int64_t total_ns = 0;
  // Its longest stretch on a stack.
  SliceRef longest;
};

struct SampledFunctions {
  // The greatest self time first.
  std::vector<SampledFunction> functions;
  // Of all functions, those beyond the limit too.
  int64_t sampled_ns = 0;
};

// Empty if the scope has no samples. Nothing if cancelled.
std::optional<SampledFunctions> hottest_functions(const Store& store, const Scope& scope, size_t limit,
                                                  Progress& progress);

}  // namespace sightline
