#include "analysis/search.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "analysis/work_meter.h"
#include "base/text.h"

namespace sightline {
namespace {

constexpr size_t kSlicesPerBlock = 64;

}  // namespace

std::optional<SearchHits> SearchHits::find(const Store& store, const Scope& scope, std::string_view text,
                                           Progress& progress) {
  const std::vector<RowPart> parts = rows_in_scope(store, scope);
  WorkMeter meter(progress, store.name_count() + count_slices(parts));
  const std::string wanted = to_lower(text);
  std::vector<uint8_t> matches(store.name_count());
  bool any = false;
  for (NameId id = 0; id < store.name_count(); ++id) {
    if (!meter.step()) return std::nullopt;
    if (!scope.shows_name(id) || to_lower(store.name(id).text).find(wanted) == std::string::npos) continue;
    matches[id] = 1;
    any = true;
  }
  SearchHits hits(store);
  for (const RowPart& part : std::span(parts).first(any ? parts.size() : 0)) {
    RowHits row{part, std::vector<Block>(part.slices->size() / kSlicesPerBlock + 1)};
    for (size_t i = part.first; i < part.last; ++i) {
      if (!meter.step()) return std::nullopt;
      row.blocks[i / kSlicesPerBlock].hits |= uint64_t{matches[part.slices->name(i)]} << i % kSlicesPerBlock;
    }
    for (Block& block : row.blocks) {
      block.hits_before = row.count;
      row.count += std::popcount(block.hits);
    }
    hits.count_ += row.count;
    if (row.count != 0) hits.rows_.push_back(std::move(row));
  }
  hits.names_ = std::make_shared<const std::vector<uint8_t>>(std::move(matches));
  return hits;
}

uint64_t SearchHits::RowHits::hits_before(size_t index) const {
  const Block& block = blocks[index / kSlicesPerBlock];
  return block.hits_before + std::popcount(block.hits & ((uint64_t{1} << index % kSlicesPerBlock) - 1));
}

SliceRef SearchHits::RowHits::hit(uint64_t number) const {
  const auto block = std::partition_point(blocks.begin(), blocks.end(),
                                          [&](const Block& other) { return other.hits_before <= number; }) -
                     1;
  uint64_t rest = block->hits;
  for (uint64_t skipped = block->hits_before; skipped < number; ++skipped) rest &= rest - 1;
  return {part.track, part.row,
          static_cast<size_t>(block - blocks.begin()) * kSlicesPerBlock + std::countr_zero(rest)};
}

uint64_t SearchHits::hits_before(const RowHits& row, const Gap& gap) {
  int64_t time = gap.time;
  if (gap.before_slice) {
    const auto order =
        std::tie(row.part.track, row.part.row) <=> std::tie(gap.before_slice->track, gap.before_slice->row);
    if (std::is_eq(order)) return row.hits_before(gap.before_slice->index);
    if (std::is_lt(order)) ++time;
  }
  return row.hits_before(row.part.slices->first_starting_at(time));
}

std::optional<SliceRef> SearchHits::nearest(const Gap& gap, bool forward) const {
  std::optional<std::pair<int64_t, SliceRef>> best;
  for (const RowHits& row : rows_) {
    const uint64_t earlier = hits_before(row, gap);
    if (earlier == (forward ? row.count : 0)) continue;
    const SliceRef slice = row.hit(forward ? earlier : earlier - 1);
    const std::pair candidate(store_->time(slice).start, slice);
    if (!best || (candidate < *best) == forward) best = candidate;
  }
  return best ? std::optional(best->second) : std::nullopt;
}

std::optional<SliceRef> SearchHits::nearest_going_round(const Gap& gap, bool forward) const {
  const std::optional<SliceRef> found = nearest(gap, forward);
  return found ? found : nearest({forward ? INT64_MIN : INT64_MAX}, forward);
}

std::optional<uint64_t> SearchHits::number_of(SliceRef slice) const {
  const Gap gap{store_->time(slice).start, slice};
  uint64_t earlier = 0;
  for (const RowHits& row : rows_) earlier += hits_before(row, gap);
  return nearest(gap, true) == slice ? std::optional(earlier + 1) : std::nullopt;
}

std::optional<SliceRef> SearchHits::after(SliceRef slice) const {
  return nearest_going_round({store_->time(slice).start, SliceRef{slice.track, slice.row, slice.index + 1}},
                             true);
}

std::optional<SliceRef> SearchHits::before(SliceRef slice) const {
  return nearest_going_round({store_->time(slice).start, slice}, false);
}

std::optional<SliceRef> SearchHits::first_from(int64_t time) const {
  return nearest_going_round({time}, true);
}

std::optional<SliceRef> SearchHits::last_before(int64_t time) const {
  return nearest_going_round({time}, false);
}

}  // namespace sightline
