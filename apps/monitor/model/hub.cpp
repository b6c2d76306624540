#include "monitor/model/hub.h"

#include <algorithm>

#include "base/os/runtime_directory.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

constexpr int64_t kSearchInterval = os::kSecond;

std::string runtime_directory_or_report(News& news) {
  const auto directory = os::runtime_directory();
  if (directory) return *directory;
  news.errors.push_back(directory.error());
  return {};
}

}  // namespace

Hub::Hub() : targets_(runtime_directory_or_report(pending_)) {}

News Hub::poll(int64_t now) {
  News news = std::exchange(pending_, {});
  poll_run(now, news);
  targets_.poll(now, news);
  poll_recovery(now, news);
  poll_captures(now, news);
  return news;
}

void Hub::start(const LaunchForm& form) {
  if (!can_start()) return;
  const auto profile = profile_of(form);
  if (!profile) {
    pending_.errors.push_back(profile.error());
    return;
  }
  starting_.start([profile = *profile] { return ProgramRun::start(profile); });
}

bool Hub::can_stop() const {
  return run_ && (run_->is_running() || !targets_.alive_in_preferred_launch().empty());
}

void Hub::stop(int64_t now) {
  if (stop_would_kill(now)) {
    run_->kill();
  } else if (can_stop()) {
    run_->stop(now);
  }
}

void Hub::set_capture_directory(const QString& directory) {
  capture_directory_ = ui::from_path(capture_directory_of(directory));
  next_search_ = 0;
}

void Hub::poll_run(int64_t now, News& news) {
  if (auto started = starting_.take()) {
    if (*started) {
      run_ = std::move(**started);
      targets_.prefer_launch(run_->token());
      news.program_started = true;
    } else {
      news.errors.push_back(started->error());
    }
  }
  if (!run_) return;
  const std::vector<const Target*> own = targets_.alive_in_preferred_launch();
  run_->poll(now, std::any_of(own.begin(), own.end(), std::mem_fn(&Target::is_capturing)), news);
}

void Hub::poll_recovery(int64_t now, News& news) {
  if (const auto recovery = recovery_.take()) {
    for (const std::string& path : recovery->completed_captures) news.saved_captures.push_back(path);
    for (const Error& failure : recovery->failures) news.errors.push_back(failure);
  }
  // A dying process can close its socket before it lets go of its pool.
  if (news.process_ended) recoveries_due_.insert({now, now + os::kSecond, now + 10 * os::kSecond});
  if (recovery_.is_busy() || recoveries_due_.empty() || *recoveries_due_.begin() > now) return;
  recoveries_due_.erase(recoveries_due_.begin(), recoveries_due_.upper_bound(now));
  recovery_.start([] { return recover_abandoned_captures(); });
}

void Hub::poll_captures(int64_t now, const News& news) {
  if (auto found = search_.take()) captures_ = std::move(*found);
  for (const std::string& path : news.saved_captures) {
    reported_captures_.insert(ui::from_path(path));
    next_search_ = 0;
  }
  if (search_.is_busy() || now < next_search_) return;
  next_search_ = now + kSearchInterval;
  search_.start([directory = capture_directory_, reported = reported_captures_.values()] {
    return find_captures(directory, reported);
  });
}

}  // namespace sightline::monitor
