#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include "trace_analyzer/model/document.h"

namespace sightline::analyzer {

// Loads and exports on workers, and signals on the thread that made it.
class BackgroundJobs : public QObject {
  Q_OBJECT

 public:
  BackgroundJobs();
  // Cancels a load, but lets an export finish.
  ~BackgroundJobs() override;

  // Cancels the load that is under way. Nothing more is heard of a cancelled load.
  void load(const std::string& path);
  void cancel_load();
  void export_to(const DocumentPtr& document, const std::string& path);

 signals:
  void load_progressed(double fraction);
  void loaded(const sightline::analyzer::DocumentPtr& document);
  void load_failed(const sightline::Error& error);
  void exported(const std::string& path, const sightline::Status& status);

 private:
  void finish_load(const Progress& progress, const Result<DocumentPtr>& document);

  std::shared_ptr<Progress> current_load_;
  QTimer progress_timer_;
  QThreadPool workers_;
};

}  // namespace sightline::analyzer
