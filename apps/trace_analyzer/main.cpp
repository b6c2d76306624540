#include <QApplication>
#include <cstdio>
#include <string_view>

#include "capture/pool/recovery.h"
#include "trace_analyzer/main_window.h"
#include "ui/application.h"

int main(int argc, char** argv) {
  // Answered before Qt starts, which needs a display.
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    std::puts("Usage: sightline-analyzer [FILE]\nShows a Sightline capture (.sltrace) on a timeline.");
    return 0;
  }
  if (first == "--version") {
    std::puts("sightline-analyzer " SIGHTLINE_VERSION);
    return 0;
  }
  if (const sightline::Status display = sightline::ui::check_display(); !display) {
    std::fprintf(stderr, "sightline-analyzer: %s\n", display.error().message.c_str());
    return 2;
  }

  const QApplication application(argc, argv);
  const QStringList files = QApplication::arguments().mid(1);
  if (files.size() > 1) {
    std::fputs("sightline-analyzer: Only one capture can be open at a time; name one file.\n", stderr);
    return 2;
  }
  sightline::ui::set_up_application("sightline-analyzer");
  sightline::analyzer::MainWindow window;
  if (files.isEmpty()) {
    // Opening a capture does this too, and reports what fails.
    sightline::recover_abandoned_captures();
  } else {
    window.open(files.front());
  }
  window.show();
  return QApplication::exec();
}
