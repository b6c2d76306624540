#include "capture/store/slice_columns.h"

#include <algorithm>

namespace sightline {

void SliceColumns::append(std::span<const InternedSlice> slices) {
  const size_t first = size();
  int64_t* starts = starts_.extend(slices.size());
  uint32_t* durations = durations_.extend(slices.size());
  NameId* names = names_.extend(slices.size());
  uint32_t any_arguments = 0;
  for (const InternedSlice& slice : slices) {
    *starts++ = slice.time.start;
    *durations++ = encode(slice.time.duration());
    *names++ = slice.name;
    any_arguments |= slice.argument_set;
  }
  if (any_arguments == 0) return;
  arguments_.pad_to(first);
  uint32_t* arguments = arguments_.extend(slices.size());
  for (const InternedSlice& slice : slices) *arguments++ = slice.argument_set;
}

void SliceColumns::set_argument_set(size_t i, uint32_t set) {
  if (set != 0) arguments_.pad_to(i + 1);
  if (i < arguments_.size()) arguments_[i] = set;
}

void SliceColumns::overwrite(size_t to, size_t from) {
  starts_[to] = starts_[from];
  durations_[to] = durations_[from];
  names_[to] = names_[from];
  set_argument_set(to, argument_set(from));
}

void SliceColumns::move_back(size_t to, size_t from) {
  const auto move = [&](auto& column) {
    const auto moved = column[from];
    std::copy_backward(column.data() + to, column.data() + from, column.data() + from + 1);
    column[to] = moved;
  };
  move(starts_);
  move(durations_);
  move(names_);
  if (to >= arguments_.size()) return;
  arguments_.pad_to(from + 1);
  move(arguments_);
}

void SliceColumns::trim_to(size_t size) {
  starts_.trim_to(size);
  durations_.trim_to(size);
  names_.trim_to(size);
  arguments_.trim_to(size);
}

}  // namespace sightline
