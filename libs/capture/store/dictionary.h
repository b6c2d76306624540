// The names and arguments of a store's slices, each kept once.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "capture/store/column.h"
#include "capture/store/hash_index.h"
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
  Dictionary() { argument_sets.push_back({}); }

  std::vector<SliceName> names;
  // Set 0 is empty.
  Column<std::span<const Argument>> argument_sets;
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
  struct ArgumentHashes {
    uint64_t key;
    uint64_t value;
  };

  std::string_view keep(std::string_view text);
  std::string_view intern(std::string_view text, uint64_t hash);

  Dictionary dictionary_;
  std::vector<std::string_view> texts_;
  HashIndex text_index_;
  HashIndex name_index_;
  HashIndex set_index_;
  // Of the set that is being looked up.
  std::vector<ArgumentHashes> hashes_;
};

}  // namespace sightline
