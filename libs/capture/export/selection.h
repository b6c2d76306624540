// The part of a store that an export writes, and how far it has got.
#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "base/result.h"
#include "capture/progress.h"
#include "capture/store/store.h"

namespace sightline::exports {

class Selection {
 public:
  Selection(const Store& store, std::optional<Interval> range, Progress& progress);

  const Store& store() const { return store_; }
  Progress& progress() const { return progress_; }

  // What merely touches the range is outside it, unless it has no length.
  bool includes(Interval time) const;
  bool includes(const Flow& flow) const;

  // Each of these reports progress, and stops at the first error or when it is cancelled.
  using SliceVisitor = std::function<Status(SliceRef)>;
  Status for_each_slice_by_row(TrackId track, const SliceVisitor& visit);
  // By start, parents first, which is the order that viewers nest by.
  Status for_each_slice_in_order(TrackId track, const SliceVisitor& visit);
  // A value that holds at the range's edge but was sampled outside it is moved to the edge.
  Status for_each_sample(TrackId track, const std::function<Status(Counter::Sample)>& visit);

  Status check_cancelled() const;

 private:
  // From the first to after the last.
  using Indexes = std::pair<size_t, size_t>;

  Indexes candidates(const Row& row) const;
  Indexes samples(const Track& track) const;
  Status advance();

  const Store& store_;
  std::optional<Interval> range_;
  Progress& progress_;
  uint64_t total_ = 0;
  uint64_t done_ = 0;
};

// The same at both ends of an arrow, and different between arrows.
uint64_t arrow_id(const Flow& flow);

}  // namespace sightline::exports
