#include "trace_analyzer/main_window.h"

#include <QActionGroup>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QVBoxLayout>

#include "trace_analyzer/capture_page.h"
#include "trace_analyzer/panels/message_page.h"
#include "trace_analyzer/timeline/timeline_view.h"
#include "ui/banner.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::analyzer {
namespace {

using Severity = ui::Banner::Severity;

constexpr const char* kTitle = "Sightline Analyzer";
constexpr size_t kMostWarningsInBanner = 3;

QString dropped_file(const QMimeData& data) {
  const QList<QUrl> urls = data.urls();
  return urls.size() == 1 ? urls.front().toLocalFile() : QString();
}

QString banner_text(const std::vector<std::string>& warnings) {
  QStringList lines;
  for (const std::string& warning :
       std::span(warnings).first(std::min(warnings.size(), kMostWarningsInBanner))) {
    lines << ui::to_display(warning);
  }
  if (warnings.size() > kMostWarningsInBanner)
    lines << QString("The summary lists all %1 warnings.").arg(warnings.size());
  return lines.join('\n');
}

QActionGroup* make_action_group(QObject* parent) {
  auto* group = new QActionGroup(parent);
  group->setExclusive(false);
  return group;
}

}  // namespace

MainWindow::MainWindow()
    : outcome_(new ui::Banner),
      warnings_(new ui::Banner),
      pages_(new QStackedWidget),
      empty_page_(new MessagePage("Open a Capture…")),
      loading_page_(new MessagePage("Cancel")),
      hints_(ui::make_plain_label("W/S or wheel: zoom     A/D or drag: pan     Click: details     F: fit     "
                                  "Home: whole capture     Shift+drag: measure     ←/→: previous, next")),
      document_actions_(make_action_group(this)),
      timeline_actions_(make_action_group(this)) {
  setWindowTitle(kTitle);
  setAcceptDrops(true);
  outcome_->setObjectName("outcome");
  warnings_->setObjectName("warnings");
  empty_page_->set_message("No capture is open",
                           "Drop a .sltrace file here, or open one.\n\nTo make one, start your program from "
                           "sightline-monitor and press Ctrl+Shift+T, or run\n"
                           "sightline record -o capture.sltrace -- PROGRAM");
  pages_->addWidget(empty_page_);
  pages_->addWidget(loading_page_);

  setCentralWidget(new QWidget);
  auto* layout = new QVBoxLayout(centralWidget());
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(outcome_);
  layout->addWidget(warnings_);
  layout->addWidget(pages_, 1);
  hints_->setForegroundRole(QPalette::PlaceholderText);
  hints_->setIndent(6);
  hints_->setMinimumWidth(1);
  statusBar()->addWidget(hints_, 1);

  add_file_menu();
  add_view_menu();
  connect_jobs();
  show_open_capture();
  if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
    resize(QSize(1440, 820).boundedTo(screen()->availableSize() * 0.95));
  }
}

