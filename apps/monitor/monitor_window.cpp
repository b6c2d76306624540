#include "monitor/monitor_window.h"

#include <QCoreApplication>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QProcess>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

#include "base/log.h"
#include "base/text.h"
#include "monitor/live/live_page.h"
#include "monitor/model/hub.h"
#include "monitor/model/settings.h"
#include "monitor/widgets/capture_list.h"
#include "monitor/widgets/launcher_panel.h"
#include "monitor/widgets/output_pane.h"
#include "monitor/widgets/target_bar.h"
#include "ui/banner.h"
#include "ui/plain_text.h"
#include "ui/theme.h"

namespace sightline::monitor {
namespace {

// About as often as targets send their metrics.
constexpr int kPollMilliseconds = 50;
constexpr int kMargin = 10;

QString dropped_file(const QMimeData& data) {
  return data.urls().size() == 1 ? data.urls().constFirst().toLocalFile() : QString();
}

}  // namespace

MonitorWindow::MonitorWindow(QSettings& settings_file)
    : settings_file_(settings_file),
      hub_(std::make_unique<Hub>()),
      error_banner_(new ui::Banner),
      diagnosis_banner_(new ui::Banner),
      captures_(new CaptureList([this](const QString& path) { open_analyzer({path}); })),
      output_(new OutputPane),
      bar_(new TargetBar(hub_->targets())),
      live_(new LivePage) {
  const Settings settings = load_settings(settings_file_);
  launcher_ = new LauncherPanel(
      settings.form, {.start = [this] { start(); },
                      .stop = [this] { stop(); },
                      .capture_directory_changed =
                          [this] { hub_->set_capture_directory(launcher_->form().capture_directory); }});
  hub_->set_capture_directory(settings.form.capture_directory);
  error_banner_->setObjectName("error");
  diagnosis_banner_->setObjectName("diagnosis");

  lay_out();
  add_menus();
  setAcceptDrops(true);
  if (!restoreGeometry(settings.window_geometry)) resize(1180, 720);
  launcher_->setFocus();
  refresh(os::monotonic_ns());
  startTimer(kPollMilliseconds);
}

MonitorWindow::~MonitorWindow() = default;

void MonitorWindow::lay_out() {
  const int digit = fontMetrics().horizontalAdvance('0');
  auto* side = new QWidget;
  side->setMinimumWidth(36 * digit);
  auto* side_layout = new QVBoxLayout(side);
  side_layout->setContentsMargins(0, 0, 0, 0);
  side_layout->setSpacing(kMargin);
  side_layout->addWidget(launcher_);
  side_layout->addWidget(captures_, 1);

  auto* columns = new QSplitter;
  columns->setHandleWidth(2 * kMargin);
  columns->setChildrenCollapsible(false);
  columns->addWidget(side);
  auto* rows = new QSplitter(Qt::Vertical);
  rows->addWidget(bar_);
  rows->addWidget(live_);
  rows->addWidget(output_);
  columns->addWidget(rows);
  columns->setStretchFactor(1, 1);
  columns->setSizes({46 * digit, 1});

  auto* central = new QWidget;
  auto* layout = new QVBoxLayout(central);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(0);
  layout->addWidget(error_banner_);
  layout->addWidget(diagnosis_banner_);
  auto* margins = new QVBoxLayout;
  margins->setContentsMargins(kMargin, kMargin, kMargin, kMargin);
  margins->addWidget(columns);
  layout->addLayout(margins, 1);
  setCentralWidget(central);
}

void MonitorWindow::add_menus() {
  QMenu* file = menuBar()->addMenu("&File");
  file->addAction("&Start", Qt::Key_F5, this, [this] { start(); });
  file->addAction("S&top", Qt::SHIFT | Qt::Key_F5, this, [this] { stop(); });
  file->addSeparator();
  file->addAction("Open the &Analyzer", this, [this] { open_analyzer({}); });
  file->addSeparator();
  file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, [this] { close(); });
  ui::add_theme_menu(*menuBar()->addMenu("&View"));
}

