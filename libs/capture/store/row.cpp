#include "capture/store/row.h"

#include <algorithm>

namespace sightline {
namespace {

// At 16 bytes an entry, the summary costs about one byte a slice.
constexpr size_t kBlock = 16;

}  // namespace

Row::Row(uint32_t lane, uint32_t depth, Columns columns)
    : lane_(lane), depth_(depth), columns_(std::move(columns)) {
  for (size_t level = 0, count = size(); count >= kBlock; ++level, count /= kBlock) {
    std::vector<Longest> blocks(count / kBlock, Longest{-1, 0});
    for (size_t i = 0; i < blocks.size() * kBlock; ++i) {
      if (const Longest item = entry(level, i); item.duration > blocks[i / kBlock].duration)
        blocks[i / kBlock] = item;
    }
    summary_.push_back(std::move(blocks));
  }
}

size_t Row::first_starting_at(int64_t time, size_t from) const {
  // Gallops: a painter asks for one pixel after another, and the answer is near.
  const std::vector<int64_t>& starts = columns_.starts;
  size_t step = 1;
  for (; from + step < size() && starts[from + step] < time; step *= 2) from += step;
  const int64_t* first = starts.data();
  return static_cast<size_t>(std::lower_bound(first + from, first + std::min(size(), from + step), time) -
                             first);
}

size_t Row::first_ending_at(int64_t time) const {
  const size_t next = first_starting_at(time);
  return next > 0 && this->time(next - 1).end >= time ? next - 1 : next;
}

size_t Row::longest(size_t first, size_t last) const {
  Longest best{-1, first};
  const auto consider = [&](size_t level, size_t i) {
    if (const Longest item = entry(level, i); item.duration > best.duration) best = item;
  };
  for (size_t level = 0; first < last; ++level, first /= kBlock, last /= kBlock) {
    while (first < last && first % kBlock != 0) consider(level, first++);
    while (first < last && last % kBlock != 0) consider(level, --last);
    if (first == last) break;
  }
  return best.index;
}

}  // namespace sightline
