#include "layer/tasks/task_sampler.h"

#include <cmath>

#include "layer/failure.h"
#include "layer/flight_log.h"
#include "layer/recorder.h"
#include "layer/service/capture_desk.h"
#include "layer/tasks/collector.h"

namespace sightline::layer {
namespace {

// After a crash, a task that was open is known up to the last look.
constexpr int64_t kTaskLookInterval = 250 * os::kMillisecond;

class TaskSampler final : public Sampler {
 public:
  explicit TaskSampler(CaptureDesk& desk) : desk_(desk) {}

  // A program may ask for the flight recorder just before it exits.
  ~TaskSampler() override {
    if (TaskCollector* collector = TaskCollector::current())
      guarded([&] { answer_wishes(*collector, true); });
  }

  std::optional<int64_t> work() override {
    TaskCollector* collector = TaskCollector::current();
    if (collector == nullptr) return std::nullopt;
    answer_wishes(*collector, false);
    const uint32_t capture = collector->capture_for_open_tasks();
    if (capture == 0 && flight_log() == nullptr) return std::nullopt;
    const int64_t now = os::monotonic_ns();
    if (capture != 0 && !is_recording()) {
      flush();
    } else if (now >= next_look_ns_ || capture != latest_capture_) {
      next_look_ns_ = now + kTaskLookInterval;
      look(*collector, false);
    }
    return std::max<int64_t>(next_look_ns_ - now, os::kMillisecond);
  }

  void flush() override {
    TaskCollector* collector = TaskCollector::current();
    if (collector == nullptr || collector->completed_capture == g_hot.collecting) return;
    const bool has_stopped = !is_recording() && collector->capture_for_open_tasks() != 0;
    look(*collector, true);
    if (has_stopped) collector->completed_capture = g_hot.collecting.load();
  }

  void add_live(wire::Metrics& /*metrics*/) override {}

 private:
  // A short task is likely to end in time, unless this is the last look.
  void look(TaskCollector& collector, bool is_last) {
    const tasks::OwnWork own_work;
    const uint32_t capture = collector.capture_for_open_tasks();
    const bool is_first = std::exchange(latest_capture_, capture) != capture;
    const auto write_open = [&](OpenTask& task, std::string_view thread_name, uint64_t now) {
      const bool is_long = task.begin < now && now - task.begin >= collector.long_task;
      if (task.is_muted || !(is_long || is_last)) return;
      if (task.serial == 0) task.serial = ++collector.last_serial;
      NamedEvent event = task.as_event(now, task_event::kOpen);
      event.texts[2] = thread_name;
      writer_.add(event, task.too_late_for == capture ? 0 : capture, InFlight::kYes);
    };
    collector.for_each_thread([&](ThreadTasks& thread) {
      const std::span<OpenTask> open = thread.open_tasks();
      // One time for all, so that they nest.
      const uint64_t now = now_ticks();
      for (OpenTask& task : open) write_open(task, thread.system_name(), now);
      // For a thread with Vulkan calls and no tasks.
      if (!thread.given_name().empty())
        writer_.add(thread.given_name_event(now), is_first || is_last ? g_hot.collecting.load() : 0,
                    InFlight::kYes);
      thread.let_go_if_idle();
    });
    collector.overlapped.for_each([&](OpenTask& task) { write_open(task, {}, now_ticks()); });
    for_each_task_counter([&](TaskCounter& counter) { write_value(counter, capture); });
  }

  // A capture gets each change from the thread that makes it, and needs only the value that it began with.
  void write_value(TaskCounter& counter, uint32_t capture) {
    const uint64_t now = now_ticks();
    const double value = counter.value;
    if (std::isnan(value) || tasks::is_muted(*counter.domain)) return;
    const bool is_new = capture != 0 && counter.written_in.exchange(capture) != capture;
    writer_.add(tasks::counter_event(counter, value, now), is_new ? capture : 0, InFlight::kYes);
  }

  void answer_wishes(TaskCollector& collector, bool is_ending) {
    const tasks::OwnWork own_work;
    while (const std::shared_ptr<CaptureWish> wish = take_wish(collector, is_ending)) {
      const bool is_granted = (!is_ending || wish->kind == wire::KIND_FLIGHT) && grant(collector, *wish);
      wish->answer = is_granted ? CaptureWish::Answer::kYes : CaptureWish::Answer::kNo;
    }
  }

  // A start waits for a capture that has stopped to be saved.
  std::shared_ptr<CaptureWish> take_wish(TaskCollector& collector, bool is_ending) {
    const std::lock_guard lock(collector.wishes_mutex);
    if (collector.wishes.empty()) return nullptr;
    const int kind = collector.wishes.front()->kind;
    const wire::CaptureStatus& status = desk_.session().status();
    const bool is_saving = desk_.session().is_active() &&
                           (status.state == wire::STATE_FINISHING || status.number == stopped_capture_);
    if (is_saving && !is_ending && kind != CaptureWish::kStop && kind != wire::KIND_FLIGHT) return nullptr;
    std::shared_ptr<CaptureWish> wish = std::move(collector.wishes.front());
    collector.wishes.pop_front();
    return wish;
  }

  bool grant(TaskCollector& collector, const CaptureWish& wish) {
    if (wish.kind == CaptureWish::kStop) {
      if (desk_.session().status().number != own_capture_ || !desk_.session().stop()) return false;
      stopped_capture_ = own_capture_;
      flush();
      return true;
    }
    if (wish.kind == wire::KIND_FLIGHT) look(collector, false);
    const Result<uint64_t> number =
        desk_.start({.kind = static_cast<wire::CaptureKind>(wish.kind), .duration_seconds = wish.seconds});
    if (!number || wish.kind == wire::KIND_FLIGHT) return static_cast<bool>(number);
    own_capture_ = *number;
    // Before the program goes on, so that the capture has the values that it began with.
    look(collector, false);
    return true;
  }

  CaptureDesk& desk_;
  EventWriter writer_;
  int64_t next_look_ns_ = 0;
  uint32_t latest_capture_ = 0;
  // The latest that the program has started, and has stopped.
  uint64_t own_capture_ = 0;
  uint64_t stopped_capture_ = 0;
};

}  // namespace

std::unique_ptr<Sampler> make_task_sampler(CaptureDesk& desk) {
  return std::make_unique<TaskSampler>(desk);
}

}  // namespace sightline::layer