void MonitorWindow::start() {
  if (!hub_->can_start()) return;
  error_banner_->hide();
  remember();
  hub_->start(launcher_->form());
}

void MonitorWindow::stop() {
  hub_->stop(os::monotonic_ns());
}

void MonitorWindow::open_analyzer(const QStringList& arguments) {
  const QString analyzer = QCoreApplication::applicationDirPath() + "/sightline-analyzer";
  if (QProcess::startDetached(analyzer, arguments)) return;
  report_error(
      concat("Cannot start ", ui::to_path(analyzer), "; keep it beside the monitor, or build again."));
}

void MonitorWindow::remember() {
  save_settings({launcher_->form(), saveGeometry()}, settings_file_);
}

void MonitorWindow::timerEvent(QTimerEvent* /*event*/) {
  refresh(os::monotonic_ns());
}

void MonitorWindow::refresh(int64_t now) {
  const News news = hub_->poll(now);
  for (const Error& error : news.errors) report_error(error.message);
  for (const std::string& path : news.saved_captures) log::info(to_printable("Saved " + path));
  if (news.program_started) output_->clear();
  output_->append(news.program_output);
  output_->refresh(now);

  refresh_launcher(now);
  refresh_diagnosis(now);
  refresh_captures();
  refresh_title();
  bar_->refresh();
  if (const Target* target = hub_->targets().selected()) {
    live_->show_target(target->client(), target->metrics(), target->clock());
  } else {
    live_->show_no_target(hub_->can_start()
                              ? "Choose a Vulkan program and press Start to see its frame times."
                              : "Waiting for the program to use Vulkan…");
  }
}

void MonitorWindow::refresh_launcher(int64_t now) {
  LauncherPanel::State state{hub_->can_start(), hub_->can_stop(), hub_->stop_would_kill(now)};
  if (const ProgramRun* run = hub_->run()) {
    state.status = ui::to_display(run->describe());
    if (!run->is_running() && state.can_stop) state.status += " Its children go on.";
    state.failed = run->has_failed();
  }
  launcher_->show_state(state);
}

void MonitorWindow::refresh_diagnosis(int64_t now) {
  const std::string diagnosis = hub_->run() != nullptr ? hub_->run()->diagnosis(now) : std::string();
  if (std::exchange(diagnosis_, diagnosis) == diagnosis) return;
  if (diagnosis.empty()) {
    diagnosis_banner_->hide();
    return;
  }
  log::warning(to_printable(diagnosis));
  diagnosis_banner_->show_message(ui::Banner::Severity::kWarning, ui::to_display(diagnosis));
}

void MonitorWindow::refresh_captures() {
  QStringList unfinished;
  for (const Target* target : hub_->targets().listed()) {
    if (target->is_capturing()) unfinished += ui::from_path(target->client().capture_status().path());
  }
  captures_->show_captures(hub_->captures(), unfinished);
}

// The task bar then shows the state while a game covers the window.
void MonitorWindow::refresh_title() {
  QString title = "Sightline Monitor";
  if (const Target* target = hub_->targets().selected(); target != nullptr && target->is_alive()) {
    title.prepend(ui::to_display(target->client().hello().program()) +
                  (target->is_capturing() ? " (capturing) – " : " – "));
  }
  setWindowTitle(title);
}

void MonitorWindow::report_error(const std::string& sentence) {
  log::error(to_printable(sentence));
  error_banner_->show_message(ui::Banner::Severity::kError, ui::to_display(sentence));
}

void MonitorWindow::closeEvent(QCloseEvent* event) {
  remember();
  QMainWindow::closeEvent(event);
}

void MonitorWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (dropped_file(*event->mimeData()).isEmpty()) return;
  // A file manager deletes the original after a move.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MonitorWindow::dropEvent(QDropEvent* event) {
  const QString path = dropped_file(*event->mimeData());
  if (path.isEmpty()) return;
  event->setDropAction(Qt::CopyAction);
  event->accept();
  if (path.endsWith(".sltrace")) {
    open_analyzer({path});
  } else {
    launcher_->set_program(path);
  }
}

}  // namespace sightline::monitor
