#include "inspect/commands/command_nesting.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace sightline::inspect {
namespace {

// Bounds the work for each command in a damaged file. Deeper groups are listed, and stay empty.
constexpr size_t kMostOpenGroups = 96;

struct QueueItem {
  SliceRef slice;
  Interval time;
  TrackKind track;
  NodeKind kind;
  // For a batch.
  bool foreign = false;
  // For a group.
  bool listed = false;
  // For a pass: how many of its draws have yet to come.
  int64_t draws_left = 0;

  bool is_leaf() const { return kind == NodeKind::kCommand || kind == NodeKind::kOwnWork; }
  // Of those that start together: groups, from the outermost in, and then commands as they finished.
  auto order() const { return std::tuple(time.start, is_leaf(), is_leaf() ? time.end : -time.end, slice); }
  bool holds_start_of(const QueueItem& item) const {
    return item.time.start < time.end || item.time.end == time.end;
  }
};

NodeKind node_kind_of(TrackKind track, const SliceName& name) {
  if (track == TrackKind::kBatches) return NodeKind::kBatch;
  if (name.category == category::kOwnWork) return NodeKind::kOwnWork;
  if (track == TrackKind::kCommands) return NodeKind::kCommand;
  return track == TrackKind::kPasses ? NodeKind::kPass : NodeKind::kLabel;
}

void add_items(const Store& store, const CapturedFrame& frame, TrackId id, std::vector<QueueItem>& items) {
  const Track& track = store.tracks()[id];
  for (uint32_t r = 0; r < track.rows.size(); ++r) {
    const Row& row = track.rows[r];
    for (size_t i = row.first_ending_at(frame.time.start); i < row.size(); ++i) {
      if (row.time(i).start > frame.time.end) break;
      const SliceRef slice{id, r, i};
      QueueItem item{slice, row.time(i), track.info.kind, node_kind_of(track.info.kind, store.name(slice))};
      if (item.kind == NodeKind::kBatch) item.foreign = !owns_batch(store, frame, slice);
      if (item.kind == NodeKind::kPass) {
        const ArgumentValue draws = store.argument(slice, "draws").value_or(false);
        if (const auto* count = std::get_if<int64_t>(&draws)) item.draws_left = *count;
      }
      items.push_back(item);
    }
  }
}

class CommandNester {
 public:
  CommandNester(const Store& store, const CapturedFrame& frame) : store_(store), frame_(frame), drafts_(1) {}

  bool add_queue(std::vector<QueueItem>& items, const Progress& progress) {
    // The rows are sorted already, which suits a merge and is a bad case for std::sort.
    std::stable_sort(items.begin(), items.end(),
                     [](const auto& a, const auto& b) { return a.order() < b.order(); });
    const bool has_batches = std::any_of(items.begin(), items.end(),
                                         [](const QueueItem& item) { return item.kind == NodeKind::kBatch; });
    open_.clear();
    groups_.clear();
    queue_ = kNone;
    for (QueueItem& item : items) {
      if (progress.cancelled) return false;
      std::erase_if(open_, [&](const QueueItem* group) { return group->time.end < item.time.start; });
      place(item, has_batches);
      if (!item.is_leaf() && open_.size() < kMostOpenGroups) open_.push_back(&item);
    }
    return true;
  }

  std::vector<CommandNode> finish() const {
    std::vector<CommandNode> nodes;
    nodes.reserve(drafts_.size());
    flatten(0, kNone, nodes);
    return nodes;
  }

 private:
  struct Draft {
    CommandNode node;
    std::vector<NodeIndex> children;
  };