void MainWindow::add_file_menu() {
  QMenu* menu = menuBar()->addMenu("&File");
  menu->addAction("&Open…", QKeySequence::Open, this, &MainWindow::choose_file_to_open);
  document_actions_->addAction(
      menu->addAction("&Reload", Qt::Key_F5, this, [this] { open(ui::from_path(document_->path)); }));
  document_actions_->addAction(menu->addAction("&Export as Chrome JSON…", QKeySequence("Ctrl+E"), this,
                                               &MainWindow::choose_file_to_export));
  menu->addSeparator();
  menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::add_view_menu() {
  QMenu* menu = menuBar()->addMenu("&View");
  timeline_actions_->addAction(
      menu->addAction("&Fit", Qt::Key_F, this, [this] { capture_page_->timeline().fit(); }));
  timeline_actions_->addAction(menu->addAction("&Whole Capture", Qt::Key_Home, this, [this] {
    capture_page_->timeline().show_time(document_->store.bounds());
  }));
  timeline_actions_->addAction(menu->addAction("&Clear Selection", Qt::Key_Escape, this,
                                               [this] { capture_page_->timeline().select(std::nullopt); }));
  menu->addSeparator();
  ui::add_theme_menu(*menu);
}

void MainWindow::connect_jobs() {
  connect(empty_page_, &MessagePage::button_clicked, this, &MainWindow::choose_file_to_open);
  connect(loading_page_, &MessagePage::button_clicked, this, [this] {
    jobs_.cancel_load();
    show_open_capture();
  });
  connect(&jobs_, &BackgroundJobs::load_progressed, loading_page_, &MessagePage::set_progress);
  connect(&jobs_, &BackgroundJobs::loaded, this, &MainWindow::show_document);
  connect(&jobs_, &BackgroundJobs::load_failed, this, [this](const Error& error) {
    show_open_capture();
    outcome_->show_message(Severity::kError, ui::to_display(error.message));
  });
  connect(&jobs_, &BackgroundJobs::exported, this, [this](const std::string& path, const Status& status) {
    outcome_->show_message(status ? Severity::kNotice : Severity::kError,
                           ui::to_display(status ? "Exported to " + path + "." : status.error().message));
  });
}

void MainWindow::open(const QString& path) {
  outcome_->hide();
  loading_page_->set_message("Loading", path);
  loading_page_->set_progress(0);
  show_page(loading_page_);
  jobs_.load(ui::to_path(path));
}

void MainWindow::export_to(const QString& path) {
  if (!document_) return;
  outcome_->show_message(Severity::kNotice, "Exporting to " + path + "…");
  jobs_.export_to(document_, ui::to_path(path));
}

void MainWindow::choose_file_to_open() {
  const QString directory = document_ ? QFileInfo(ui::from_path(document_->path)).path() : QString();
  const QString path =
      QFileDialog::getOpenFileName(this, "Open a Capture", directory, "Captures (*.sltrace);;All files (*)");
  if (!path.isEmpty()) open(path);
}

void MainWindow::choose_file_to_export() {
  const QFileInfo capture(ui::from_path(document_->path));
  QFileDialog dialog(this, "Export as Chrome JSON",
                     capture.dir().filePath(capture.completeBaseName() + ".json"), "Chrome JSON (*.json)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("json");
  if (dialog.exec() == QDialog::Accepted) export_to(dialog.selectedFiles().front());
}

void MainWindow::show_document(const DocumentPtr& document) {
  document_ = document;
  delete std::exchange(capture_page_, nullptr);
  if (document->store.slice_count() == 0) {
    empty_page_->set_message("This capture holds no events",
                             "The program made no Vulkan calls while it was recorded.\n"
                             "Check that it renders with Vulkan, and record it again.");
  } else {
    capture_page_ = new CapturePage(document);
    pages_->addWidget(capture_page_);
  }
  warnings_->hide();
  if (!document->warnings.empty())
    warnings_->show_message(Severity::kWarning, banner_text(document->warnings));
  setWindowTitle(QFileInfo(ui::from_path(document->path)).fileName() + " – " + kTitle);
  show_open_capture();
}

void MainWindow::show_open_capture() {
  show_page(capture_page_ != nullptr ? static_cast<QWidget*>(capture_page_) : empty_page_);
}

void MainWindow::show_page(QWidget* page) {
  pages_->setCurrentWidget(page);
  page->setFocus();
  document_actions_->setEnabled(document_ != nullptr);
  timeline_actions_->setEnabled(page == capture_page_);
  hints_->setVisible(page == capture_page_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (dropped_file(*event->mimeData()).isEmpty()) return;
  // Never as a move, after which the sender would delete the file.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  open(dropped_file(*event->mimeData()));
}

void MainWindow::closeEvent(QCloseEvent* event) {
  QSettings().setValue("geometry", saveGeometry());
  QMainWindow::closeEvent(event);
}

}  // namespace sightline::analyzer
