#pragma once

#include <QObject>
#include <QTimer>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "capture/progress.h"

class QThreadPool;

namespace sightline::ui {

// Everything here is for the window's thread.
QThreadPool& worker_pool();

// Runs on a worker, and lets go of what it captured there. The application waits for it before it ends.
void run_detached(std::function<void()> work);

// One piece of work at a time on a worker, reporting to the thread that made the job. Nothing here waits:
// cancelled work winds down unheard, so it must own whatever it uses.
class Job : public QObject {
  Q_OBJECT

 public:
  explicit Job(QObject* parent = nullptr);
  ~Job() override;

  // Cancels what is under way. `work` takes a Progress&, and `done` takes what that returns.
  template <class Work, class Done>
  void start(Work work, Done done) {
    auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Progress&>>>();
    launch([result, work = std::move(work)](Progress& progress) { result->emplace(work(progress)); },
           [result, done = std::move(done)] { done(std::move(**result)); });
  }
  void cancel();
  bool is_running() const { return run_ != nullptr; }

 signals:
  // Regularly while it runs, but not for work so short that a progress bar would only flash.
  void progressed(double fraction);
  // Done or cancelled.
  void stopped();

 private:
  struct Run;

  void launch(std::function<void(Progress&)> work, std::function<void()> done);
  void abandon();
  void finish();

  std::shared_ptr<Run> run_;
  std::function<void()> done_;
  QTimer timer_;
};

}  // namespace sightline::ui
