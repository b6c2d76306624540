// Turns one queue's finished batches into zones. Labels stay open from one batch to the next.
#pragma once

#include <deque>
#include <optional>

#include "layer/gpu/batch.h"
#include "layer/gpu/gpu_clock.h"

namespace sightline::layer {

class ZoneReceiver {
 public:
  virtual void add_zone(const Zone& zone, std::string_view name) = 0;

 protected:
  ~ZoneReceiver() = default;
};

// A batch's own two timestamps, unwrapped.
struct BatchTicks {
  uint64_t begin;
  uint64_t end;
};

class Playback {
 public:
  Playback(uint32_t queue, const TickUnwrapper& clock, ZoneReceiver& receiver)
      : queue_(queue), clock_(clock), receiver_(receiver) {}

  // Without `ticks` the batch is untimed. Commands are left out unless the batch belongs to a capture.
  void play(const Batch& batch, std::optional<BatchTicks> ticks);
  void change_queue_label(const QueueLabelChange& change);

 private:
  struct Point {
    uint64_t ticks = 0;
    uint8_t flags = 0;
  };
  struct OpenZone {
    ZoneKind kind;
    std::string name;
    Point begin;
    ZoneArguments arguments{};
    // Of the batch in which it began.
    uint32_t capture = 0;
  };

  void play_next_execution();
  void skip_next_execution();
  void play_action(const Action& action, const Execution& execution);
  void play_command(const Action& action, const Execution& execution);
  // Nothing if the slot has no result. Otherwise it becomes the latest known point.
  std::optional<Point> read(const Execution& execution, Slot slot);
  void reach(Point point);
  Point borrowed_point() const {
    return {latest_.ticks, static_cast<uint8_t>(latest_.flags | Zone::kCoarse)};
  }
  void close(OpenZone zone, std::optional<Point> end);
  void send(const OpenZone& zone, Point end);

  uint32_t queue_;
  const TickUnwrapper& clock_;
  ZoneReceiver& receiver_;

  std::deque<OpenZone> labels_;
  std::deque<OpenZone> queue_labels_;
  // How many of the last queue labels wait for a batch to begin with.
  size_t unstarted_queue_labels_ = 0;
  std::optional<OpenZone> pass_;
  // They ended without a timestamp, and take the next one.
  std::vector<OpenZone> ending_;
  Point latest_;
  uint32_t capture_ = 0;
  Point capture_start_;

  // The batch being played.
  const Batch* batch_ = nullptr;
  std::optional<BatchTicks> ticks_;
  size_t next_execution_ = 0;
};

}  // namespace sightline::layer
