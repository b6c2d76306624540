#pragma once

#include <QWidget>
#include <functional>

#include "monitor/settings/launch_form.h"

namespace sightline::monitor {

class TextTable;

// The programs that were launched, each with its settings.
class HistoryPanel : public QWidget {
 public:
  struct Actions {
    std::function<void(const LaunchForm&)> chosen;
    std::function<void()> start;
    std::function<void()> changed;
  };

  // The user can remove entries from `history`.
  HistoryPanel(std::vector<LaunchForm>& history, const Actions& actions);

  // Marks the entry that equals `form`.
  void refresh(const LaunchForm& form);

 private:
  std::vector<LaunchForm>& history_;
  std::vector<LaunchForm> shown_;
  TextTable* table_;
};

}  // namespace sightline::monitor
