#include "trace_analyzer/model/view_history.h"

namespace sightline::analyzer {

void ViewHistory::before_jump(const Place& here) {
  constexpr size_t kMostPlaces = 200;
  if (behind_.size() == kMostPlaces) behind_.pop_front();
  behind_.push_back(here);
  ahead_.clear();
  moving_ = false;
}

void ViewHistory::before_motion(const Place& here) {
  if (!moving_) before_jump(here);
  moving_ = true;
}

std::optional<Place> ViewHistory::go(bool forward, const Place& here) {
  if (!can_go(forward)) return std::nullopt;
  std::deque<Place>& source = forward ? ahead_ : behind_;
  const Place place = source.back();
  source.pop_back();
  (forward ? behind_ : ahead_).push_back(here);
  moving_ = false;
  return place;
}

}  // namespace sightline::analyzer
