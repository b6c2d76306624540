#pragma once

#include <atomic>

namespace sightline {

// Shared between a worker and whoever waits for it.
struct Progress {
  std::atomic<double> fraction{0};
  std::atomic<bool> cancelled{false};
};

}  // namespace sightline
