#include "analysis/flame_graph.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "analysis/nesting.h"
#include "analysis/slice_totals.h"

namespace sightline {
namespace {

class FlameBuilder {
 public:
  FlameBuilder(const Store& store, const Scope& scope, size_t most_nodes)
      : store_(store), scope_(scope), most_nodes_(most_nodes), recent_(store.name_count()) {}

  [[nodiscard]] bool add(const Family& family, WorkMeter& meter) {
    const auto enter = [this](const NestedSlice& slice, uint32_t parent) { return count(slice, parent); };
    const auto leave = [this](const NestedSlice& slice) {
      FlameNode& node = nodes_[slice.tag];
      if (node.depth > 1 || scope_.shows_name(slice.name)) add_saturating(node.self_ns, slice.self_ns);
    };
    return walk_nested(family, scope_.range, node_of_track(family.front().track), meter, enter, leave);
  }

  FlameGraph finish() && {
    // A total is the sum of self times, so children never outgrow their parent, however they overlapped.
    for (size_t i = nodes_.size() - 1; i > 0; --i) {
      add_saturating(nodes_[i].total_ns, nodes_[i].self_ns);
      add_saturating(nodes_[nodes_[i].parent].total_ns, nodes_[i].total_ns);
    }
    return {in_final_order(), truncated_};
  }

 private:
  struct Recent {
    uint32_t parent = 0;
    uint32_t node = 0;
  };

  uint32_t add_node(const SliceName& name, uint32_t parent) {
    nodes_.push_back(
        {.name = name.text, .category = name.category, .parent = parent, .depth = nodes_[parent].depth + 1});
    return static_cast<uint32_t>(nodes_.size() - 1);
  }

  // The lanes of a track, and the tracks of a queue, share a node.
  uint32_t node_of_track(TrackId track) {
    const TrackInfo& info = store_.tracks()[track].info;
    const bool in_queue = is_queue_work(info.kind);
    const auto [entry, added] =
        track_nodes_.try_emplace({info.process, info.group_rank, in_queue ? UINT32_MAX : track});
    if (added) {
      entry->second = add_node({in_queue ? info.group : info.name, {}}, 0);
      nodes_.back().longest.track = track;
    }
    return entry->second;
  }

  // Returns the node that gets the slice's self time.
  uint32_t count(const NestedSlice& slice, uint32_t parent) {
    if (!scope_.shows_name(slice.name)) return parent;
    Recent& recent = recent_[slice.name];
    if (recent.parent != parent) {
      const uint64_t key = uint64_t{parent} << 32 | slice.name;
      auto child = children_.find(key);
      if (child == children_.end()) {
        if (nodes_.size() >= most_nodes_) {
          truncated_ = true;
          return parent;
        }
        child = children_.emplace(key, add_node(store_.name(slice.name), parent)).first;
      }
      recent = {parent, child->second};
    }
    FlameNode& node = nodes_[recent.node];
    ++node.count;
    if (slice.clipped_ns > node.longest_ns) {
      node.longest_ns = slice.clipped_ns;
      node.longest = slice.ref;
    }
    return recent.node;
  }

  // Level by level, so that the children of a node lie together. Nodes without time are dropped.
  std::vector<FlameNode> in_final_order() const {
    std::vector<uint32_t> by_parent(nodes_.size() - 1);
    std::iota(by_parent.begin(), by_parent.end(), 1);
    std::erase_if(by_parent, [&](uint32_t i) { return nodes_[i].total_ns == 0; });
    std::sort(by_parent.begin(), by_parent.end(), [&](uint32_t a, uint32_t b) {
      return std::tie(nodes_[a].parent, nodes_[b].total_ns, a) <
             std::tie(nodes_[b].parent, nodes_[a].total_ns, b);
    });
    std::vector<FlameNode> ordered{nodes_.front()};
    std::vector<uint32_t> origins{0};
    for (uint32_t i = 0; i < ordered.size(); ++i) {
      auto child = std::partition_point(by_parent.begin(), by_parent.end(),
                                        [&](uint32_t node) { return nodes_[node].parent < origins[i]; });
      ordered[i].first_child = static_cast<uint32_t>(ordered.size());
      for (; child != by_parent.end() && nodes_[*child].parent == origins[i]; ++child) {
        ordered.push_back(nodes_[*child]);
        ordered.back().parent = i;
        origins.push_back(*child);
        ++ordered[i].child_count;
      }
    }
    return ordered;
  }

  const Store& store_;
  const Scope& scope_;
  size_t most_nodes_;
  // Parents come before their children.
  std::vector<FlameNode> nodes_{FlameNode{.name = "All tracks"}};
  std::map<std::tuple<ProcessId, uint64_t, TrackId>, uint32_t> track_nodes_;
  std::unordered_map<uint64_t, uint32_t> children_;
  // By name. Most names always have the same parent, which saves the look-up.
  std::vector<Recent> recent_;
  bool truncated_ = false;
};

}  // namespace

std::optional<FlameGraph> flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                      Progress& progress) {
  std::vector<RowPart> parts = rows_in_scope(store, scope);
  std::erase_if(parts, [&](const RowPart& part) {
    const TrackKind kind = store.tracks()[part.track].info.kind;
    return kind == TrackKind::kFrames || kind == TrackKind::kGpuFrames || kind == TrackKind::kLostEvents ||
           kind == TrackKind::kAsync;
  });
  WorkMeter meter(progress, count_slices(parts));
  FlameBuilder builder(store, scope, most_nodes);
  for (const Family& family : families_of(store, parts)) {
    if (!builder.add(family, meter)) return std::nullopt;
  }
  return std::move(builder).finish();
}

}  // namespace sightline
