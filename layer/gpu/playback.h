// Turns one queue's finished batches into zones. Labels stay open from one batch to the next.
#pragma once

#include <deque>
#include <map>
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
  // The GPU ticks that Sightline's own work took in a batch that has finished with its results.
  uint64_t own_work_ticks(const Batch& batch) const;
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
    // The running total of own work when it began.
    uint64_t own_ticks = 0;
  };

  void play_zones(const Batch& batch, std::optional<BatchTicks> ticks);
  void tell_companions(const Batch& batch, std::optional<BatchTicks> ticks);
  void play_next_execution();
  void skip_next_execution();
  void play_action(const Action& action, const Execution& execution);
  void play_command(const Action& action, const Execution& execution);
  std::string_view text_of_command(const Action& action, const Execution& execution);
  void close_pass(std::optional<Point> end);
  // From the batch's begin. Nothing if the slot has no result.
  std::optional<uint64_t> offset_of(const Batch& batch, const Execution& execution, Slot slot) const;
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
  std::vector<uint64_t> pass_shaders_;
  uint64_t own_ticks_ = 0;
  uint32_t commands_with_text_ = 0;
  std::string command_text_;
  // They ended without a timestamp, and take the next one.
  std::vector<OpenZone> ending_;
  Point latest_;
  uint32_t capture_ = 0;
  Point capture_start_;

  // The batch being played.
  const Batch* batch_ = nullptr;
  std::optional<BatchTicks> ticks_;
  size_t next_execution_ = 0;
  // By execution and index.
  std::map<std::pair<const Execution*, size_t>, uint64_t> companion_ticks_;
};

}  // namespace sightline::layer
