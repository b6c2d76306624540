#pragma once

#include <gmock/gmock.h>

#include <QApplication>
#include <functional>

#include "support/virtual_display.h"
#include "trace_analyzer/main_window.h"
#include "trace_analyzer/timeline/timeline_view.h"

namespace sightline::test {

// The analyzer's window on an X server of its own. Input comes from that server, as a person's would.
class AnalyzerWindow : public testing::Test {
 protected:
  AnalyzerWindow();

  // Runs the event loop until the condition holds.
  [[nodiscard]] static bool eventually(const std::function<bool()>& condition);
  void xdotool(std::vector<std::string> arguments);
  void move_to(const QWidget& widget, QPoint position);
  void click(const QWidget& widget, QPoint position);
  void click(SliceRef slice);
  void open(const std::string& bytes);

  template <class Widget>
  Widget& find(const QString& name = {}) const {
    auto* widget = window->findChild<Widget*>(name);
    if (widget == nullptr) throw std::runtime_error("The window lacks a widget that the test needs.");
    return *widget;
  }
  analyzer::TimelineView& timeline() const { return find<analyzer::TimelineView>(); }
  const analyzer::Scene& scene() const { return timeline().scene(); }
  Interval view() const { return scene().window.visible(); }
  const Store& store() const { return window->document()->store; }
  // The first of this name that lies in the right half of the view.
  SliceRef in_view(std::string_view name) const;
  QPoint centre_of(SliceRef slice) const { return scene().rect_of(slice).center().toPoint(); }
  QString details() const;
  // Empty while the banner is hidden.
  std::string banner(const QString& name) const;
  bool shows_label(const QString& text) const;

  ScratchDirectory scratch;
  VirtualDisplay display;
  Environment environment;
  ScopedVariables variables;
  int argc = 1;
  std::string program = "analyzer_window_tests";
  char* argv[2] = {program.data(), nullptr};
  QApplication application{argc, argv};
  std::unique_ptr<analyzer::MainWindow> window;
};

}  // namespace sightline::test
