// What the monitor remembers between runs.
#pragma once

#include <QByteArray>

#include "monitor/model/launch_form.h"

class QSettings;

namespace sightline::monitor {

struct Settings {
  // Goes up when a key changes its meaning. Each version has a group of its own, so that an older monitor
  // neither misreads nor overwrites a newer one's values.
  static constexpr int kVersion = 1;

  LaunchForm form;
  QByteArray window_geometry;
};

// A missing or unreadable value gets its default.
Settings load_settings(const QSettings& file);
void save_settings(const Settings& settings, QSettings& file);

}  // namespace sightline::monitor
