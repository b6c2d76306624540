#pragma once

#include <cstddef>
#include <optional>

namespace sightline::analyzer::stream {

// Places among the main frames, both included.
struct FrameSpan {
  size_t first = 0;
  size_t last = 0;

  bool operator==(const FrameSpan&) const = default;
};

// What is selected in the stream view.
struct FrameChoice {
  std::optional<size_t> frame;
  // What `frame` is compared with, in place of the usual frame.
  std::optional<size_t> other;
  std::optional<FrameSpan> range;

  bool operator==(const FrameChoice&) const = default;
};

}  // namespace sightline::analyzer::stream
