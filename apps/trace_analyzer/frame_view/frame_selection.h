#pragma once

#include "inspect/commands/command_tree.h"

namespace sightline::analyzer {

// A node of a frame's tree, or one of its pipelines, or neither.
struct FrameSelection {
  inspect::NodeIndex node = inspect::kNone;
  uint32_t pipeline = inspect::kNone;

  // The pipeline itself, or the command's.
  uint32_t pipeline_in(const inspect::CommandTree& tree) const {
    return node != inspect::kNone ? tree.pipeline_of(node) : pipeline;
  }
  bool operator==(const FrameSelection&) const = default;
};

}  // namespace sightline::analyzer
