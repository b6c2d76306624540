// Decides, on the program's own threads, at which submit or present a capture begins and ends.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

#include "base/options.h"
#include "capture/metadata.wire.h"

namespace sightline::layer {

struct FrameRange {
  enum class Begin : uint8_t { kNow, kNextFrame, kAfterSkippedFrames };

  Begin begin = Begin::kNow;
  uint64_t skipped = 0;
  std::optional<uint64_t> count;
  bool wants_draws = false;
  // The capture's start is then in the flight recorder.
  bool continues_flight = false;
};

class FrameGate {
 public:
  enum class Phase : uint8_t { kShut, kArmed, kOpen };

  struct Passage {
    uint64_t ticks;
    // The capture that the delimiter belongs to, or 0.
    uint32_t capture;
    // It ends the capture's last frame.
    bool is_last;
  };

  // While one exists, a capture that has just ended is not yet saved.
  class Hold {
   public:
    explicit Hold(FrameGate& gate) : gate_(gate) { ++gate_.holds_; }
    Hold(const Hold&) = delete;
    ~Hold() { --gate_.holds_; }

   private:
    FrameGate& gate_;
  };

  explicit FrameGate(Delimiter delimiter) : delimiter_(delimiter) {}

  // `start` goes into the capture when it opens, with its times filled in.
  void arm(uint32_t capture, FrameRange range, meta::Start start);
  // For a capture that continues the flight recorder, once that is written: until then nothing drains the
  // pool.
  void begin_timing_calls();
  void shut();
  Phase phase() const { return phase_; }
  bool is_held() const { return holds_ != 0; }
  int64_t opened_ns() const { return opened_ns_; }

  // Before arming. With 0, the first window that presents is counted.
  void count_only_window(uint32_t window) { only_window_ = window; }
  // From then on, `auto` counts presents: the uploads before a first frame must not use up a capture.
  void note_window();
  // Its frames will not go on, so a capture that counts them has to end or turn to others.
  void forget_device(uint32_t device);
  Passage pass_submit(uint32_t device, uint64_t number) { return pass({device, 0}, number); }
  // A present ends its frame, so the next one starts here.
  Passage pass_present(uint32_t device, uint32_t window, uint64_t number) {
    return pass({device, window}, number + 1);
  }

 private:
  // A device, and a window or 0.
  using Series = std::pair<uint32_t, uint32_t>;

  Passage pass(Series series, uint64_t starting_frame);
  meta::CpuClockSample record_start();
  uint64_t open();
  void shut_locked();

  const Delimiter delimiter_;
  std::atomic<Phase> phase_{Phase::kShut};
  // Frames are being counted, so each delimiter has to take the lock.
  std::atomic<bool> counting_{false};
  std::atomic<int> holds_{0};
  std::atomic<int64_t> opened_ns_{0};

  std::mutex mutex_;
  bool has_window_ = false;
  uint32_t only_window_ = 0;
  uint32_t capture_ = 0;
  FrameRange range_;
  meta::Start start_;
  // The frames that are counted, and the capture's first among them.
  std::optional<Series> series_;
  std::optional<uint64_t> first_frame_;
};

}  // namespace sightline::layer
