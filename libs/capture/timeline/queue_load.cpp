#include "capture/timeline/queue_load.h"

#include <algorithm>

#include "base/text.h"

namespace sightline {
namespace {

// Several frames, so that the figure does not flicker between 0 and 100.
constexpr int64_t kLoadBucket = 100'000'000;
// Each waiting batch takes a row of its own. Beyond these, the depth tells of the others.
constexpr size_t kMostQueuedRows = 16;
constexpr size_t kMostInFlight = size_t{1} << 16;

enum class LoadTrack : uint8_t { kQueued, kDepth, kUtilisation };

TrackInfo describe_load_track(TrackInfo info, LoadTrack track) {
  info.kind = track == LoadTrack::kQueued ? TrackKind::kQueuedBatches : TrackKind::kCounter;
  // Counters are also listed without their group.
  info.name = track == LoadTrack::kQueued
                  ? "Waiting in queue"
                  : concat(track == LoadTrack::kDepth ? "Depth" : "Utilisation", " of ", info.name);
  info.unit = track == LoadTrack::kUtilisation ? "%" : "";
  info.order = 1 + static_cast<int64_t>(track);
  return info;
}

}  // namespace

QueueLoad::QueueLoad(TimelineSink& sink, const TrackInfo& group)
    : sink_(sink),
      queued_track_(sink.add_track(describe_load_track(group, LoadTrack::kQueued))),
      depth_track_(sink.add_track(describe_load_track(group, LoadTrack::kDepth))),
      load_track_(sink.add_track(describe_load_track(group, LoadTrack::kUtilisation))) {}

void QueueLoad::regroup(const TrackInfo& group) {
  sink_.rename_track(queued_track_, describe_load_track(group, LoadTrack::kQueued));
  sink_.rename_track(depth_track_, describe_load_track(group, LoadTrack::kDepth));
  sink_.rename_track(load_track_, describe_load_track(group, LoadTrack::kUtilisation));
}

void QueueLoad::end_batches(int64_t until) {
  while (!ends_.empty() && (ends_.front() <= until || ends_.size() > kMostInFlight)) {
    const int64_t end = ends_.front();
    ends_.pop_front();
    sink_.add_sample(depth_track_, std::min(end, until), static_cast<double>(ends_.size()));
  }
}

void QueueLoad::add_batch(uint64_t submission, int64_t submitted, Interval time, bool is_estimated) {
  submitted = latest_submit_ = std::max(submitted, latest_submit_);
  end_batches(submitted);
  if (!is_estimated && time.start > submitted && ends_.size() < kMostQueuedRows) {
    const Argument argument{"submission", static_cast<int64_t>(submission)};
    sink_.add_slice(queued_track_, queued_name_, {{submitted, time.start}, {&argument, 1}});
  }
  ends_.push_back(std::max({time.end, submitted, ends_.empty() ? INT64_MIN : ends_.back()}));
  sink_.add_sample(depth_track_, submitted, static_cast<double>(ends_.size()));
  add_busy({std::max(time.start, busy_until_), time.end});
}

void QueueLoad::close_bucket() {
  sink_.add_sample(load_track_, *bucket_, 100.0 * static_cast<double>(bucket_busy_) / kLoadBucket);
  bucket_busy_ = 0;
  *bucket_ += kLoadBucket;
}

// A long stretch without work, or of nothing but work, gives one sample.
void QueueLoad::add_busy(Interval time) {
  if (time.duration() <= 0) return;
  busy_until_ = time.end;
  if (!bucket_) bucket_ = time.start;
  const auto fill_buckets_until = [&](int64_t moment, int64_t busy) {
    if (moment - *bucket_ < kLoadBucket) return;
    const int64_t last = *bucket_ + (moment - *bucket_) / kLoadBucket * kLoadBucket;
    bucket_busy_ = busy;
    close_bucket();
    bucket_ = last;
  };
  if (time.start - *bucket_ >= kLoadBucket) {
    close_bucket();
    fill_buckets_until(time.start, 0);
  }
  if (time.end - *bucket_ > kLoadBucket) {
    bucket_busy_ += *bucket_ + kLoadBucket - time.start;
    close_bucket();
    fill_buckets_until(time.end, kLoadBucket);
    time.start = *bucket_;
  }
  bucket_busy_ += time.duration();
}

void QueueLoad::finish() {
  end_batches(INT64_MAX);
  // The last bucket ends with the last work.
  if (bucket_ && busy_until_ > *bucket_)
    sink_.add_sample(load_track_, *bucket_,
                     100.0 * static_cast<double>(bucket_busy_) / static_cast<double>(busy_until_ - *bucket_));
  bucket_.reset();
  bucket_busy_ = 0;
}

}  // namespace sightline
