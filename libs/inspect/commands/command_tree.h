// One frame's commands under their queues, batches, labels and passes, with their figures.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "inspect/commands/command_nesting.h"
#include "inspect/commands/pipelines.h"

namespace sightline::inspect {

// Something that a command has a number for. Statistics follow these two.
using MeasureIndex = size_t;
constexpr MeasureIndex kGpuTime = 0;
constexpr MeasureIndex kCommandCount = 1;
constexpr MeasureIndex kFirstStatistic = 2;
constexpr MeasureIndex kPrimitives = 2;
constexpr MeasureIndex kFragmentInvocations = 3;

struct Measure {
  // The command's argument.
  std::string key;
  std::string title;
  // Whether anything in the frame has it.
  bool measured = false;
};

// Of some commands together.
struct CommandTotals {
  // By measure. The time is how long at least one of them was running, since draws overlap.
  std::vector<std::optional<int64_t>> figures;
  // Each makes the figures concerned a lower bound.
  bool lacks_times = false;
  bool lacks_statistics = false;

  bool is_partial(MeasureIndex measure) const {
    return measure == kGpuTime ? lacks_times : measure >= kFirstStatistic && lacks_statistics;
  }
};

struct PipelineUse {
  uint64_t id = 0;
  std::string name;
  std::vector<NodeIndex> commands;
  // The one that took longest.
  NodeIndex dearest = kNone;
  CommandTotals totals;
};

// Immutable, and it points into the store.
class CommandTree {
 public:
  // Null if cancelled.
  static std::shared_ptr<const CommandTree> build(const Store& store, const CapturedFrame& frame,
                                                  const Progress& progress);
  CommandTree(const Store& store, const CapturedFrame& frame, std::vector<CommandNode> nodes);

  const Store& store() const { return store_; }
  const CapturedFrame& frame() const { return frame_; }
  const std::vector<CommandNode>& nodes() const { return nodes_; }
  const std::vector<Measure>& measures() const { return measures_; }
  const PipelineCatalog& catalog() const { return catalog_; }
  // In the order of their first use.
  const std::vector<PipelineUse>& pipelines() const { return pipelines_; }

  // Nothing where it was not measured. A group's time is its own measurement, less Sightline's copies in it,
  // and never a sum of its commands'.
  std::optional<int64_t> figure(NodeIndex node, MeasureIndex measure) const {
    const int64_t value = figures_[measure][node];
    return value < 0 ? std::nullopt : std::optional(value);
  }
  // Whether a sum of statistics leaves out draws or dispatches that have none.
  bool is_partial(NodeIndex node, MeasureIndex measure) const {
    return measure >= kFirstStatistic && facts_[node].lacks_statistics;
  }
  // The commands must be in the order of the tree.
  CommandTotals totals_of(std::span<const NodeIndex> commands) const;
  // A command's place among the frame's, from 1.
  uint32_t number_of(NodeIndex command) const { return facts_[command].number; }
  // A place in pipelines(), or kNone.
  uint32_t pipeline_of(NodeIndex node) const { return facts_[node].pipeline; }
  // The node itself or the nearest above it, or kNone.
  NodeIndex enclosing(NodeIndex node, NodeKind kind) const;
  NodeIndex find(SliceRef slice) const;

  // For a command, with the values of its numeric arguments: "vkCmdDraw(36, 1, 0, 0)".
  std::string title_of(NodeIndex node) const;

 private:
  struct Facts {
    uint32_t number = 0;
    uint32_t pipeline = kNone;
    bool lacks_statistics = false;
  };

  void read_slices();
  bool read_statistic(NodeIndex node, const Argument& argument);
  void add_up_groups();
  void total_pipelines();

  const Store& store_;
  CapturedFrame frame_;
  std::vector<CommandNode> nodes_;
  PipelineCatalog catalog_;
  std::vector<Measure> measures_;
  // By measure, then node. Negative where there is none.
  std::vector<std::vector<int64_t>> figures_;
  std::vector<Facts> facts_;
  std::vector<PipelineUse> pipelines_;
};

using CommandTreePtr = std::shared_ptr<const CommandTree>;

// What a slice's argument is about. kNote qualifies the others, or the timing.
enum class ArgumentRole : uint8_t { kParameter, kState, kStatistic, kPipeline, kNote };
constexpr std::string_view kStatePrefix = "state.";

ArgumentRole role_of(std::string_view key);
// How much of a label or a batch went into Sightline's own copies of images.
int64_t own_work_in(const Store& store, SliceRef slice);

}  // namespace sightline::inspect
