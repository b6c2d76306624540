#include "capture/store/row.h"

#include <algorithm>

namespace sightline {

Row::Row(uint32_t lane, uint32_t depth, SliceColumns slices)
    : lane_(lane), depth_(depth), slices_(std::move(slices)) {
  slices_.trim_to(size());
  summary_ = {size(), entries()};
}

size_t Row::first_starting_at(int64_t time, size_t from) const {
  // Gallops: a painter asks for one pixel after another, and the answer is near.
  const int64_t* starts = slices_.starts();
  size_t step = 1;
  for (; from + step < size() && starts[from + step] < time; step *= 2) from += step;
  return static_cast<size_t>(std::lower_bound(starts + from, starts + std::min(size(), from + step), time) -
                             starts);
}

size_t Row::first_ending_at(int64_t time) const {
  const size_t next = first_starting_at(time);
  return next > 0 && this->time(next - 1).end >= time ? next - 1 : next;
}

size_t Row::longest(size_t first, size_t last) const {
  return summary_.over(first, last, entries()).index;
}

}  // namespace sightline
