#pragma once

#include <algorithm>
#include <span>

#include "capture/progress.h"

namespace sightline {

// A stable sort in short steps. If the work is cancelled, it returns false and leaves the items in any order.
template <class Item, class Less>
bool cancellable_sort(std::span<Item> items, const Progress& progress, Less less) {
  constexpr size_t kItemsPerStep = size_t{1} << 16;
  if (progress.cancelled) return false;
  if (items.size() <= kItemsPerStep) {
    if (!std::is_sorted(items.begin(), items.end(), less)) std::stable_sort(items.begin(), items.end(), less);
    return true;
  }
  const size_t half = items.size() / 2;
  if (!cancellable_sort(items.first(half), progress, less) ||
      !cancellable_sort(items.subspan(half), progress, less))
    return false;
  if (less(items[half], items[half - 1]))
    std::inplace_merge(items.begin(), items.begin() + half, items.end(), less);
  return true;
}

}  // namespace sightline
