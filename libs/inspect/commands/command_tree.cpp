#include "inspect/commands/command_tree.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/slice_totals.h"
#include "base/text.h"

namespace sightline::inspect {
namespace {

constexpr int64_t kUnmeasured = -1;
// A damaged file could name new ones without end.
constexpr size_t kMostMeasures = 24;
constexpr size_t kMostParametersInTitle = 6;

constexpr std::pair<std::string_view, std::string_view> kUsualMeasures[] = {
    {"", "GPU time"},
    {"", "Commands"},
    {"primitives", "Primitives"},
    {"fragment_invocations", "Fragment invocations"},
    {"vertices", "Vertices"},
    {"vertex_invocations", "Vertex invocations"},
    {"clipped_primitives", "Primitives after clipping"},
    {"compute_invocations", "Compute invocations"},
};

constexpr std::string_view kOwnWorkKey = "sightline_copies_ms";
constexpr std::string_view kNoteKeys[] = {"untimed",       "coarse",     "estimated_alignment",
                                          "no_statistics", "incomplete", kOwnWorkKey};

std::string title_of_statistic(std::string_view key) {
  std::string title(key);
  std::replace(title.begin(), title.end(), '_', ' ');
  if (title[0] >= 'a' && title[0] <= 'z') title[0] = static_cast<char>(title[0] - 'a' + 'A');
  return title;
}

bool runs_shaders(std::string_view function) {
  return function.starts_with("vkCmdDraw") || function.starts_with("vkCmdDispatch");
}

void add_figure(int64_t& sum, int64_t figure) {
  if (figure < 0) return;
  sum = std::max<int64_t>(sum, 0);
  add_saturating(sum, figure);
}

int64_t covered_time(std::vector<Interval> intervals) {
  if (intervals.empty()) return kUnmeasured;
  const auto by_start = [](Interval a, Interval b) { return a.start < b.start; };
  if (!std::is_sorted(intervals.begin(), intervals.end(), by_start))
    std::sort(intervals.begin(), intervals.end(), by_start);
  int64_t covered = 0;
  int64_t until = INT64_MIN;
  for (const Interval& time : intervals) {
    if (time.end > until) covered += time.end - std::max(until, time.start);
    until = std::max(until, time.end);
  }
  return covered;
}

}  // namespace

ArgumentRole role_of(std::string_view key) {
  if (key.starts_with(kStatePrefix)) return ArgumentRole::kState;
  if (key == "pipeline") return ArgumentRole::kPipeline;
  if (std::find(std::begin(kNoteKeys), std::end(kNoteKeys), key) != std::end(kNoteKeys))
    return ArgumentRole::kNote;
  if (key.ends_with("_invocations") || key == "vertices" || key == "primitives" ||
      key == "clipped_primitives" || key == "tessellation_patches")
    return ArgumentRole::kStatistic;
  return ArgumentRole::kParameter;
}

int64_t own_work_in(const Store& store, SliceRef slice) {
  const ArgumentValue value = store.argument(slice, kOwnWorkKey).value_or(false);
  const auto* milliseconds = std::get_if<double>(&value);
  if (milliseconds == nullptr || !(*milliseconds > 0)) return 0;
  const int64_t whole = store.time(slice).duration();
  return *milliseconds < to_milliseconds(whole) ? std::min<int64_t>(whole, std::llround(*milliseconds * 1e6))
                                                : whole;
}

CommandTreePtr CommandTree::build(const Store& store, const CapturedFrame& frame, const Progress& progress) {
  std::optional<std::vector<CommandNode>> nodes = nest_commands(store, frame, progress);
  return nodes ? std::make_shared<CommandTree>(store, frame, std::move(*nodes)) : nullptr;
}

CommandTree::CommandTree(const Store& store, const CapturedFrame& frame, std::vector<CommandNode> nodes)
    : store_(store),
      frame_(frame),
      nodes_(std::move(nodes)),
      catalog_(store, frame.process),
      facts_(nodes_.size()) {
  for (const auto& [key, title] : kUsualMeasures) measures_.push_back({std::string(key), std::string(title)});
  figures_.assign(measures_.size(), std::vector<int64_t>(nodes_.size(), kUnmeasured));
  read_slices();
  add_up_groups();
  // A program that enables a stage gets its statistics, though it may never use it.
  for (MeasureIndex measure = measures_.size(); measure-- > std::size(kUsualMeasures);) {
    if (figures_[measure][0] != 0) continue;
    measures_.erase(measures_.begin() + static_cast<ptrdiff_t>(measure));
    figures_.erase(figures_.begin() + static_cast<ptrdiff_t>(measure));
  }
  total_pipelines();
  for (MeasureIndex measure = 0; measure < measures_.size(); ++measure) {
    measures_[measure].measured = std::any_of(figures_[measure].begin(), figures_[measure].end(),
                                              [](int64_t value) { return value >= 0; });
  }
}

void CommandTree::read_slices() {
  std::map<int64_t, uint32_t> places;
  uint32_t commands = 0;
  for (NodeIndex i = 0; i < nodes_.size(); ++i) {
    const CommandNode& node = nodes_[i];
    if (!node.has_slice()) continue;
    if (!node.continued && !has_flag(store_, node.slice, "untimed"))
      figures_[kGpuTime][i] = store_.time(node.slice).duration() - own_work_in(store_, node.slice);
    if (node.kind != NodeKind::kCommand) continue;
    figures_[kCommandCount][i] = 1;
    facts_[i].number = ++commands;
    bool has_statistics = false;
    for (const Argument& argument : store_.arguments(node.slice)) {
      const ArgumentRole role = role_of(argument.key);
      if (role == ArgumentRole::kStatistic && read_statistic(i, argument)) has_statistics = true;
      const auto* id = std::get_if<int64_t>(&argument.value);
      if (role != ArgumentRole::kPipeline || id == nullptr || facts_[i].pipeline != kNone) continue;
      const auto [place, is_new] = places.try_emplace(*id, static_cast<uint32_t>(pipelines_.size()));
      if (is_new)
        pipelines_.push_back({static_cast<uint64_t>(*id), catalog_.name_of(static_cast<uint64_t>(*id))});
      facts_[i].pipeline = place->second;
      pipelines_[place->second].commands.push_back(i);
    }
    facts_[i].lacks_statistics = !has_statistics && runs_shaders(store_.name(node.slice).text);
  }
}

bool CommandTree::read_statistic(NodeIndex node, const Argument& argument) {
  const auto* value = std::get_if<int64_t>(&argument.value);
  if (value == nullptr || *value < 0) return false;
  MeasureIndex measure = kFirstStatistic;
  while (measure < measures_.size() && measures_[measure].key != argument.key) ++measure;
  if (measure == kMostMeasures) return false;
  if (measure == measures_.size()) {
    measures_.push_back({std::string(argument.key), title_of_statistic(argument.key)});
    figures_.emplace_back(nodes_.size(), kUnmeasured);
  }
  figures_[measure][node] = *value;
  return true;
}

void CommandTree::add_up_groups() {
  for (auto i = static_cast<NodeIndex>(nodes_.size() - 1); i > 0; --i) {
    const NodeIndex parent = nodes_[i].parent;
    for (MeasureIndex measure = kCommandCount; measure < measures_.size(); ++measure)
      add_figure(figures_[measure][parent], figures_[measure][i]);
    facts_[parent].lacks_statistics = facts_[parent].lacks_statistics || facts_[i].lacks_statistics;
  }
  // A queue, and the frame, are busy while any of their batches runs.
  for (NodeIndex i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].has_slice()) continue;
    std::vector<Interval> batches;
    for (NodeIndex inner = i; inner < nodes_[i].end; ++inner) {
      if (nodes_[inner].kind != NodeKind::kBatch || !figure(inner, kGpuTime)) continue;
      const int64_t start = store_.time(nodes_[inner].slice).start;
      batches.push_back({start, start + figures_[kGpuTime][inner]});
    }
    figures_[kGpuTime][i] = covered_time(std::move(batches));
  }
}

