// Finds captures on disk. It can wait on a slow disk, so it runs on a worker.
#pragma once

#include <QDateTime>
#include <QStringList>
#include <vector>

namespace sightline::monitor {

struct CaptureFile {
  QString path;
  qint64 bytes = 0;
  QDateTime modified;
  // What its program said about it, if this monitor heard.
  QString note;

  bool operator==(const CaptureFile&) const = default;
};

// The captures in `directory` and those of `other_paths` that exist, each once, the newest first.
std::vector<CaptureFile> find_captures(const QString& directory, const QStringList& other_paths);

}  // namespace sightline::monitor
