#include "inspect/commands/outline.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace sightline::inspect {
namespace {

// One bit each.
constexpr size_t kMostSearchWords = 31;

std::string searched_text(const CommandTree& tree, NodeIndex node) {
  std::string text = tree.title_of(node);
  if (const uint32_t pipeline = tree.pipeline_of(node); pipeline != kNone)
    text.append("\n").append(tree.pipelines()[pipeline].name);
  if (tree.nodes()[node].kind == NodeKind::kCommand) {
    for (const Argument& argument : tree.store().arguments(tree.nodes()[node].slice)) {
      const auto* value = std::get_if<std::string_view>(&argument.value);
      if (value != nullptr && role_of(argument.key) != ArgumentRole::kNote) text.append("\n").append(*value);
    }
  }
  return to_lower(text);
}

std::vector<uint8_t> find_matches(const CommandTree& tree, const std::string& search,
                                  const Progress& progress) {
  const std::string lower = to_lower(search);
  std::vector<std::string_view> words = split(lower, ' ');
  std::erase(words, std::string_view());
  if (words.empty()) return {};
  words.resize(std::min(words.size(), kMostSearchWords));
  const uint32_t all = (1U << words.size()) - 1;
  const std::vector<CommandNode>& nodes = tree.nodes();
  std::vector<uint32_t> found(nodes.size());
  std::vector<uint8_t> matches(nodes.size());
  for (NodeIndex i = 1; i < nodes.size() && !progress.cancelled; ++i) {
    found[i] = found[nodes[i].parent];
    // The names of queues and batches are Sightline's, and words such as "compute" would find all in them.
    if (found[i] != all && nodes[i].kind != NodeKind::kQueue && nodes[i].kind != NodeKind::kBatch) {
      const std::string text = searched_text(tree, i);
      for (size_t word = 0; word < words.size(); ++word) {
        if (text.find(words[word]) != std::string::npos) found[i] |= 1U << word;
      }
    }
    matches[i] = found[i] == all ? 1 : 0;
  }
  return matches;
}

void choose_shown_nodes(const CommandTree& tree, bool flat, Outline& outline) {
  const std::vector<CommandNode>& nodes = tree.nodes();
  for (auto i = static_cast<NodeIndex>(nodes.size() - 1); i > 0; --i) {
    const bool matches = outline.matches.empty() || outline.matches[i] != 0;
    const bool is_command = nodes[i].kind == NodeKind::kCommand;
    if (matches && is_command) ++outline.matching_commands;
    if (flat ? !(matches && is_command) : !matches && outline.entries[i].child_count == 0) continue;
    outline.entries[i].parent = flat ? 0 : nodes[i].parent;
    ++outline.entries[outline.entries[i].parent].child_count;
  }
}

void list_children(Outline& outline) {
  uint32_t total = 0;
  for (Outline::Entry& entry : outline.entries) {
    entry.first_child = total;
    total += std::exchange(entry.child_count, 0);
  }
  outline.children.resize(total);
  for (NodeIndex i = 1; i < outline.entries.size(); ++i) {
    if (!outline.shows(i)) continue;
    Outline::Entry& parent = outline.entries[outline.entries[i].parent];
    outline.children[parent.first_child + parent.child_count++] = i;
  }
}

}  // namespace

std::shared_ptr<const Outline> make_outline(const CommandTree& tree, const OutlineRequest& request,
                                            const Progress& progress) {
  auto outline = std::make_shared<Outline>();
  outline->entries.resize(tree.nodes().size());
  outline->matches = find_matches(tree, request.search, progress);
  choose_shown_nodes(tree, request.flat, *outline);
  list_children(*outline);
  const auto goes_before = [&](NodeIndex a, NodeIndex b) {
    const std::optional<int64_t> first = tree.figure(a, *request.sort_by);
    const std::optional<int64_t> second = tree.figure(b, *request.sort_by);
    if (!first || !second) return first && !second;
    return request.descending ? *first > *second : *first < *second;
  };
  for (const Outline::Entry& entry : outline->entries) {
    if (progress.cancelled) return nullptr;
    const auto first = outline->children.begin() + entry.first_child;
    if (request.sort_by && entry.child_count > 1)
      std::stable_sort(first, first + entry.child_count, goes_before);
    for (uint32_t row = 0; row < entry.child_count; ++row) outline->entries[first[row]].row = row;
  }
  return outline;
}

}  // namespace sightline::inspect
