#pragma once

#include <QString>

#include "launch/profile.h"

namespace sightline::monitor {

// The launcher's fields, as typed. A path may begin with "~/".
struct LaunchForm {
  QString program;
  QString arguments;
  QString working_directory;
  QString capture_directory;
  Mode mode = Mode::kTrace;

  bool operator==(const LaunchForm&) const = default;
};

Result<LaunchProfile> profile_of(const LaunchForm& form);
// The default one if nothing was typed.
std::string capture_directory_of(const QString& typed);

QString expand_home(const QString& path);
QString abbreviate_home(const QString& path);

}  // namespace sightline::monitor
