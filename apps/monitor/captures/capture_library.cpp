#include "monitor/captures/capture_library.h"

#include "base/os/clock.h"
#include "ui/plain_text.h"

namespace sightline::monitor {

void CaptureLibrary::set_directory(const QString& directory) {
  if (std::exchange(directory_, directory) != directory) search_soon();
}

void CaptureLibrary::poll(int64_t now, News& news) {
  poll_recovery(now, news);
  for (const SavedCapture& capture : news.saved_captures) {
    notes_[ui::from_path(capture.path)] = ui::to_display(capture.note);
    search_soon();
  }
  if (auto found = search_.take()) {
    captures_ = std::move(*found);
    for (CaptureFile& capture : captures_) capture.note = notes_.value(capture.path);
  }
  if (search_.is_busy() || now < next_search_) return;
  next_search_ = now + os::kSecond;
  search_.start(
      [directory = directory_, reported = notes_.keys()] { return find_captures(directory, reported); });
}

void CaptureLibrary::poll_recovery(int64_t now, News& news) {
  if (const auto recovery = recovery_.take()) {
    for (const std::string& path : recovery->completed_captures) {
      news.saved_captures.push_back({path, "The program ended during this capture.", true});
    }
    for (const SavedFlight& flight : recovery->flight_recordings) {
      news.saved_captures.push_back({flight.path, flight.note, true});
    }
    for (const Error& failure : recovery->failures) {
      if (reported_failures_.insert(failure.message).second) news.errors.push_back(failure);
    }
  }
  // A dying process can close its socket before it lets go of its files. One may have died just before we
  // started, too.
  if (!std::exchange(has_polled_, true) || news.process_ended) {
    for (const int64_t seconds : {0, 1, 3, 10}) recoveries_due_.insert(now + seconds * os::kSecond);
  }
  if (recovery_.is_busy() || recoveries_due_.empty() || *recoveries_due_.begin() > now) return;
  recoveries_due_.erase(recoveries_due_.begin(), recoveries_due_.upper_bound(now));
  recovery_.start([] { return recover_abandoned_captures(); });
}

}  // namespace sightline::monitor
