#include "monitor/settings/settings_file.h"

#include <QDateTime>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QSaveFile>
#include <QSettings>
#include <QStandardPaths>
#include <algorithm>

#include "base/log.h"
#include "base/text.h"

namespace sightline::monitor {
namespace {

constexpr qint64 kLargestSettingsFile = qint64{16} << 20;

QJsonValue with_changes(const QJsonValue& original, const QJsonValue& understood, const QJsonValue& current);

// An entry is known by its value wherever it has moved, and by its place if it was edited there.
QJsonArray array_with_changes(const QJsonArray& original, const QJsonArray& understood,
                              const QJsonArray& current) {
  QJsonArray merged;
  for (qsizetype i = 0; i < current.size(); ++i) {
    qsizetype before = std::find(understood.begin(), understood.end(), current[i]) - understood.begin();
    if (before == understood.size() && current.size() == understood.size() &&
        !current.contains(understood[i])) {
      before = i;
    }
    merged += before < understood.size() ? with_changes(original[before], understood[before], current[i])
                                         : current[i];
  }
  return merged;
}

QJsonValue with_changes(const QJsonValue& original, const QJsonValue& understood, const QJsonValue& current) {
  if (current == understood) return original;
  if (current.isObject()) {
    QJsonObject merged = original.toObject();
    for (const QString& key : current.toObject().keys()) {
      merged.insert(key, with_changes(original[key], understood[key], current[key]));
    }
    return merged;
  }
  if (current.isArray() && original.toArray().size() == understood.toArray().size()) {
    return array_with_changes(original.toArray(), understood.toArray(), current.toArray());
  }
  return current;
}

Status write_settings(const QString& path, const QByteArray& bytes) {
  QDir().mkpath(QFileInfo(path).path());
  QSaveFile file(path);
  // Environment variables can hold secrets.
  if (file.open(QIODevice::WriteOnly)) file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
  if (file.isOpen() && file.write(bytes) == bytes.size() && file.commit()) return {};
  return Error{concat("Cannot save the settings in ", path.toStdString(), ": ",
                      file.errorString().toStdString(), "; they hold until the monitor closes.")};
}

// Before it had options, the monitor kept its form in an INI file.
void import_ini_file(const QString& directory, Settings& settings) {
  QSettings ini(directory + "/sightline-monitor.conf", QSettings::IniFormat);
  ini.beginGroup("version1");
  QJsonObject form;
  for (const char* key : {"program", "arguments", "working_directory", "mode"}) {
    form[key] = ini.value(key).toString();
  }
  const QString captures = expand_home(ini.value("capture_directory").toString());
  QStringList unusable;
  settings = settings_from_json({{"form", form}, {"capture_directory", captures}}, unusable);
}

}  // namespace

QString SettingsFile::default_path() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/Sightline/monitor.json";
}

SettingsFile::SettingsFile(QString path) : path_(std::move(path)) {
  const bool exists = QFileInfo::exists(path_);
  if (exists) read();
  QStringList unusable;
  settings_ = settings_from_json(original_, unusable);
  understood_ = to_json(settings_);
  if (!exists) import_ini_file(QFileInfo(path_).path(), settings_);
  if (unusable.isEmpty()) return;
  problem_ = Error{concat("This release cannot use all that ", path_.toStdString(), " has for ",
                          unusable.join(", ").toStdString(),
                          "; it uses defaults there, and keeps those values until you change them.")};
}

SettingsFile::~SettingsFile() {
  while (writing_.is_busy() || (wants_saving_ && may_write_)) {
    writing_.wait();
    if (const Status saved = poll(); !saved) log::error(to_printable(saved.error().message));
  }
}

void SettingsFile::read() {
  QFile file(path_);
  if (!QFileInfo(path_).isFile() || !file.open(QIODevice::ReadOnly)) {
    may_write_ = false;
    problem_ = Error{concat("Cannot read the settings in ", path_.toStdString(),
                            ", so none will be saved; make it a file that you may read.")};
    return;
  }
  QJsonParseError error{};
  const QJsonDocument document = QJsonDocument::fromJson(file.read(kLargestSettingsFile), &error);
  if (document.isObject()) {
    original_ = document.object();
  } else {
    keep_aside(document.isArray() ? "no JSON object"
                                  : QString("%1 at byte %2").arg(error.errorString()).arg(error.offset));
  }
}

void SettingsFile::keep_aside(const QString& reason) {
  const QString aside = path_ + QDateTime::currentDateTime().toString("'.damaged-'yyyyMMdd-HHmmss-zzz");
  may_write_ = QFile::rename(path_, aside);
  problem_ = Error{concat("The settings were damaged (", reason.toStdString(), "), so defaults are in use; ",
                          may_write_ ? "the file is kept as " + aside.toStdString()
                                     : "none will be saved until you mend or remove " + path_.toStdString(),
                          ".")};
}

Status SettingsFile::poll() {
  const std::optional<Status> written = writing_.take();
  if (wants_saving_ && may_write_ && !writing_.is_busy()) start_saving();
  if (!written) return {};
  return std::exchange(has_failed_, !*written) ? Status() : *written;
}

void SettingsFile::start_saving() {
  wants_saving_ = false;
  QJsonObject json = with_changes(original_, understood_, to_json(settings_)).toObject();
  json["version"] = std::max(json["version"].toInt(), kVersion);
  writing_.start(
      [path = path_, bytes = QJsonDocument(json).toJson()] { return write_settings(path, bytes); });
}

}  // namespace sightline::monitor
