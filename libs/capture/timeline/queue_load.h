// Derives a queue's load from its batches: how long each waited, how many were in flight, and how busy it
// was.
#pragma once

#include <deque>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

class QueueLoad {
 public:
  // `group` is like any of the queue's tracks, but named after the queue.
  QueueLoad(TimelineSink& sink, const TrackInfo& group);

  void regroup(const TrackInfo& group);
  // In the queue's order. If the batch's place in time is estimated, its wait is unknown.
  void add_batch(uint64_t submission, int64_t submitted, Interval time, bool is_estimated);
  void finish();

 private:
  void end_batches(int64_t until);
  void add_busy(Interval time);
  void close_bucket();

  TimelineSink& sink_;
  TrackId queued_track_;
  TrackId depth_track_;
  TrackId load_track_;
  const SliceName queued_name_{"Queued", category::kQueued};
  // Of the batches in flight.
  std::deque<int64_t> ends_;
  int64_t latest_submit_ = INT64_MIN;
  int64_t busy_until_ = INT64_MIN;
  // From the start of the bucket that is being filled.
  std::optional<int64_t> bucket_;
  int64_t bucket_busy_ = 0;
};

}  // namespace sightline
