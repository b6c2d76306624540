#pragma once

#include <QWidget>
#include <functional>
#include <string>
#include <vector>

class QPushButton;

namespace sightline::monitor {

class Hub;
class TextTable;

// The programs that run or have ended, with Stop and Relaunch for the selected one.
class ActivityPanel : public QWidget {
 public:
  ActivityPanel(Hub& hub, std::function<void()> stop, std::function<void()> relaunch);

  void refresh(int64_t now);

 private:
  Hub& hub_;
  TextTable* table_;
  std::vector<std::string> ids_;
  QPushButton* stop_;
  QPushButton* relaunch_;
};

}  // namespace sightline::monitor
