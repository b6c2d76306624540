#include "layer/gpu_state/allocation_book.h"

#include <tuple>
#include <utility>

namespace sightline::layer {

// The largest first.
bool AllocationBook::Entry::operator<(const Entry& other) const {
  return std::tie(other.bytes, name, kind, heap) < std::tie(bytes, other.name, other.kind, other.heap);
}

void AllocationBook::add_memory(uint64_t handle, uint32_t number, uint32_t heap, uint64_t bytes) {
  remove(Kind::kMemory, handle);
  objects_of(Kind::kMemory)[handle] = {{bytes, {}, Kind::kMemory, heap}, number, handle};
}

void AllocationBook::bind(Kind kind, uint64_t handle, uint64_t memory) {
  const auto owner = objects_of(Kind::kMemory).find(memory);
  if (owner == objects_of(Kind::kMemory).end()) return;
  Object& object = objects_of(kind)[handle];
  unlist(object);
  object.entry.heap = owner->second.entry.heap;
  object.number = owner->second.number;
  object.memory = memory;
  list(kind, handle, object);
}

void AllocationBook::set_name(Kind kind, uint64_t handle, std::string_view name) {
  if (handle == 0 || (kind == Kind::kMemory && !objects_of(kind).contains(handle))) return;
  Object& object = objects_of(kind)[handle];
  if (object.entry.name == name) return;
  unlist(object);
  object.entry.name = name;
  list(kind, handle, object);
}

void AllocationBook::remove(Kind kind, uint64_t handle) {
  if (auto node = objects_of(kind).extract(handle)) unlist(node.mapped());
}

void AllocationBook::list(Kind kind, uint64_t handle, Object& object) {
  const auto owner = objects_of(Kind::kMemory).find(object.memory);
  // The memory may have been freed, and its handle given out again.
  if (object.entry.name.empty() || owner == objects_of(Kind::kMemory).end() ||
      owner->second.number != object.number)
    return;
  if (!std::exchange(owner->second.has_title, true) || kind == Kind::kMemory)
    listener_.memory_named(object.number, object.entry.name);
  object.entry.kind = kind;
  if (object.entry.bytes == 0 && kind != Kind::kMemory) object.entry.bytes = listener_.size_of(kind, handle);
  const auto listed = named_.try_emplace(object.entry, 0).first;
  ++listed->second;
  object.is_listed = true;
  auto large = named_.begin();
  for (size_t place = 1; place < kListed && large != listed; ++place) ++large;
  if (large == listed) listener_.became_large(listed->first, listed->second);
}

void AllocationBook::unlist(Object& object) {
  if (!std::exchange(object.is_listed, false)) return;
  const auto listed = named_.find(object.entry);
  if (--listed->second == 0) named_.erase(listed);
}

void AllocationBook::for_each_large(const std::function<void(const Entry&, uint32_t)>& visit) const {
  auto next = named_.begin();
  for (size_t place = 0; place < kListed && next != named_.end(); ++place, ++next)
    visit(next->first, next->second);
}

}  // namespace sightline::layer
