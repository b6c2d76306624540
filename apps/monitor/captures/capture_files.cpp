#include "monitor/captures/capture_files.h"

#include <QDir>
#include <QSet>
#include <algorithm>

namespace sightline::monitor {

std::vector<CaptureFile> find_captures(const QString& directory, const QStringList& other_paths) {
  // The reported paths come first, so that a file which has two names keeps the one that its program uses.
  QFileInfoList files;
  for (const QString& path : other_paths) files.append(QFileInfo(path));
  files += QDir(directory).entryInfoList({"*.sltrace"}, QDir::Files, QDir::NoSort);

  std::vector<CaptureFile> captures;
  QSet<QString> seen;
  for (const QFileInfo& file : files) {
    const QString real_path = file.canonicalFilePath();
    if (!file.isFile() || seen.contains(real_path)) continue;
    seen.insert(real_path);
    captures.push_back({file.filePath(), file.size(), file.lastModified(), {}});
  }
  std::sort(captures.begin(), captures.end(), [](const CaptureFile& a, const CaptureFile& b) {
    return std::tie(b.modified, a.path) < std::tie(a.modified, b.path);
  });
  return captures;
}

}  // namespace sightline::monitor
