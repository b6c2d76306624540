// The captures on disk, including those that dead programs left to be recovered. Nothing blocks.
#pragma once

#include <QHash>
#include <set>

#include "capture/pool/recovery.h"
#include "monitor/captures/capture_files.h"
#include "monitor/model/background.h"
#include "monitor/model/news.h"

namespace sightline::monitor {

class CaptureLibrary {
 public:
  // Takes note of the captures in `news`, and adds those that it has recovered.
  void poll(int64_t now, News& news);

  const QString& directory() const { return directory_; }
  void set_directory(const QString& directory);
  void search_soon() { next_search_ = 0; }
  // The newest first.
  const std::vector<CaptureFile>& captures() const { return captures_; }

 private:
  void poll_recovery(int64_t now, News& news);

  Background<Recovery> recovery_;
  // The times at which to look for what was abandoned.
  std::set<int64_t> recoveries_due_;
  bool has_polled_ = false;
  // A failure is tried again, but told once.
  std::set<std::string> reported_failures_;

  Background<std::vector<CaptureFile>> search_;
  int64_t next_search_ = 0;
  QString directory_;
  // By path. These may lie outside the directory.
  QHash<QString, QString> notes_;
  std::vector<CaptureFile> captures_;
};

}  // namespace sightline::monitor
