#include "trace_analyzer/model/track_arrangement.h"

#include <algorithm>

#include "base/text.h"

namespace sightline::analyzer {
namespace {

template <class Keys>
std::vector<NodeId> nodes_with_keys(const TrackTree& tree, const Keys& keys) {
  std::vector<NodeId> nodes;
  std::vector<bool> seen(tree.size());
  for (const std::string& key : keys) {
    const std::optional<NodeId> node = tree.find(key);
    if (!node || seen[*node]) continue;
    seen[*node] = true;
    nodes.push_back(*node);
  }
  return nodes;
}

bool is_pinned(const TrackNode& node, const TrackArrangement& arrangement) {
  return std::find(arrangement.pinned.begin(), arrangement.pinned.end(), node.key) !=
         arrangement.pinned.end();
}

}  // namespace

std::vector<NodeId> pinned_nodes(const TrackTree& tree, const TrackArrangement& arrangement) {
  std::vector<NodeId> nodes = nodes_with_keys(tree, arrangement.pinned);
  std::erase_if(nodes, [&](NodeId node) { return !tree[node].is_track(); });
  return nodes;
}

std::vector<NodeId> hidden_nodes(const TrackTree& tree, const TrackArrangement& arrangement) {
  return nodes_with_keys(tree, arrangement.hidden);
}

std::vector<NodeId> ordered_children(const TrackTree& tree, const TrackArrangement& arrangement,
                                     NodeId parent) {
  const auto order = arrangement.order.find(tree[parent].key);
  if (order == arrangement.order.end()) return tree[parent].children;
  std::vector<std::string> keys = order->second;
  for (const NodeId child : tree[parent].children) keys.push_back(tree[child].key);
  std::vector<NodeId> children = nodes_with_keys(tree, keys);
  std::erase_if(children, [&](NodeId node) { return tree[node].parent != parent; });
  return children;
}

bool is_collapsed(const TrackNode& node, const TrackArrangement& arrangement) {
  const auto chosen = arrangement.collapsed.find(node.key);
  if (chosen != arrangement.collapsed.end()) return chosen->second;
  return node.starts_collapsed && (node.is_track() || arrangement.filter.empty());
}

bool passes_filter(const TrackTree& tree, NodeId track, std::string_view filter) {
  if (filter.find_first_not_of(", ") == std::string_view::npos) return true;
  const std::string path = to_lower(tree.path_of(track));
  const std::string wanted = to_lower(filter);
  for (const std::string_view alternative : split(wanted, ',')) {
    std::vector<std::string_view> words = split(alternative, ' ');
    std::erase(words, std::string_view());
    const auto is_found = [&](std::string_view word) { return path.find(word) != std::string::npos; };
    if (!words.empty() && std::all_of(words.begin(), words.end(), is_found)) return true;
  }
  return false;
}

void toggle_pin(const TrackTree& tree, TrackArrangement& arrangement, NodeId node) {
  if (std::erase(arrangement.pinned, tree[node].key) != 0) return;
  for (TrackId track = tree[node].track; track < tree[node].end_track; ++track) {
    const TrackNode& leaf = tree[tree.node_of(track)];
    const bool is_shown = !arrangement.hidden.contains(leaf.key) &&
                          !arrangement.hidden.contains(tree[leaf.parent].key) &&
                          passes_filter(tree, tree.node_of(track), arrangement.filter);
    if (is_shown && !is_pinned(leaf, arrangement)) arrangement.pinned.push_back(leaf.key);
  }
}

void hide_node(const TrackTree& tree, TrackArrangement& arrangement, NodeId node) {
  std::erase(arrangement.pinned, tree[node].key);
  arrangement.hidden.insert(tree[node].key);
}

void move_node(const TrackTree& tree, TrackArrangement& arrangement, NodeId node, NodeId sibling,
               bool after) {
  if (node == sibling) return;
  const bool pinned = is_pinned(tree[node], arrangement);
  const NodeId parent = tree[node].parent;
  std::vector<NodeId> nodes =
      pinned ? pinned_nodes(tree, arrangement) : ordered_children(tree, arrangement, parent);
  std::erase(nodes, node);
  const auto place = std::find(nodes.begin(), nodes.end(), sibling);
  if (place == nodes.end()) return;
  nodes.insert(after ? place + 1 : place, node);
  std::vector<std::string>& keys = pinned ? arrangement.pinned : arrangement.order[tree[parent].key];
  keys.clear();
  for (const NodeId id : nodes) keys.push_back(tree[id].key);
}

void set_all_collapsed(const TrackTree& tree, TrackArrangement& arrangement, bool collapsed) {
  if (collapsed) {
    for (const NodeId node : tree[TrackTree::kRoot].children) arrangement.collapsed[tree[node].key] = true;
    return;
  }
  arrangement.collapsed.clear();
  for (NodeId node = 1; node < tree.size(); ++node) {
    if (tree[node].starts_collapsed) arrangement.collapsed[tree[node].key] = false;
  }
}

void expose_track(const TrackTree& tree, TrackArrangement& arrangement, TrackId track, bool all_rows) {
  const NodeId leaf = tree.node_of(track);
  const auto unfold = [&](const TrackNode& node) {
    if (is_collapsed(node, arrangement)) arrangement.collapsed[node.key] = false;
  };
  if (all_rows) unfold(tree[leaf]);
  if (is_pinned(tree[leaf], arrangement)) return;
  if (!passes_filter(tree, leaf, arrangement.filter)) arrangement.filter.clear();
  for (NodeId node = leaf; node != TrackTree::kRoot; node = tree[node].parent) {
    arrangement.hidden.erase(tree[node].key);
    if (node != leaf) unfold(tree[node]);
  }
}

}  // namespace sightline::analyzer
