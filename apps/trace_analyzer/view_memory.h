#pragma once

#include <string>

#include "base/result.h"
#include "trace_analyzer/model/view_state.h"

namespace sightline::analyzer {

// Remembers a capture's view and bookmarks in a small file of their own under the user's data directory,
// named after the capture's path. So the capture is never written, and damage to one costs no other.
class ViewMemory {
 public:
  ViewMemory(std::string capture_path, Interval capture_bounds);

  // The default if there is none. If another capture has taken the path, only the arrangement of tracks
  // carries over. After an error, what was there is safe from remember().
  Result<ViewState> recall();
  Status remember(const ViewState& state) const;

 private:
  std::string capture_path_;
  Interval bounds_;
  std::string file_;
  bool must_not_write_ = false;
};

}  // namespace sightline::analyzer
