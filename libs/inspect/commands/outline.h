// A command tree as a list shows it: searched, sorted and perhaps flattened.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inspect/commands/command_tree.h"

namespace sightline::inspect {

struct OutlineRequest {
  // Each word must be in a node's title, its pipeline's name or its textual arguments, or in those of a group
  // around it. The case of ASCII letters does not matter.
  std::string search;
  // Siblings keep the order of execution unless this is set. What was not measured goes last.
  std::optional<MeasureIndex> sort_by;
  bool descending = true;
  // Only commands, all at the top level.
  bool flat = false;
};

// Node 0, the frame, is the root.
struct Outline {
  struct Entry {
    // kNone for a node that is not shown.
    NodeIndex parent = kNone;
    uint32_t row = 0;
    // In `children`.
    uint32_t first_child = 0;
    uint32_t child_count = 0;
  };

  // By node.
  std::vector<Entry> entries;
  std::vector<NodeIndex> children;
  // By node, whether it matches. Empty without a search. Groups around a match are shown too.
  std::vector<uint8_t> matches;
  uint64_t matching_commands = 0;

  bool shows(NodeIndex node) const { return node < entries.size() && entries[node].parent != kNone; }
};

// Null if cancelled.
std::shared_ptr<const Outline> make_outline(const CommandTree& tree, const OutlineRequest& request,
                                            const Progress& progress);

}  // namespace sightline::inspect
