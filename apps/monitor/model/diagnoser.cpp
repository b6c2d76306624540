#include "monitor/model/diagnoser.h"

#include "launch/diagnosis.h"
#include "monitor/model/program_run.h"
#include "monitor/model/target.h"

namespace sightline::monitor {
namespace {

// A halted program is reported after this. Anything else may yet mend itself, and gets kTimeToUseVulkan.
constexpr int64_t kShortestSilence = 2 * os::kSecond;

std::string worth_saying(const Diagnosis& diagnosis, int64_t silence) {
  if (diagnosis.cause == Diagnosis::Cause::kEnded) return {};
  return diagnosis.cause >= Diagnosis::Cause::kStopped || silence >= kTimeToUseVulkan ? diagnosis.sentence
                                                                                      : "";
}

}  // namespace

void Diagnoser::poll(int64_t now, const ProgramRun* run, const Target* target) {
  const std::optional<Finding> finding = looking_.take();
  const bool is_about_launch =
      run != nullptr && !run->stopping().has_begun() && run->time_without_vulkan(now) > kShortestSilence;
  if (is_about_launch) {
    set_subject(run->token());
  } else if (run != nullptr && !run->post_mortem().empty()) {
    set_subject({});
    sentence_ = run->post_mortem();
  } else if (target != nullptr && target->is_alive() && target->time_without_frames() > kShortestSilence) {
    set_subject(target->id());
  } else {
    subject_.clear();
    sentence_.clear();
  }
  if (subject_.empty()) return;
  if (finding && finding->subject == subject_) sentence_ = finding->sentence;
  if (looking_.is_busy() || now < next_look_) return;

  next_look_ = now + os::kSecond;
  if (is_about_launch) {
    looking_.start([subject = subject_, family = run->child().family(), api = run->api(),
                    silence = run->time_without_vulkan(now)] {
      return Finding{subject, worth_saying(diagnose_launch(family, api), silence)};
    });
  } else {
    looking_.start([subject = subject_, pid = target->pid(), silence = target->time_without_frames()] {
      return Finding{subject, worth_saying(diagnose_target(pid), silence)};
    });
  }
}

void Diagnoser::set_subject(const std::string& subject) {
  if (std::exchange(subject_, subject) != subject) sentence_.clear();
}

}  // namespace sightline::monitor
