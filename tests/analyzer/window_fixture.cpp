#include "analyzer/window_fixture.h"

#include <QLabel>
#include <QSettings>

#include "base/text.h"
#include "support/slices.h"
#include "trace_analyzer/panels/details_panel.h"
#include "ui/application.h"
#include "ui/banner.h"
#include "ui/plain_text.h"

namespace sightline::test {

AnalyzerWindow::AnalyzerWindow()
    : environment(with(clean_environment(scratch), {{"DISPLAY", display.name()},
                                                    {"QT_QPA_PLATFORM", "xcb"},
                                                    {"QT_QPA_PLATFORMTHEME", "generic"},
                                                    {"QT_SCALE_FACTOR", "1"}})),
      variables(environment) {
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, ui::from_path(scratch.path()));
  ui::set_up_application("sightline-analyzer");
  window = std::make_unique<analyzer::MainWindow>();
  window->show();
  // There is no window manager to hand out the focus.
  EXPECT_TRUE(eventually([&] {
    window->activateWindow();
    return window->isActiveWindow();
  }));
}

bool AnalyzerWindow::eventually(const std::function<bool()>& condition) {
  return wait_until([&] {
    QApplication::processEvents();
    return condition();
  });
}

void AnalyzerWindow::xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xdotool");
  const Outcome outcome = run({arguments, environment});
  ASSERT_EQ(outcome.status, 0) << outcome;
}

void AnalyzerWindow::move_to(const QWidget& widget, QPoint position) {
  const QPoint global = widget.mapToGlobal(position);
  xdotool({"mousemove", concat(global.x()), concat(global.y())});
}

void AnalyzerWindow::click(const QWidget& widget, QPoint position) {
  move_to(widget, position);
  xdotool({"click", "1"});
}

void AnalyzerWindow::click(SliceRef slice) {
  click(timeline(), centre_of(slice));
  ASSERT_TRUE(eventually([&] { return scene().selected == slice; }));
}

void AnalyzerWindow::open(const std::string& bytes) {
  const analyzer::DocumentPtr before = window->document();
  window->open(ui::from_path(scratch.write("sample.sltrace", bytes)));
  ASSERT_TRUE(eventually([&] { return window->document() != before; })) << banner("outcome");
  // Lets the new page be laid out.
  QApplication::processEvents();
}

SliceRef AnalyzerWindow::in_view(std::string_view name) const {
  for (const Slice& slice : slices(store(), {}, name)) {
    if (slice.time.start >= view().start + view().duration() / 2) return slice.ref;
  }
  throw std::runtime_error(concat("No slice named ", name, " is in view."));
}

QString AnalyzerWindow::details() const {
  return find<analyzer::DetailsPanel>().toPlainText();
}

std::string AnalyzerWindow::banner(const QString& name) const {
  const auto& found = dynamic_cast<ui::Banner&>(find<QWidget>(name));
  return found.isVisible() ? found.text().toStdString() : "";
}

bool AnalyzerWindow::shows_label(const QString& text) const {
  const QList<QLabel*> labels = window->findChildren<QLabel*>();
  return std::any_of(labels.begin(), labels.end(),
                     [&](const QLabel* label) { return label->isVisible() && label->text().contains(text); });
}

}  // namespace sightline::test
