#pragma once

#include <cstdint>

#include "base/os/clock.h"

namespace sightline::test {

// Generous, because tests share few cores with a software rasterizer.
constexpr int64_t kPatience = 60 * os::kSecond;

// Polls until the condition holds. False if it never did.
template <class Condition>
[[nodiscard]] bool wait_until(Condition condition, int64_t timeout_ns = kPatience) {
  const int64_t deadline = os::monotonic_ns() + timeout_ns;
  while (!condition()) {
    if (os::monotonic_ns() > deadline) return false;
    os::sleep_ns(5 * os::kMillisecond);
  }
  return true;
}

}  // namespace sightline::test
