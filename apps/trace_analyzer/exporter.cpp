#include "trace_analyzer/exporter.h"

#include <QFileDialog>
#include <QSaveFile>
#include <filesystem>

#include "base/text.h"
#include "capture/export.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {

void Exporter::export_capture(const DocumentPtr& document, std::optional<Interval> range) {
  QList<Format> formats;
  for (const ExportFormat& format : kExportFormats) {
    const QString description = ui::to_display(format.description);
    formats.push_back({ui::to_display(format.ending), description.front().toUpper() + description.mid(1)});
  }
  ask(range ? "Export the Selected Range" : "Export Everything", ui::from_path(document->path),
      range ? "-range" : "-export", formats, [document, range](const std::string& path, Progress& progress) {
        return sightline::export_capture(document->store, path, range, progress);
      });
}

void Exporter::save_picture(const QString& capture_path, const QImage& picture) {
  ask("Save the View", capture_path, {}, {{".png", "PNG image"}},
      [picture](const std::string& path, Progress& progress) -> Status {
        QSaveFile file(ui::from_path(path));
        if (file.open(QIODevice::WriteOnly) && picture.save(&file, "PNG") &&
            (progress.cancelled || file.commit()))
          return {};
        return Error{
            concat("Cannot write ", path, ": ", file.errorString().toStdString(), "; choose another place.")};
      });
}

void Exporter::ask(const QString& title, const QString& capture_path, const QString& name_addition,
                   const QList<Format>& formats, const Writer& write) {
  QStringList filters;
  for (const Format& format : formats) filters << format.description + " (*" + format.ending + ")";
  const QFileInfo capture(capture_path);
  auto* dialog = new QFileDialog(&window_, title, capture.path());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  dialog->setDefaultSuffix(formats.front().ending);
  dialog->selectFile(capture.completeBaseName() + name_addition + formats.front().ending);
  connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, filters, formats](const QString& filter) {
    dialog->setDefaultSuffix(formats.value(filters.indexOf(filter)).ending);
  });
  connect(dialog, &QFileDialog::fileSelected, this,
          [this, capture_path, write](const QString& path) { start(capture_path, path, write); });
  dialog->open();
}

void Exporter::start(const QString& capture_path, const QString& path, const Writer& write) {
  job_.start(
      [capture = ui::to_path(capture_path), output = ui::to_path(path), write](Progress& progress) -> Status {
        if (std::error_code ignored; std::filesystem::equivalent(capture, output, ignored))
          return Error{concat("Cannot write ", output, ": it is the open file itself; choose another name.")};
        return write(output, progress);
      },
      [this, path](const Status& status) {
        emit finished(static_cast<bool>(status),
                      status ? "Saved " + path + "." : ui::to_display(status.error().message));
      });
  emit started();
}

}  // namespace sightline::analyzer
