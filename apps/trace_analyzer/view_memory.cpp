#include "trace_analyzer/view_memory.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

#include "base/os/replacement_file.h"
#include "base/text.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr int kViewFileVersion = 1;

std::string views_directory() {
  return ui::to_path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) +
         "/sightline/views";
}

std::string view_file_of(const std::string& capture_path) {
  const QByteArray hash =
      QCryptographicHash::hash(QByteArray::fromStdString(capture_path), QCryptographicHash::Sha256);
  return concat(views_directory(), "/", hash.first(12).toHex().toStdString(), ".json");
}

}  // namespace

ViewMemory::ViewMemory(std::string capture_path, Interval capture_bounds)
    : capture_path_(std::move(capture_path)), bounds_(capture_bounds), file_(view_file_of(capture_path_)) {}

Result<ViewState> ViewMemory::recall() {
  if (!os::exists(file_)) return ViewState{};
  const Result<std::string> text = os::read_file(file_);
  const QJsonObject json = QJsonDocument::fromJson(QByteArray::fromStdString(text ? *text : "")).object();
  if (json["version"].toInt() > kViewFileVersion) {
    must_not_write_ = true;
    return Error{
        "A newer Sightline saved this file's view and bookmarks; use that one to see or change them."};
  }
  std::optional<ViewState> state =
      view_state_from_json(QJsonDocument(json["view"].toObject()).toJson().toStdString());
  if (!state) {
    const std::string aside = file_ + ".damaged";
    must_not_write_ = !os::rename_file(file_, aside);
    return Error{
        concat("This file's remembered view and bookmarks cannot be read, so they start afresh; the old ones "
               "are in ",
               must_not_write_ ? file_ : aside, ".")};
  }
  // A capture that is still being written grows, but keeps its start.
  if (json["capture_start"].toInteger() != bounds_.start || json["capture_end"].toInteger() > bounds_.end) {
    state->time.reset();
    state->bookmarks.clear();
  }
  return *state;
}

Status ViewMemory::remember(const ViewState& state) const {
  if (must_not_write_) return {};
  const QJsonObject json{
      {"version", kViewFileVersion},
      {"capture", ui::from_path(capture_path_)},
      {"capture_start", qint64{bounds_.start}},
      {"capture_end", qint64{bounds_.end}},
      {"view", QJsonDocument::fromJson(QByteArray::fromStdString(view_state_to_json(state))).object()}};
  if (Status made = os::make_directories(views_directory()); !made) return made;
  Result<os::ReplacementFile> file = os::ReplacementFile::create(file_);
  if (!file) return file.error();
  const Status written = file->append(QJsonDocument(json).toJson().toStdString());
  return written ? file->commit() : written;
}

}  // namespace sightline::analyzer
