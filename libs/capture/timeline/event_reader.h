// Gives one family of a stream's platform events its meaning. It serves both the loader and the JSON that is
// streamed from inside the layer, where it must not keep more than a bounded history.
#pragma once

#include <memory>

#include "capture/records.h"
#include "capture/timeline/timeline_sink.h"

namespace sightline {

class EventContext {
 public:
  virtual TimelineSink& sink() = 0;
  virtual ProcessId process() = 0;
  // The track with the thread's Vulkan calls. An empty name leaves the known one.
  virtual TrackId thread_track(uint32_t thread, std::string_view name) = 0;
  // For a further track in the queue's group. The caller sets its kind and name.
  virtual TrackInfo queue_track_info(uint32_t queue) = 0;
  // When the capture began.
  virtual int64_t start_time() const = 0;
  // How many things a reader may remember: SIZE_MAX for the loader.
  virtual size_t history() const = 0;

 protected:
  ~EventContext() = default;
};

class EventReader {
 public:
  virtual ~EventReader() = default;
  // In the order in which each writer wrote them. The texts last only for the call. False for an unknown
  // kind.
  virtual bool add(const NamedEvent& named, Interval time) = 0;
  // At each end of the stream. More may follow.
  virtual void finish() {}
};

}  // namespace sightline