void CommandTree::total_pipelines() {
  for (PipelineUse& use : pipelines_) {
    use.totals = totals_of(use.commands);
    use.dearest = *std::max_element(use.commands.begin(), use.commands.end(), [&](NodeIndex a, NodeIndex b) {
      return figures_[kGpuTime][a] < figures_[kGpuTime][b];
    });
  }
}

CommandTotals CommandTree::totals_of(std::span<const NodeIndex> commands) const {
  CommandTotals totals;
  std::vector<Interval> times;
  for (const NodeIndex command : commands) {
    if (figures_[kGpuTime][command] >= 0) times.push_back(store_.time(nodes_[command].slice));
    totals.lacks_statistics = totals.lacks_statistics || facts_[command].lacks_statistics;
  }
  totals.lacks_times = times.size() < commands.size();
  const auto keep = [&](int64_t sum) {
    totals.figures.push_back(sum < 0 ? std::nullopt : std::optional(sum));
  };
  keep(covered_time(std::move(times)));
  for (MeasureIndex measure = kCommandCount; measure < measures_.size(); ++measure) {
    int64_t sum = kUnmeasured;
    for (const NodeIndex command : commands) add_figure(sum, figures_[measure][command]);
    keep(sum);
  }
  return totals;
}

NodeIndex CommandTree::enclosing(NodeIndex node, NodeKind kind) const {
  while (node != kNone && nodes_[node].kind != kind) node = nodes_[node].parent;
  return node;
}

NodeIndex CommandTree::find(SliceRef slice) const {
  const auto found = std::find_if(nodes_.begin(), nodes_.end(), [&](const CommandNode& node) {
    return node.slice == slice && node.has_slice();
  });
  return found == nodes_.end() ? kNone : static_cast<NodeIndex>(found - nodes_.begin());
}

std::string CommandTree::title_of(NodeIndex node) const {
  const CommandNode& described = nodes_[node];
  if (described.kind == NodeKind::kFrame)
    return frame_.track != nullptr ? concat("Frame ", frame_.frame()->number) : "All GPU work";
  if (described.kind == NodeKind::kQueue) return store_.tracks()[described.slice.track].info.group;
  std::string title(store_.name(described.slice).text);
  if (described.continued) title += " (continued)";
  if (described.kind != NodeKind::kCommand) return title;
  size_t count = 0;
  for (const Argument& argument : store_.arguments(described.slice)) {
    const auto* value = std::get_if<int64_t>(&argument.value);
    if (value == nullptr || role_of(argument.key) != ArgumentRole::kParameter) continue;
    if (count == kMostParametersInTitle) return title + ", …)";
    title += count++ == 0 ? "(" : ", ";
    append(title, *value);
  }
  return count == 0 ? title : title + ")";
}

}  // namespace sightline::inspect
