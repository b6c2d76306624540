#pragma once

#include <QWidget>

class QComboBox;
class QProgressBar;
class QPushButton;

namespace sightline::monitor {

class StatusLine;
class TargetList;

// Which target is shown, and its capture controls.
class TargetBar : public QWidget {
 public:
  explicit TargetBar(TargetList& targets);
  void refresh();

 private:
  void refresh_selector();
  void refresh_capture();

  TargetList& targets_;
  QComboBox* selector_;
  StatusLine* devices_;
  QPushButton* button_;
  StatusLine* status_;
  StatusLine* key_hint_;
  QProgressBar* progress_;
};

}  // namespace sightline::monitor
