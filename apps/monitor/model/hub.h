// All that the monitor knows, without its widgets. For one thread, which calls poll() on a timer; whatever
// can wait on a disk runs in the background.
#pragma once

#include <QSet>

#include "capture/pool/recovery.h"
#include "monitor/model/background.h"
#include "monitor/model/capture_files.h"
#include "monitor/model/launch_form.h"
#include "monitor/model/program_run.h"
#include "monitor/model/target_list.h"

namespace sightline::monitor {

class Hub {
 public:
  Hub();

  News poll(int64_t now);

  bool can_start() const { return !starting_.is_busy() && (!run_ || !run_->is_running()); }
  // The outcome comes as news.
  void start(const LaunchForm& form);
  // Also after a launcher script has ended, while its children go on.
  bool can_stop() const;
  bool stop_would_kill(int64_t now) const { return can_stop() && run_->is_overdue(now); }
  void stop(int64_t now);
  // The latest, or null.
  const ProgramRun* run() const { return run_.get(); }

  TargetList& targets() { return targets_; }

  // As typed in the launcher.
  void set_capture_directory(const QString& directory);
  const std::vector<CaptureFile>& captures() const { return captures_; }

 private:
  void poll_run(int64_t now, News& news);
  void poll_recovery(int64_t now, News& news);
  void poll_captures(int64_t now, const News& news);

  News pending_;
  TargetList targets_;
  Background<Result<std::unique_ptr<ProgramRun>>> starting_;
  std::unique_ptr<ProgramRun> run_;

  Background<Recovery> recovery_;
  // The times at which to look for abandoned pools.
  std::set<int64_t> recoveries_due_{0};

  Background<std::vector<CaptureFile>> search_;
  int64_t next_search_ = 0;
  QString capture_directory_;
  // They may lie outside the capture directory.
  QSet<QString> reported_captures_;
  std::vector<CaptureFile> captures_;
};

}  // namespace sightline::monitor
