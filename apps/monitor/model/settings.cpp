#include "monitor/model/settings.h"

#include <QSettings>

namespace sightline::monitor {
namespace {

QString key(const char* name) {
  return QString("version%1/%2").arg(Settings::kVersion).arg(name);
}

QString text_of(Mode mode) {
  return QString::fromStdString(std::string(name_of(mode)));
}

}  // namespace

Settings load_settings(const QSettings& file) {
  Settings settings;
  LaunchForm& form = settings.form;
  form.program = file.value(key("program")).toString();
  form.arguments = file.value(key("arguments")).toString();
  form.working_directory = file.value(key("working_directory")).toString();
  form.capture_directory = file.value(key("capture_directory")).toString();
  for (const Mode mode : {Mode::kFrame, Mode::kTrace, Mode::kStream}) {
    if (file.value(key("mode")).toString() == text_of(mode)) form.mode = mode;
  }
  settings.window_geometry = file.value(key("window_geometry")).toByteArray();
  return settings;
}

void save_settings(const Settings& settings, QSettings& file) {
  const LaunchForm& form = settings.form;
  file.setValue(key("program"), form.program);
  file.setValue(key("arguments"), form.arguments);
  file.setValue(key("working_directory"), form.working_directory);
  file.setValue(key("capture_directory"), form.capture_directory);
  file.setValue(key("mode"), text_of(form.mode));
  file.setValue(key("window_geometry"), settings.window_geometry);
}

}  // namespace sightline::monitor
