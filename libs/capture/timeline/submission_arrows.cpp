#include "capture/timeline/submission_arrows.h"

#include <algorithm>

namespace sightline {

SubmissionArrows::Submission& SubmissionArrows::submission(uint64_t id) {
  if (submissions_.size() >= history_) submissions_.erase(submissions_.begin());
  const auto [found, is_new] = submissions_.try_emplace(id);
  if (is_new) ++submissions_seen_;
  return found->second;
}

void SubmissionArrows::add_submit(uint64_t submission, uint32_t batches) {
  this->submission(submission).expected_batches = batches;
  send_ready_links();
}

void SubmissionArrows::add_batch(uint64_t submission, TrackId track, Interval time) {
  this->submission(submission).batches.push_back({track, time});
  send_ready_links();
}

void SubmissionArrows::add_wait(uint64_t submission, TrackId track, Interval call) {
  links_.push_back({submission, 0, {track, call, call.end}, submissions_seen_});
  send_ready_links();
}

void SubmissionArrows::add_dependency(uint64_t signaller, uint64_t waiter) {
  if (waiter == 0 || waiter == signaller) return;
  links_.push_back({signaller, waiter, {}, submissions_seen_});
  send_ready_links();
}

bool SubmissionArrows::is_complete(uint64_t id) const {
  const auto found = submissions_.find(id);
  return found != submissions_.end() && found->second.batches.size() >= found->second.expected_batches;
}

const std::vector<SubmissionArrows::Batch>* SubmissionArrows::batches_of(uint64_t id) const {
  const auto found = submissions_.find(id);
  return found == submissions_.end() || found->second.batches.empty() ? nullptr : &found->second.batches;
}

void SubmissionArrows::send_ready_links() {
  for (; !links_.empty(); links_.pop_front()) {
    const Link& link = links_.front();
    // One whose end never comes must not hold up the others until theirs are forgotten.
    const bool overdue = links_.size() > history_ || submissions_seen_ - link.age > history_ / 2;
    if (!overdue && !(is_complete(link.source) && (link.waiter == 0 || is_complete(link.waiter)))) return;
    send(link);
  }
}

void SubmissionArrows::send(const Link& link) {
  const std::vector<Batch>* sources = batches_of(link.source);
  if (sources == nullptr) return;
  const ArrowEnd from{sources->back().track, sources->back().time, sources->back().time.end};
  if (link.waiter == 0) return sink_.add_arrow(from, link.call);
  const std::vector<Batch>* waiters = batches_of(link.waiter);
  if (waiters == nullptr) return;
  // The record does not say which batch waited, but it cannot be one that was over before the signal.
  const Batch& waiter = *std::find_if(waiters->begin(), waiters->end() - 1,
                                      [&](const Batch& batch) { return batch.time.end >= from.time; });
  sink_.add_arrow(from,
                  {waiter.track, waiter.time, std::clamp(from.time, waiter.time.start, waiter.time.end)});
}

void SubmissionArrows::finish() {
  for (const Link& link : links_) send(link);
  links_.clear();
}

}  // namespace sightline
