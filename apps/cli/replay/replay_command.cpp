#include <future>

#include "../commands.h"
#include "base/log.h"
#include "base/os/clock.h"
#include "base/text.h"
#include "capture/load.h"
#include "launch/os/supervisor.h"
#include "replay/replay.h"

namespace sightline::cli {

Result<int> replay(const std::string& path, uint64_t frame, const std::string& output) {
  constexpr int64_t kTimeBetweenReports = 2 * os::kSecond;
  const auto store = load_capture(path);
  if (!store) return store.error();

  // The replayer has a session of its own, so Ctrl+C would leave it running.
  const os::Interruptions interruptions;
  Progress progress;
  auto outcome = std::async(std::launch::async, [&] {
    return replay_frame(*store, {path, frame, output}, progress);
  });
  int signal = 0;
  int64_t next_report = os::monotonic_ns() + kTimeBetweenReports;
  while (outcome.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    if (const auto interruption = interruptions.take()) {
      signal = interruption->signal;
      progress.cancelled = true;
    }
    if (const int64_t now = os::monotonic_ns(); now >= next_report && signal == 0) {
      next_report = now + kTimeBetweenReports;
      log::info(concat("Replaying up to frame ", frame, ": ", static_cast<int>(100 * progress.fraction),
                       "%; press Ctrl+C to cancel."));
    }
  }
  if (const Status replayed = outcome.get(); !replayed) {
    if (signal == 0) return replayed.error();
    log::info("The replay was cancelled.");
    return 128 + signal;
  }
  log::info("Saved " + output);
  return 0;
}

}  // namespace sightline::cli
