#include "monitor/model/activity.h"

#include "monitor/model/program_run.h"
#include "monitor/model/target.h"

namespace sightline::monitor {

const std::string& Activity::id() const {
  return is_launch() ? run->token() : target->id();
}

std::string Activity::name() const {
  return target != nullptr ? target->name() : run->name();
}

uint32_t Activity::pid() const {
  return is_launch() ? run->child().pid() : target->pid();
}

std::string Activity::state(int64_t now) const {
  if (is_launch() && (target == nullptr || run->stopping().has_begun())) return run->state(now);
  if (!target->is_alive()) return "Ended";
  if (target->stopping().has_begun()) return stop_would_kill(now) ? "Does not stop" : "Stopping";
  if (!target->client().has_hello()) return "Does not answer";
  if (target->is_capturing()) return "Capturing";
  return run != nullptr ? "Running" : "Running; started elsewhere";
}

bool Activity::has_failed() const {
  return is_launch() && run->has_failed();
}

bool Activity::can_stop() const {
  return is_launch() ? run->is_active() : target->is_alive();
}

bool Activity::stop_would_kill(int64_t now) const {
  return can_stop() && (is_launch() ? run->stopping() : target->stopping()).is_overdue(now);
}

void Activity::stop(int64_t now) const {
  if (!can_stop()) return;
  if (stop_would_kill(now)) {
    is_launch() ? run->child().kill() : target->kill();
  } else {
    is_launch() ? run->stop(now) : target->stop();
  }
}

}  // namespace sightline::monitor
