#include "analysis/allocations.h"

#include <map>
#include <tuple>

#include "capture/events/gpu_state/gpu_state_names.h"
#include "capture/store/store.h"

namespace sightline {
namespace {

template <class Value>
std::optional<Value> allocation_argument(const Store& store, SliceRef slice, std::string_view key) {
  const std::optional<ArgumentValue> value = store.argument(slice, key);
  const Value* typed = value ? std::get_if<Value>(&*value) : nullptr;
  return typed != nullptr ? std::optional(*typed) : std::nullopt;
}

std::optional<NamedAllocation> read_allocation(const Store& store, SliceRef slice) {
  if (store.name(slice).category != gpu_state::kLargestCategory) return std::nullopt;
  const auto bytes = allocation_argument<int64_t>(store, slice, "bytes");
  const auto count = allocation_argument<int64_t>(store, slice, "count");
  const auto heap = allocation_argument<int64_t>(store, slice, "heap");
  const auto kind = allocation_argument<std::string_view>(store, slice, "kind");
  if (!bytes || !count || !heap || !kind || *bytes < 0 || *count < 1) return std::nullopt;
  return NamedAllocation{std::string(store.name(slice).text), std::string(*kind),
                         static_cast<uint64_t>(*bytes), static_cast<uint64_t>(*count),
                         static_cast<uint32_t>(*heap)};
}

}  // namespace

std::vector<NamedAllocation> largest_allocations(const Store& store, size_t limit) {
  // By the inverse of the size. A resource and the memory that was made for it and named alike are one.
  std::map<std::tuple<uint64_t, std::string, uint32_t>, NamedAllocation> found;
  for (uint32_t track = 0; track < store.tracks().size(); ++track) {
    const Track& candidate = store.tracks()[track];
    if (candidate.info.kind != TrackKind::kAsync ||
        !candidate.info.group.starts_with(gpu_state::kGroupPrefix))
      continue;
    for (uint32_t row = 0; row < candidate.rows.size(); ++row) {
      for (uint32_t index = 0; index < candidate.rows[row].size(); ++index) {
        const std::optional<NamedAllocation> read = read_allocation(store, {track, row, index});
        if (!read) continue;
        NamedAllocation& kept =
            found.try_emplace({~read->bytes, read->name, read->heap}, *read).first->second;
        kept.count = std::max(kept.count, read->count);
        if (kept.kind == "memory") kept.kind = read->kind;
      }
    }
  }
  std::vector<NamedAllocation> largest;
  for (auto next = found.begin(); next != found.end() && largest.size() < limit; ++next)
    largest.push_back(next->second);
  return largest;
}

}  // namespace sightline
