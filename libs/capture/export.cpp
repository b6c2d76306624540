#include "capture/export.h"

#include "base/os/replacement_file.h"
#include "base/text.h"
#include "capture/export/formats.h"

namespace sightline {
namespace exports {
namespace {

using Writer = Status (*)(Selection&, const Output&);

// By kExportFormats.
constexpr std::array<Writer, kExportFormats.size()> kWriters{write_chrome_json, write_perfetto,
                                                             write_frames_csv, write_sqlite};

Result<Writer> writer_for(const std::string& path) {
  std::string choices;
  for (size_t i = 0; i < kExportFormats.size(); ++i) {
    if (to_lower(path).ends_with(kExportFormats[i].ending)) return kWriters[i];
    if (i != 0) choices += i + 1 < kExportFormats.size() ? ", " : " or ";
    choices += concat(kExportFormats[i].ending, " for ", kExportFormats[i].description);
  }
  return Error{concat("Cannot export to ", path, ": its ending names no known format; use ", choices, ".")};
}

}  // namespace

Status Output::write(std::string& pending) const {
  Status written = file.append(pending);
  pending.clear();
  return written;
}

Status Output::write_if_large(std::string& pending) const {
  constexpr size_t kBytesPerWrite = size_t{1} << 20;
  return pending.size() < kBytesPerWrite ? Status() : write(pending);
}

}  // namespace exports

Status check_export_format(const std::string& path) {
  const auto writer = exports::writer_for(path);
  return writer ? Status() : writer.error();
}

Status export_capture(const Store& store, const std::string& path, std::optional<Interval> range,
                      Progress& progress) {
  const auto writer = exports::writer_for(path);
  if (!writer) return writer.error();
  auto file = os::ReplacementFile::create(path);
  if (!file) return file.error();
  progress.fraction = 0;
  progress.begin_phase(1);
  exports::Selection selection(store, range, progress);
  Status written = (*writer)(selection, {path, *file});
  if (Status going = selection.check_cancelled(); !going) return going;
  if (!written) return written;
  progress.fraction = 1;
  return file->commit();
}

Status export_capture(const Store& store, const std::string& path) {
  Progress unwatched;
  return export_capture(store, path, std::nullopt, unwatched);
}

}  // namespace sightline
