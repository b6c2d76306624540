// The arrows that lead from a submission's GPU work to what waited for it. Records of different threads and
// devices come in any order, so an arrow is held back until both of its ends are known.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline {

class SubmissionArrows {
 public:
  // Of submissions and of arrows, at most `history` are kept.
  SubmissionArrows(TimelineSink& sink, size_t history) : sink_(sink), history_(history) {}

  void add_submit(uint64_t submission, uint32_t batches);
  // Its submit may be missing.
  void add_batch(uint64_t submission, TrackId track, Interval time);
  // A submission that the capture does not hold gives no arrow.
  void add_wait(uint64_t submission, TrackId track, Interval call);
  void add_dependency(uint64_t signaller, uint64_t waiter);
  void finish();

 private:
  struct Batch {
    TrackId track;
    Interval time;
  };
  struct Submission {
    // Without its submit, nothing tells whether more batches will come.
    size_t expected_batches = SIZE_MAX;
    std::vector<Batch> batches;
  };
  struct Link {
    uint64_t source;
    // A submission or, if that is 0, a call.
    uint64_t waiter;
    ArrowEnd call;
    // How many submissions had been seen when it was added.
    uint64_t age;
  };

  Submission& submission(uint64_t id);
  bool is_complete(uint64_t id) const;
  const std::vector<Batch>* batches_of(uint64_t id) const;
  void send_ready_links();
  void send(const Link& link);

  TimelineSink& sink_;
  size_t history_;
  std::map<uint64_t, Submission> submissions_;
  uint64_t submissions_seen_ = 0;
  std::deque<Link> links_;
};

}  // namespace sightline
