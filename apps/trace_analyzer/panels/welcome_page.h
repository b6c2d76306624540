#pragma once

#include <QWidget>

#include "ui/job.h"

class QLabel;
class QTreeWidget;

namespace sightline::analyzer {

// How to get a capture, the files that were opened last, and the newest in the capture folder.
class WelcomePage : public QWidget {
  Q_OBJECT

 public:
  explicit WelcomePage(QWidget* parent = nullptr);

  void refresh();

 signals:
  void open_requested();
  void file_chosen(const QString& path);

 protected:
  bool event(QEvent* event) override;

 private:
  QTreeWidget* make_list(const QString& name);

  QTreeWidget* recent_;
  QTreeWidget* captures_;
  QLabel* no_recent_;
  QLabel* folder_;
  // Folders can be on a slow network, so they are read on a worker.
  ui::Job listing_;
};

}  // namespace sightline::analyzer
