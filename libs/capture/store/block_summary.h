#pragma once

#include <cstddef>
#include <vector>

namespace sightline {

// Answers "the most of items [first, last)" in logarithmic time. Each level holds one entry for every block
// of the level below. `Entry::merge(other)` folds another entry in, and a default Entry changes nothing.
template <class Entry, size_t Block = 16>
class BlockSummary {
 public:
  BlockSummary() = default;

  // `item(i)` gives the entry of item i, here and below.
  template <class Item>
  BlockSummary(size_t count, Item item) {
    if (count >= Block) add_level(count, item);
    while (!levels_.empty() && levels_.back().size() >= Block) {
      const Entry* below = levels_.back().data();
      add_level(levels_.back().size(), [below](size_t i) { return below[i]; });
    }
  }

  template <class Item>
  Entry over(size_t first, size_t last, Item item) const {
    Entry total;
    for (size_t level = 0; first < last; ++level, first /= Block, last /= Block) {
      const auto entry = [&](size_t i) { return level == 0 ? item(i) : levels_[level - 1][i]; };
      while (first < last && first % Block != 0) total.merge(entry(first++));
      while (first < last && last % Block != 0) total.merge(entry(--last));
      if (first == last) break;
    }
    return total;
  }

  // The first item in [first, last) whose entry is `wanted`, or `last`. A merged entry must be wanted exactly
  // if one of its parts is.
  template <class Item, class Wanted>
  size_t find(size_t first, size_t last, Item item, Wanted wanted) const {
    while (first < last && !wanted(item(first))) {
      size_t skipped = 1;
      for (const std::vector<Entry>& level : levels_) {
        const size_t width = skipped * Block;
        if (first % width != 0 || first / width >= level.size() || wanted(level[first / width])) break;
        skipped = width;
      }
      first += skipped;
    }
    return first < last ? first : last;
  }

 private:
  template <class Item>
  void add_level(size_t count, Item item) {
    std::vector<Entry> level(count / Block);
    for (size_t block = 0; block < level.size(); ++block) {
      Entry total;
      for (size_t i = block * Block; i < (block + 1) * Block; ++i) total.merge(item(i));
      level[block] = total;
    }
    levels_.push_back(std::move(level));
  }

  std::vector<std::vector<Entry>> levels_;
};

}  // namespace sightline
