#include "monitor/model/launch_form.h"

#include <QDir>

#include "base/os/file.h"
#include "launch/installation.h"
#include "launch/words.h"
#include "ui/plain_text.h"

namespace sightline::monitor {
namespace {

// A pasted path often brings a space or a line break along.
std::string path_of(const QString& typed) {
  return ui::to_path(expand_home(typed.trimmed()));
}

}  // namespace

Result<LaunchProfile> profile_of(const LaunchForm& form) {
  auto arguments = split_words(ui::to_path(form.arguments));
  if (!arguments) return arguments.error();
  return LaunchProfile{
      .program = path_of(form.program),
      .arguments = std::move(*arguments),
      .working_directory = path_of(form.working_directory),
      .options = {.mode = form.mode, .capture_directory = capture_directory_of(form.capture_directory)}};
}

std::string capture_directory_of(const QString& typed) {
  const std::string path = path_of(typed);
  return path.empty() ? default_capture_directory() : os::absolute_path(path);
}

QString expand_home(const QString& path) {
  return path == "~" || path.startsWith("~/") ? QDir::homePath() + path.mid(1) : path;
}

QString abbreviate_home(const QString& path) {
  const QString home = QDir::homePath();
  return path == home || path.startsWith(home + '/') ? '~' + path.mid(home.size()) : path;
}

}  // namespace sightline::monitor
