// The settings on disk. Saving changes only the values that the user has changed, so whatever another release
// wrote survives, understood or not. A key never changes its meaning: a new meaning gets a new key.
#pragma once

#include "monitor/model/background.h"
#include "monitor/settings/settings.h"

namespace sightline::monitor {

class SettingsFile {
 public:
  static constexpr int kVersion = 1;
  static QString default_path();

  explicit SettingsFile(QString path);
  // Finishes saving.
  ~SettingsFile();

  Settings& settings() { return settings_; }
  // What was wrong with the file when it was read, and what became of it.
  const std::optional<Error>& problem() const { return problem_; }

  // Writes in the background, as poll() gets to it. A failure is reported once.
  void save() { wants_saving_ = true; }
  Status poll();

 private:
  void read();
  void keep_aside(const QString& reason);
  void start_saving();

  QString path_;
  Settings settings_;
  std::optional<Error> problem_;
  // The file as it was read, and as this release would have written it.
  QJsonObject original_;
  QJsonObject understood_;
  // False while a file that we could neither read nor move is in the way.
  bool may_write_ = true;
  bool wants_saving_ = false;
  bool has_failed_ = false;
  Background<Status> writing_;
};

}  // namespace sightline::monitor
