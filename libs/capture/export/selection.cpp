#include "capture/export/selection.h"

#include <algorithm>
#include <queue>
#include <vector>

#include "capture/export/mix_ids.h"

namespace sightline::exports {

Selection::Selection(const Store& store, std::optional<Interval> range, Progress& progress)
    : store_(store), progress_(progress) {
  if (range) {
    // Keeps the arithmetic on its ends from overflowing.
    const auto bounded = [&](int64_t time) {
      return std::clamp(time, store.bounds().start - 1, store.bounds().end + 1);
    };
    range_ = {bounded(std::min(range->start, range->end)), bounded(std::max(range->start, range->end))};
  }
  const auto count = [&](Indexes indexes) { total_ += indexes.second - indexes.first; };
  for (const Track& track : store.tracks()) {
    for (const Row& row : track.rows) count(candidates(row));
    count(samples(track));
  }
}

bool Selection::includes(Interval time) const {
  if (!range_) return true;
  if (time.duration() == 0) return range_->start <= time.start && time.start <= range_->end;
  return time.end > range_->start && time.start < range_->end;
}

bool Selection::includes(const Flow& flow) const {
  return includes(store_.time(flow.from)) && includes(store_.time(flow.to));
}

Selection::Indexes Selection::candidates(const Row& row) const {
  if (!range_) return {0, row.size()};
  return {row.first_ending_at(range_->start), row.first_starting_at(range_->end + 1)};
}

Selection::Indexes Selection::samples(const Track& track) const {
  const Counter& counter = track.counter;
  if (!range_) return {0, counter.size()};
  Indexes inside{counter.first_at_or_after(range_->start), counter.first_at_or_after(range_->end + 1)};
  if (const auto edge = counter.sample_at(track.info.looks_back ? range_->end : range_->start)) {
    inside = {std::min(inside.first, *edge), std::max(inside.second, *edge + 1)};
  }
  return inside;
}

Status Selection::check_cancelled() const {
  return progress_.cancelled ? Error{"The export was cancelled."} : Status();
}

Status Selection::advance() {
  constexpr uint64_t kItemsPerReport = 1024;
  if (++done_ % kItemsPerReport != 0) return {};
  progress_.report(done_, total_);
  return check_cancelled();
}

Status Selection::for_each_slice_by_row(TrackId track, const SliceVisitor& visit) {
  const std::vector<Row>& rows = store_.tracks()[track].rows;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    for (auto [index, last] = candidates(rows[row]); index < last; ++index) {
      if (Status going = advance(); !going) return going;
      if (!includes(rows[row].time(index))) continue;
      if (Status visited = visit({track, row, index}); !visited) return visited;
    }
  }
  return {};
}

Status Selection::for_each_slice_in_order(TrackId track, const SliceVisitor& visit) {
  struct Head {
    int64_t start;
    SliceRef slice;
    size_t last;
  };
  const auto later = [](const Head& a, const Head& b) {
    return std::pair(a.start, a.slice.row) > std::pair(b.start, b.slice.row);
  };
  std::priority_queue<Head, std::vector<Head>, decltype(later)> heads(later);
  const auto push = [&](SliceRef slice, size_t last) {
    if (slice.index < last) heads.push({store_.time(slice).start, slice, last});
  };
  const std::vector<Row>& rows = store_.tracks()[track].rows;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    const auto [first, last] = candidates(rows[row]);
    push({track, row, first}, last);
  }
  while (!heads.empty()) {
    const Head head = heads.top();
    heads.pop();
    push({track, head.slice.row, head.slice.index + 1}, head.last);
    if (Status going = advance(); !going) return going;
    if (!includes(store_.time(head.slice))) continue;
    if (Status visited = visit(head.slice); !visited) return visited;
  }
  return {};
}

Status Selection::for_each_sample(TrackId track, const std::function<Status(Counter::Sample)>& visit) {
  const Counter& counter = store_.tracks()[track].counter;
  for (auto [index, last] = samples(store_.tracks()[track]); index < last; ++index) {
    if (Status going = advance(); !going) return going;
    const int64_t time =
        range_ ? std::clamp(counter.time(index), range_->start, range_->end) : counter.time(index);
    if (Status visited = visit({time, counter.value(index)}); !visited) return visited;
  }
  return {};
}

uint64_t arrow_id(const Flow& flow) {
  return mix_ids({flow.from.track, flow.from.row, flow.from.index, flow.to.track, flow.to.row, flow.to.index,
                  static_cast<uint64_t>(flow.leaves), static_cast<uint64_t>(flow.arrives)});
}

}  // namespace sightline::exports