  // A label goes above a pass only if it holds all of it, so that a pass is never split.
  void place(QueueItem& item, bool has_batches) {
    QueueItem* batch = item.kind == NodeKind::kBatch ? &item : holder(NodeKind::kBatch, item);
    if (batch != nullptr ? batch->foreign : !belongs_without_batch(item, has_batches)) return;
    QueueItem* pass = nullptr;
    if (item.kind == NodeKind::kPass) {
      pass = &item;
    } else if (item.kind == NodeKind::kCommand || item.track == TrackKind::kLabels) {
      pass = holder(NodeKind::kPass, item);
    }
    if (item.track == TrackKind::kQueueLabels) batch = nullptr;
    const auto is_around_pass = [&](const QueueItem& label) {
      return pass == nullptr || (label.time.start <= pass->time.start && label.time.end >= pass->time.end);
    };
    if (item.kind == NodeKind::kLabel && is_around_pass(item)) pass = nullptr;

    if (queue_ == kNone) queue_ = add(0, {.kind = NodeKind::kQueue, .slice = item.slice});
    NodeIndex node = queue_;
    const auto enter_labels = [&](TrackKind track, bool around_pass) {
      for (QueueItem* label : open_) {
        if (label->kind == NodeKind::kLabel && label->track == track && label->holds_start_of(item) &&
            (track == TrackKind::kQueueLabels || is_around_pass(*label) == around_pass)) {
          node = enter(node, *label);
        }
      }
    };
    enter_labels(TrackKind::kQueueLabels, true);
    if (batch != nullptr) node = enter(node, *batch);
    if (item.kind == NodeKind::kBatch) return;
    if (item.track != TrackKind::kQueueLabels) enter_labels(TrackKind::kLabels, true);
    if (pass != nullptr) node = enter(node, *pass);
    if (item.kind == NodeKind::kPass) return;
    if (pass != nullptr) enter_labels(TrackKind::kLabels, false);
    if (item.is_leaf()) {
      add(node, {.kind = item.kind, .slice = item.slice});
    } else {
      enter(node, item);
    }
  }

  // A group outside any batch is listed once something of the frame's turns up in it.
  bool belongs_without_batch(const QueueItem& item, bool has_batches) const {
    const Frame* frame = frame_.frame();
    if (frame == nullptr) return true;
    if (has_batches && item.kind == NodeKind::kLabel) return false;
    const Interval time = frame->gpu.value_or(frame->cpu);
    return item.time.start >= time.start && item.time.end <= time.end;
  }

  // An untimed draw can lie on the edge between two passes. It goes to the first that still lacks draws.
  QueueItem* holder(NodeKind kind, const QueueItem& item) {
    const bool is_draw = kind == NodeKind::kPass && item.kind == NodeKind::kCommand &&
                         store_.name(item.slice).text.starts_with("vkCmdDraw");
    QueueItem* found = nullptr;
    for (QueueItem* group : open_) {
      if (group->kind != kind || !group->holds_start_of(item)) continue;
      found = group;
      if (is_draw && group->draws_left > 0) {
        --group->draws_left;
        break;
      }
    }
    return found;
  }

  NodeIndex enter(NodeIndex parent, QueueItem& group) {
    const auto [found, is_new] = groups_.try_emplace({parent, &group});
    if (is_new) {
      found->second = add(parent, {.kind = group.kind, .continued = group.listed, .slice = group.slice});
      group.listed = true;
    }
    return found->second;
  }

  NodeIndex add(NodeIndex parent, const CommandNode& node) {
    const auto index = static_cast<NodeIndex>(drafts_.size());
    drafts_.push_back({node, {}});
    drafts_[parent].children.push_back(index);
    return index;
  }

  void flatten(NodeIndex draft, NodeIndex parent, std::vector<CommandNode>& nodes) const {
    const auto index = static_cast<NodeIndex>(nodes.size());
    nodes.emplace_back(drafts_[draft].node).parent = parent;
    for (const NodeIndex child : drafts_[draft].children) flatten(child, index, nodes);
    nodes[index].end = static_cast<NodeIndex>(nodes.size());
  }

  const Store& store_;
  const CapturedFrame& frame_;
  std::vector<Draft> drafts_;
  // These three are about the queue in hand.
  NodeIndex queue_ = kNone;
  std::vector<QueueItem*> open_;
  std::map<std::pair<NodeIndex, const QueueItem*>, NodeIndex> groups_;
};

}  // namespace

std::optional<std::vector<CommandNode>> nest_commands(const Store& store, const CapturedFrame& frame,
                                                      const Progress& progress) {
  std::map<uint64_t, std::vector<QueueItem>> queues;
  for (TrackId id = 0; id < store.tracks().size(); ++id) {
    const TrackInfo& info = store.tracks()[id].info;
    if (info.process == frame.process && holds_frame_work(info))
      add_items(store, frame, id, queues[info.group_rank]);
  }
  CommandNester nester(store, frame);
  for (auto& queue : queues) {
    if (!nester.add_queue(queue.second, progress)) return std::nullopt;
  }
  return nester.finish();
}

}  // namespace sightline::inspect
