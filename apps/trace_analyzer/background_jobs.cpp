#include "trace_analyzer/background_jobs.h"

#include "capture/export.h"

namespace sightline::analyzer {

BackgroundJobs::BackgroundJobs() {
  // However few the cores, a load must not queue behind an export or a load that is winding down.
  workers_.setMaxThreadCount(4);
  progress_timer_.setInterval(50);
  progress_timer_.callOnTimeout([this] { emit load_progressed(current_load_->fraction); });
}

BackgroundJobs::~BackgroundJobs() {
  cancel_load();
  workers_.waitForDone();
}

void BackgroundJobs::load(const std::string& path) {
  cancel_load();
  current_load_ = std::make_shared<Progress>();
  progress_timer_.start();
  workers_.start([this, path, progress = current_load_] {
    QMetaObject::invokeMethod(this, [this, progress, document = open_document(path, *progress)] {
      finish_load(*progress, document);
    });
  });
}

void BackgroundJobs::cancel_load() {
  progress_timer_.stop();
  if (current_load_) current_load_->cancelled = true;
}

void BackgroundJobs::finish_load(const Progress& progress, const Result<DocumentPtr>& document) {
  if (progress.cancelled) return;
  progress_timer_.stop();
  if (document) {
    emit loaded(*document);
  } else {
    emit load_failed(document.error());
  }
}

void BackgroundJobs::export_to(const DocumentPtr& document, const std::string& path) {
  workers_.start([this, document, path] {
    QMetaObject::invokeMethod(
        this, [this, path, status = export_capture(document->store, path)] { emit exported(path, status); });
  });
}

}  // namespace sightline::analyzer
