// The steps of a Stop: captures finish, the program is asked to end, and at last the user may kill it.
#pragma once

#include <optional>

#include "base/os/clock.h"

namespace sightline::monitor {

class Stopping {
 public:
  void begin(int64_t now) { began_ = began_.value_or(now); }
  bool has_begun() const { return began_.has_value(); }

  // True once.
  bool is_time_to_terminate(int64_t now, bool capturing) {
    if (!began_ || terminated_ || (capturing && now - *began_ < kWaitForCaptures)) return false;
    terminated_ = now;
    return true;
  }
  bool is_overdue(int64_t now) const { return terminated_ && now - *terminated_ > kWaitForExit; }

 private:
  // After this the program is stopped anyway, and its captures are recovered from their pools.
  static constexpr int64_t kWaitForCaptures = 5 * os::kSecond;
  static constexpr int64_t kWaitForExit = 2 * os::kSecond;

  std::optional<int64_t> began_;
  std::optional<int64_t> terminated_;
};

}  // namespace sightline::monitor
