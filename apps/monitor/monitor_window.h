#pragma once

#include <QMainWindow>
#include <memory>
#include <string>

class QSettings;

namespace sightline::ui {
class Banner;
}

namespace sightline::monitor {

class CaptureList;
class Hub;
class LauncherPanel;
class LivePage;
class TargetBar;
class OutputPane;

// Polls the hub on a timer and hands its state to the panels. Closing it leaves every program running.
class MonitorWindow : public QMainWindow {
 public:
  explicit MonitorWindow(QSettings& settings_file);
  ~MonitorWindow() override;

 protected:
  void timerEvent(QTimerEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void lay_out();
  void add_menus();
  void start();
  void stop();
  void open_analyzer(const QStringList& arguments);
  void remember();

  void refresh(int64_t now);
  void refresh_launcher(int64_t now);
  void refresh_diagnosis(int64_t now);
  void refresh_captures();
  void refresh_title();
  void report_error(const std::string& sentence);

  QSettings& settings_file_;
  std::unique_ptr<Hub> hub_;
  ui::Banner* error_banner_;
  ui::Banner* diagnosis_banner_;
  std::string diagnosis_;
  LauncherPanel* launcher_;
  CaptureList* captures_;
  OutputPane* output_;
  TargetBar* bar_;
  LivePage* live_;
};

}  // namespace sightline::monitor
