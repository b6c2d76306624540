#pragma once

#include <QWidget>
#include <functional>

#include "monitor/launcher/form_panel.h"

namespace sightline::monitor {

class ActivityPanel;
class HistoryPanel;
class Hub;
class OutputPane;
struct Settings;

// The form and its history above; the programs and their output below.
class LauncherPage : public QWidget {
 public:
  struct Listener {
    std::function<void()> starting;
    std::function<void()> settings_changed;
    std::function<void(const Error&)> failed;
  };

  LauncherPage(Hub& hub, Settings& settings, Listener listener);

  FormPanel& form_panel() const { return *form_; }
  void refresh(int64_t now);

  void start();
  void stop();
  // The selected launch, else the latest in the history.
  void relaunch();

 private:
  void copy_command(FormPanel::Destination destination);

  Hub& hub_;
  Settings& settings_;
  Listener listener_;
  FormPanel* form_;
  HistoryPanel* history_;
  ActivityPanel* activities_;
  OutputPane* output_;
};

}  // namespace sightline::monitor
