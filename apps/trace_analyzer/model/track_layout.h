#pragma once

#include <set>
#include <span>
#include <vector>

#include "capture/store/store.h"

namespace sightline::analyzer {

// One horizontal band of the timeline: a heading, or a row of slices.
struct Line {
  enum class Kind : uint8_t { kProcess, kGroup, kRow };

  Kind kind = Kind::kRow;
  // For a heading, the first track under it.
  TrackId track = 0;
  uint32_t row = 0;
  int top = 0;
  bool collapsed = false;
};

// Stacks a store's rows under headings that fold. Processes get headings only where there are several.
class TrackLayout {
 public:
  // The store must outlive the layout.
  TrackLayout(const Store& store, int line_height);

  int line_height() const { return line_height_; }
  int height() const { return static_cast<int>(lines_.size()) * line_height_; }
  // Those that touch [top, bottom).
  std::span<const Line> lines_between(int top, int bottom) const;
  const Line* line_at(int y) const;
  // The slice's row, or else the heading that it is folded into.
  const Line& line_of(SliceRef slice) const;

  void toggle(const Line& heading);
  void unfold(TrackId track);

 private:
  using Heading = std::pair<Line::Kind, TrackId>;

  bool add_heading(Line::Kind kind, TrackId track);
  void rebuild();

  const Store* store_;
  int line_height_;
  std::set<Heading> collapsed_;
  std::vector<Line> lines_;
};

}  // namespace sightline::analyzer
