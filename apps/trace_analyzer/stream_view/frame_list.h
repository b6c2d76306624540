// The frames that pass a filter, in the table's order and as the chart draws them.
#pragma once

#include <limits>

#include "capture/store/block_summary.h"
#include "trace_analyzer/stream_view/frame_columns.h"

namespace sightline::analyzer::stream {

// One figure of each frame, with the extremes of any stretch in logarithmic time.
class FramePlot {
 public:
  struct Extremes {
    float least = std::numeric_limits<float>::infinity();
    float most = -std::numeric_limits<float>::infinity();
    uint32_t frame_of_most = 0;

    bool empty() const { return least > most; }
    void merge(const Extremes& other);
  };

  FramePlot() = default;
  // NaN leaves a frame out.
  explicit FramePlot(std::vector<float> values);

  Extremes over(size_t first, size_t last) const;

 private:
  auto entries() const {
    return [this](size_t i) { return Extremes{values_[i], values_[i], static_cast<uint32_t>(i)}; };
  }

  std::vector<float> values_;
  BlockSummary<Extremes> summary_;
};

// What frames are sorted by, other than a column's place.
enum class FrameOrder : uint8_t { kNumber, kVerdict, kNote, kColumn };

struct FrameQuery {
  std::optional<Condition> filter;
  FrameOrder order = FrameOrder::kNumber;
  size_t sorted_column = 0;
  bool descends = false;
  size_t plotted_column = 0;
};

struct FrameList {
  static constexpr int kUnlisted = -1;

  // Places of frames. Those that lack the sorted figure come last.
  std::vector<uint32_t> frames;
  // The inverse.
  std::vector<int> rows;
  size_t plotted_column = 0;
  FramePlot all;
  FramePlot listed;
};

using FrameListPtr = std::shared_ptr<const FrameList>;

// Null if cancelled.
FrameListPtr list_frames(const FrameColumns& columns, const FrameQuery& query, Progress& progress);

}  // namespace sightline::analyzer::stream
