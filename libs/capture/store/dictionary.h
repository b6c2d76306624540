// The names and arguments of a store's slices, each kept once.
#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "capture/store/row.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

// Copies items into blocks that never move.
template <class Item>
class Arena {
 public:
  std::span<Item> copy(std::span<const Item> items) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < items.size())
      blocks_.emplace_back().reserve(std::max(items.size(), kBlockBytes / sizeof(Item)));
    std::vector<Item>& block = blocks_.back();
    block.insert(block.end(), items.begin(), items.end());
    return std::span(block).last(items.size());
  }

 private:
  static constexpr size_t kBlockBytes = size_t{64} << 10;

  std::vector<std::vector<Item>> blocks_;
};

struct Dictionary {
  std::vector<SliceName> names;
  // Set 0 is empty.
  std::vector<std::span<const Argument>> argument_sets{{}};
  // The others point into these.
  Arena<char> texts;
  Arena<Argument> arguments;
};

class DictionaryBuilder {
 public:
  NameId intern(const SliceName& name);
  uint32_t intern(std::span<const Argument> arguments);
  std::span<const Argument> argument_set(uint32_t set) const { return dictionary_.argument_sets[set]; }

  Dictionary finish() && { return std::move(dictionary_); }

 private:
  struct NameHash {
    size_t operator()(const SliceName& name) const;
  };
  struct NameEqual {
    bool operator()(const SliceName& a, const SliceName& b) const {
      return a.text == b.text && a.category == b.category && a.instant == b.instant;
    }
  };

  std::string_view keep(std::string_view text);
  std::string_view intern(std::string_view text);

  Dictionary dictionary_;
  std::unordered_set<std::string_view> texts_;
  std::unordered_map<SliceName, NameId, NameHash, NameEqual> names_;
  // The latest set for each hash value: it catches the repeats, in fixed memory.
  std::vector<uint32_t> recent_sets_ = std::vector<uint32_t>(size_t{1} << 18);
};

}  // namespace sightline
