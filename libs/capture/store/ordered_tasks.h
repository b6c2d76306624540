// Spreads work over the cores, and takes the results in order, so that they do not depend on who was quicker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace sightline {

// How many threads are worth using for that many slices.
size_t threads_for_slices(uint64_t slices);

namespace detail {
bool run_ordered_tasks(size_t count, size_t threads, size_t window,
                       const std::function<void(size_t)>& prepare,
                       const std::function<bool(size_t)>& consume);
}

// Calls `prepare(task, slot)` for each of `count` tasks on any of `threads` threads, this one included, and
// then `consume(task, slot)` on this thread, in order. Slots are used again, so they keep their buffers.
// Returns false as soon as `consume` does. An exception in either is thrown from here.
template <class Slot, class Prepare, class Consume>
bool run_ordered_tasks(size_t count, size_t threads, Prepare prepare, Consume consume) {
  std::vector<Slot> slots(threads == 1 ? 1 : 4 * threads);
  return detail::run_ordered_tasks(
      count, threads, slots.size(), [&](size_t task) { prepare(task, slots[task % slots.size()]); },
      [&](size_t task) { return consume(task, slots[task % slots.size()]); });
}

}  // namespace sightline
