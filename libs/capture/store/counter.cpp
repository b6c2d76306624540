#include "capture/store/counter.h"

namespace sightline {

Counter::Counter(std::vector<Sample> samples, bool looks_back, int64_t end)
    : samples_(std::move(samples)), looks_back_(looks_back), end_(end) {
  samples_.shrink_to_fit();
  summary_ = {size(), entries()};
}

Interval Counter::span(size_t i) const {
  if (looks_back_) return {time(i == 0 ? 0 : i - 1), time(i)};
  return {time(i), i + 1 < size() ? time(i + 1) : std::max(end_, time(i))};
}

size_t Counter::first_at_or_after(int64_t time) const {
  const auto found = std::partition_point(samples_.begin(), samples_.end(),
                                          [&](const Sample& sample) { return sample.time < time; });
  return static_cast<size_t>(found - samples_.begin());
}

std::optional<size_t> Counter::sample_at(int64_t time) const {
  if (empty() || time < span(0).start || time > span(size() - 1).end) return std::nullopt;
  return looks_back_ ? first_at_or_after(time) : first_at_or_after(time + 1) - 1;
}

ValueRange Counter::range(size_t first, size_t last) const {
  return summary_.over(first, last, entries());
}

std::optional<ValueRange> Counter::range(Interval time) const {
  if (empty()) return std::nullopt;
  time = {std::max(time.start, span(0).start), std::min(time.end, span(size() - 1).end)};
  if (time.start > time.end) return std::nullopt;
  // Samples that share a moment with another hold for no time, but a spike among them should still show.
  return range(std::min(*sample_at(time.start), first_at_or_after(time.start)),
               std::max(*sample_at(time.end) + 1, first_at_or_after(time.end + 1)));
}

}  // namespace sightline
