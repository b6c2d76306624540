#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "capture/store/block_summary.h"
#include "capture/timeline/frame.h"

namespace sightline {

struct ValueRange {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();

  void merge(const ValueRange& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

// Finite values that change in steps, sorted by time.
class Counter {
 public:
  struct Sample {
    int64_t time;
    double value;
  };

  Counter() = default;
  // Samples must be sorted. `end` is how long the last one holds, unless they look back.
  Counter(std::vector<Sample> samples, bool looks_back, int64_t end);

  bool empty() const { return samples_.empty(); }
  size_t size() const { return samples_.size(); }
  int64_t time(size_t i) const { return samples_[i].time; }
  double value(size_t i) const { return samples_[i].value; }
  // When the value holds, whichever way samples look. Spans follow one another without gaps.
  Interval span(size_t i) const;

  // Returns size() if there is none.
  size_t first_at_or_after(int64_t time) const;
  // The sample whose span holds the moment.
  std::optional<size_t> sample_at(int64_t time) const;
  // Of the samples [first, last), which must not be empty, in logarithmic time.
  ValueRange range(size_t first, size_t last) const;
  // Of every value that holds at some moment of the interval, ends included.
  std::optional<ValueRange> range(Interval time) const;

 private:
  auto entries() const {
    return [this](size_t i) { return ValueRange{value(i), value(i)}; };
  }

  std::vector<Sample> samples_;
  bool looks_back_ = false;
  int64_t end_ = 0;
  BlockSummary<ValueRange> summary_;
};

}  // namespace sightline
