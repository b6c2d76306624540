// Derives frames from the slices of the calls that hand an image to the display.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "capture/perfetto/context.h"
#include "capture/perfetto/gpu_work.h"

namespace sightline::perfetto {

class PresentFrames {
 public:
  explicit PresentFrames(Context& context) : context_(context) {}

  // Takes any slice of a thread.
  void add_slice(Thread thread, std::string_view name, Interval time);
  // `submits` are sorted by time.
  void finish(const std::vector<Submit>& submits);

 private:
  // The calls of one function, by its place in the order of preference.
  struct Calls {
    size_t function = SIZE_MAX;
    std::vector<Interval> times;
  };

  Thread vulkan_series_of(Thread thread) const;
  uint64_t add_series(Thread series, uint32_t number, const Calls& calls,
                      const std::vector<const Submit*>& submits);

  Context& context_;
  std::map<Thread, Calls> calls_;
};

}  // namespace sightline::perfetto
