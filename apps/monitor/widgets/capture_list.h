#pragma once

#include <QWidget>
#include <functional>

#include "monitor/model/capture_files.h"

class QPushButton;

namespace sightline::monitor {

class HintedTable;

class CaptureList : public QWidget {
 public:
  explicit CaptureList(std::function<void(const QString& path)> open);

  // A capture that is new at the top becomes the current one. The `unfinished` ones cannot be opened yet.
  void show_captures(const std::vector<CaptureFile>& captures, const QStringList& unfinished);

 private:
  QString current_path() const;
  bool can_open_current() const;
  void open_current() const;

  std::function<void(const QString&)> open_;
  HintedTable* table_;
  QPushButton* open_button_;
  std::vector<CaptureFile> captures_;
  QStringList unfinished_;
};

}  // namespace sightline::monitor
