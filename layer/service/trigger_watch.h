// Tests each frame against the triggers. It belongs to the service thread.
#pragma once

#include <deque>
#include <map>

#include "base/condition.h"
#include "base/trigger.h"
#include "capture/flight/saving.h"
#include "ipc/protocol.wire.h"

namespace sightline::layer {

class TriggerWatch {
 public:
  struct Firing {
    uint64_t id;
    TriggerAction action;
    FlightOccasion occasion;
  };

  // Those that stay keep their counts and cool-downs.
  void set_triggers(const std::vector<Trigger>& triggers);
  bool is_empty() const { return armed_.empty(); }

  // A trigger that has fired rests until its conclude(). One that asks for `hitch` fires nine frames late,
  // since a hitch is judged by the frames on both sides.
  std::vector<Firing> add_frames(const std::vector<wire::FrameMetrics>& frames);
  // No frames will follow, so the last ones are judged as they are.
  std::vector<Firing> finish();
  // Its capture has ended. Returns whether the program should now quit.
  bool conclude(uint64_t id, bool saved, int64_t now_ns);

 private:
  struct Armed {
    uint64_t id;
    Trigger trigger;
    Condition condition;
    uint32_t files = 0;
    // Frames that end before this do not count.
    int64_t ready_ns = INT64_MIN;
  };
  struct Series {
    std::deque<wire::FrameMetrics> frames;
    // The last ones, which have not been judged for hitches.
    size_t waiting = 0;
  };

  void test(const wire::FrameMetrics& frame, std::optional<bool> is_hitch, std::vector<Firing>& firings);
  void judge_waiting(Series& series, size_t to_leave, std::vector<Firing>& firings);

  std::vector<Armed> armed_;
  uint64_t last_id_ = 0;
  // By device and window.
  std::map<std::pair<uint32_t, uint32_t>, Series> series_;
};

}  // namespace sightline::layer
