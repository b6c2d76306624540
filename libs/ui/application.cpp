#include "ui/application.h"

#include <QApplication>
#include <QLocale>
#include <QStyleHints>
#include <clocale>

#include "ui/theme.h"

namespace sightline::ui {

Status check_display() {
  for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
    if (!qEnvironmentVariableIsEmpty(variable)) return {};
  }
  return Error{
      "There is no display to open a window on; set DISPLAY, or use the \"sightline\" command instead."};
}

void set_up_application(const QString& name) {
  // Numbers are pasted into scripts and bug reports, so they always have a decimal point.
  std::setlocale(LC_NUMERIC, "C");
  QLocale::setDefault(QLocale::c());

  QApplication::setOrganizationName("Sightline");
  QApplication::setApplicationName(name);
  QApplication::setApplicationVersion(SIGHTLINE_VERSION);
  install_style();
  apply_remembered_theme();
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
  QObject::connect(QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, apply_remembered_theme);
#endif
}

}  // namespace sightline::ui
