// Watches a part of the platform from the service thread. It lives as long as that does, and must not block
// it.
#pragma once

#include <memory>
#include <optional>

#include "base/options.h"
#include "ipc/protocol.wire.h"
#include "layer/service/device_list.h"

namespace sightline::layer {

class Sampler {
 public:
  virtual ~Sampler() = default;
  // Called whenever the service thread wakes, which is at least once a second and every 10 ms of a capture.
  // `g_hot` and `flight_log()` say who wants samples. Returns the nanoseconds until it should be called
  // again.
  virtual std::optional<int64_t> work() = 0;
  // Before the end of the capture that is collecting is written.
  virtual void flush() {}
  // Fills in its latest samples.
  virtual void add_live(wire::Metrics& metrics) = 0;
};

}  // namespace sightline::layer
