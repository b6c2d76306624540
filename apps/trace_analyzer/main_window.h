#pragma once

#include <QMainWindow>

#include "trace_analyzer/background_jobs.h"

class QActionGroup;
class QLabel;
class QStackedWidget;

namespace sightline::ui {
class Banner;
}

namespace sightline::analyzer {

class CapturePage;
class MessagePage;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();

  // Both return at once. The capture that is open stays so unless the new one loads.
  void open(const QString& path);
  void export_to(const QString& path);

  // Null until a capture has loaded.
  const DocumentPtr& document() const { return document_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void add_file_menu();
  void add_view_menu();
  void connect_jobs();
  void choose_file_to_open();
  void choose_file_to_export();
  void show_document(const DocumentPtr& document);
  void show_page(QWidget* page);
  void show_open_capture();

  // What became of the last thing that the user asked for; and what is wrong with the open capture.
  ui::Banner* outcome_;
  ui::Banner* warnings_;
  QStackedWidget* pages_;
  MessagePage* empty_page_;
  MessagePage* loading_page_;
  // Null while there are no slices to show.
  CapturePage* capture_page_ = nullptr;
  QLabel* hints_;
  QActionGroup* document_actions_;
  QActionGroup* timeline_actions_;
  DocumentPtr document_;
  BackgroundJobs jobs_;
};

}  // namespace sightline::analyzer
