#pragma once

#include <deque>
#include <optional>

#include "capture/store/flow_index.h"
#include "trace_analyzer/model/time_window.h"

namespace sightline::analyzer {

struct Place {
  TimeWindow window;
  int scroll = 0;
  std::optional<SliceRef> selected;
};

// Back and forward, as in a browser. All the zooming and panning between two jumps is one step.
class ViewHistory {
 public:
  void before_jump(const Place& here);
  void before_motion(const Place& here);

  bool can_go(bool forward) const { return !(forward ? ahead_ : behind_).empty(); }
  std::optional<Place> go(bool forward, const Place& here);

 private:
  std::deque<Place> behind_;
  std::deque<Place> ahead_;
  bool moving_ = false;
};

}  // namespace sightline::analyzer
