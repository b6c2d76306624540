#pragma once

#include <QMainWindow>

#include "trace_analyzer/exporter.h"

class QLabel;
class QStackedWidget;
class QTabWidget;

namespace sightline::ui {
class Banner;
}

namespace sightline::analyzer {

class CapturePage;
class CaptureTab;
class Menus;
class WelcomePage;

// The welcome page, and a tab for each open file.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  // Returns at once. A file that is open already gets its tab shown, and is read again if it has changed.
  void open(const QString& path);
  void choose_files_to_open();
  void close_current_tab();
  // Forwards or backwards, going round.
  void switch_tab(int step);
  void show_welcome_page();
  void clear_recent_files();

  // Null on the welcome page. The page is also null while its tab has none.
  CaptureTab* current_tab() const;
  CapturePage* current_page() const;
  Exporter& exporter() { return exporter_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void set_up_tabs();
  void set_up_status_bar();
  void add_tab(const QString& path);
  void close_tab(int index);
  void follow_current_tab();
  void report_failure(const QString& sentence);
  void ask_about_running_export();

  // What became of the last thing that the user asked for.
  ui::Banner* outcome_;
  QStringList failures_;
  QTabWidget* tabs_;
  WelcomePage* welcome_;
  QStackedWidget* search_bars_;
  QLabel* hints_;
  Exporter exporter_{*this};
  Menus* menus_;
};

}  // namespace sightline::analyzer
