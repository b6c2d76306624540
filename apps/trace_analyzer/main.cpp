#include <QApplication>
#include <cstdio>
#include <string_view>

#include "trace_analyzer/main_window.h"
#include "ui/application.h"

int main(int argc, char** argv) {
  // Answered before Qt starts, which needs a display.
  const std::string_view first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    std::puts(
        "Usage: sightline-analyzer [FILE...]\n       sightline-analyzer --compare BASE NEW\nShows each file "
        "on a timeline, in a tab of its own: Sightline "
        "captures (.sltrace),\nChrome JSON, Perfetto traces, and PresentMon or MangoHud logs.");
    return 0;
  }
  if (first == "--version") {
    std::puts("sightline-analyzer " SIGHTLINE_VERSION);
    return 0;
  }
  const bool compares = first == "--compare";
  if (compares && argc != 4) {
    std::fputs("sightline-analyzer: --compare needs two files: the base, and then the new one.\n", stderr);
    return 2;
  }
  if (const sightline::Status display = sightline::ui::check_display(); !display) {
    std::fprintf(stderr, "sightline-analyzer: %s\n", display.error().message.c_str());
    return 2;
  }

  const QApplication application(argc, argv);
  const QStringList files = QApplication::arguments().mid(1);
  sightline::ui::set_up_application("sightline-analyzer");
  sightline::analyzer::MainWindow window;
  if (compares) {
    window.compare(files.value(1), files.value(2));
  } else {
    for (const QString& file : files) window.open(file);
  }
  window.show();
  return QApplication::exec();
}
