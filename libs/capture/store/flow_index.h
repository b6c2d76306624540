#pragma once

#include <algorithm>
#include <compare>
#include <span>
#include <vector>

#include "capture/progress.h"
#include "capture/store/block_summary.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

struct SliceRef {
  TrackId track = 0;
  uint32_t row = 0;
  size_t index = 0;

  auto operator<=>(const SliceRef&) const = default;
};

// One arrow.
struct Flow {
  SliceRef from;
  SliceRef to;
  // The moments where it touches them. It can arrive before it leaves.
  int64_t leaves = 0;
  int64_t arrives = 0;

  Interval span() const { return {std::min(leaves, arrives), std::max(leaves, arrives)}; }
  bool operator==(const Flow&) const = default;
};

// Finds arrows by either end and by time.
class FlowIndex {
 public:
  FlowIndex() = default;
  FlowIndex(FlowIndex&&) = default;
  FlowIndex& operator=(FlowIndex&&) = default;
  // Of no use if the work is cancelled meanwhile.
  FlowIndex(std::vector<Flow> flows, const Progress& progress);

  std::span<const Flow> all() const { return by_source_; }
  std::span<const Flow> from(SliceRef slice) const;
  std::span<const Flow> to(SliceRef slice) const;
  std::vector<Flow> within(Interval time, size_t limit) const;

 private:
  struct LatestEnd {
    int64_t time = INT64_MIN;

    void merge(const LatestEnd& other) { time = std::max(time, other.time); }
  };

  auto entries() const {
    return [this](size_t i) { return LatestEnd{by_time_[i]->span().end}; };
  }

  std::vector<Flow> by_source_;
  std::vector<Flow> by_target_;
  // Into by_source_, by the start of their spans.
  std::vector<const Flow*> by_time_;
  BlockSummary<LatestEnd> ends_;
};

}  // namespace sightline
