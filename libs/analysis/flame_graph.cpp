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

std::optional<FlameGraph> flame_graph_of(const Store& store, const Scope& scope,
                                         const std::vector<RowPart>& parts, size_t most_nodes,
                                         Progress& progress) {
  WorkMeter meter(progress, count_slices(parts));
  FlameBuilder builder(store, scope, most_nodes);
  for (const Family& family : families_of(store, parts)) {
    if (!builder.add(family, meter)) return std::nullopt;
  }
  return std::move(builder).finish();
}

std::vector<RowPart> sampled_rows(const Store& store, const Scope& scope) {
  std::vector<RowPart> parts = rows_in_scope(store, scope);
  std::erase_if(parts, [&](const RowPart& part) {
    return store.tracks()[part.track].info.kind != TrackKind::kStackSamples;
  });
  return parts;
}

class FunctionTally {
 public:
  FunctionTally(const Store& store, const Scope& scope) : store_(store), scope_(scope) {}

  [[nodiscard]] bool add(const Family& family, WorkMeter& meter) {
    const auto enter = [this](const NestedSlice& slice, uint32_t /*parent*/) {
      const uint32_t place = place_of(slice);
      Entry& entry = entries_[place];
      if (!scope_.shows_name(slice.name)) return place;
      if (entry.open++ == 0) add_saturating(entry.function.total_ns, slice.clipped_ns);
      if (slice.clipped_ns > entry.longest_ns) {
        entry.longest_ns = slice.clipped_ns;
        entry.function.longest = slice.ref;
      }
      return place;
    };
    const auto leave = [this](const NestedSlice& slice) {
      if (!scope_.shows_name(slice.name)) return;
      --entries_[slice.tag].open;
      add_saturating(entries_[slice.tag].function.self_ns, slice.self_ns);
    };
    return walk_nested(family, scope_.range, 0, meter, enter, leave);
  }

  SampledFunctions finish(size_t limit) const {
    SampledFunctions result;
    for (const Entry& entry : entries_) {
      if (entry.function.total_ns != 0) result.functions.push_back(entry.function);
      add_saturating(result.sampled_ns, entry.function.self_ns);
    }
    std::sort(result.functions.begin(), result.functions.end(),
              [](const SampledFunction& a, const SampledFunction& b) {
                return std::tie(b.self_ns, b.total_ns, a.name) < std::tie(a.self_ns, a.total_ns, b.name);
              });
    result.functions.resize(std::min(limit, result.functions.size()));
    return result;
  }

 private:
  struct Entry {
    SampledFunction function;
    int64_t longest_ns = 0;
    // How often it is on the stack.
    uint32_t open = 0;
  };

  uint32_t place_of(const NestedSlice& slice) {
    const std::optional<ArgumentValue> argument = store_.argument(slice.ref, "module");
    const auto* text = argument ? std::get_if<std::string_view>(&*argument) : nullptr;
    const std::string_view module = text != nullptr ? *text : std::string_view();
    const auto [found, is_new] = places_.try_emplace({slice.name, module}, entries_.size());
    if (is_new) entries_.push_back({{.name = store_.name(slice.name).text, .module = module}});
    return found->second;
  }

  const Store& store_;
  const Scope& scope_;
  std::map<std::pair<NameId, std::string_view>, uint32_t> places_;
  std::vector<Entry> entries_;
};

}  // namespace

std::optional<FlameGraph> flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                      Progress& progress) {
  // The layer's cores show the time of the program's threads once more. A system trace has nothing else.
  const bool cores_repeat_threads =
      std::any_of(store.tracks().begin(), store.tracks().end(),
                  [](const Track& track) { return track.info.kind == TrackKind::kThreadStates; });
  std::vector<RowPart> parts = rows_in_scope(store, scope);
  std::erase_if(parts, [&](const RowPart& part) {
    const TrackKind kind = store.tracks()[part.track].info.kind;
    if (kind == TrackKind::kCpuCore) return cores_repeat_threads;
    return kind < TrackKind::kBatches || kind > TrackKind::kThread;
  });
  return flame_graph_of(store, scope, parts, most_nodes, progress);
}

std::optional<FlameGraph> sampled_flame_graph(const Store& store, const Scope& scope, size_t most_nodes,
                                              Progress& progress) {
  std::optional<FlameGraph> graph =
      flame_graph_of(store, scope, sampled_rows(store, scope), most_nodes, progress);
  if (!graph) return std::nullopt;
  graph->nodes.front().name = "All samples";
  graph->is_sampled = true;
  return graph;
}

std::optional<SampledFunctions> hottest_functions(const Store& store, const Scope& scope, size_t limit,
                                                  Progress& progress) {
  const std::vector<RowPart> parts = sampled_rows(store, scope);
  WorkMeter meter(progress, count_slices(parts));
  FunctionTally tally(store, scope);
  for (const Family& family : families_of(store, parts)) {
    if (!tally.add(family, meter)) return std::nullopt;
  }
  return tally.finish(limit);
}

}  // namespace sightline
