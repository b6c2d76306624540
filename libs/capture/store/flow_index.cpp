#include "capture/store/flow_index.h"

#include <tuple>

#include "capture/store/cancellable_sort.h"

namespace sightline {
namespace {

std::span<const Flow> flows_with(const std::vector<Flow>& flows, SliceRef Flow::*end, SliceRef slice) {
  const auto first =
      std::partition_point(flows.begin(), flows.end(), [&](const Flow& f) { return f.*end < slice; });
  return {first, std::find_if(first, flows.end(), [&](const Flow& f) { return f.*end != slice; })};
}

}  // namespace

FlowIndex::FlowIndex(std::vector<Flow> flows, const Progress& progress) : by_source_(std::move(flows)) {
  cancellable_sort(std::span(by_source_), progress, [](const Flow& a, const Flow& b) {
    return std::tie(a.from, a.to) < std::tie(b.from, b.to);
  });
  by_target_ = by_source_;
  cancellable_sort(std::span(by_target_), progress, [](const Flow& a, const Flow& b) { return a.to < b.to; });
  by_time_.reserve(by_source_.size());
  for (const Flow& flow : by_source_) by_time_.push_back(&flow);
  cancellable_sort(std::span(by_time_), progress,
                   [](const Flow* a, const Flow* b) { return a->span().start < b->span().start; });
  ends_ = {by_time_.size(), entries()};
}

std::span<const Flow> FlowIndex::from(SliceRef slice) const {
  return flows_with(by_source_, &Flow::from, slice);
}

std::span<const Flow> FlowIndex::to(SliceRef slice) const {
  return flows_with(by_target_, &Flow::to, slice);
}

std::vector<Flow> FlowIndex::within(Interval time, size_t limit) const {
  const auto after = std::partition_point(by_time_.begin(), by_time_.end(),
                                          [&](const Flow* flow) { return flow->span().start <= time.end; });
  const auto last = static_cast<size_t>(after - by_time_.begin());
  std::vector<Flow> found;
  for (size_t i = 0; found.size() < limit; ++i) {
    i = ends_.find(i, last, entries(), [&](LatestEnd end) { return end.time >= time.start; });
    if (i == last) break;
    found.push_back(*by_time_[i]);
  }
  return found;
}

}  // namespace sightline
