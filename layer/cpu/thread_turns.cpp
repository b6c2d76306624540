#include "layer/cpu/thread_turns.h"

#include <algorithm>

namespace sightline::layer {

void ThreadTurns::describe(std::string_view name, bool is_profiler) {
  name_ = name;
  is_profiler_ = is_profiler;
}

void ThreadTurns::add_switch(int64_t time, uint32_t core, os::PerfListener::Switch change) {
  using Switch = os::PerfListener::Switch;
  if (change != Switch::kIn) add_sighting(time, core);
  write_until(time);
  core_ = core;
  state_ = change == Switch::kIn          ? State::kRunning
           : change == Switch::kPreempted ? State::kPreempted
           : change == Switch::kAsleep    ? State::kAsleep
                                          : State::kEnded;
}

void ThreadTurns::add_sighting(int64_t time, uint32_t core) {
  if (state_ == State::kRunning) return;
  if (state_ != State::kUnseen) since_ = std::max(since_, time);
  state_ = State::kRunning;
  core_ = core;
}

void ThreadTurns::add_loss(int64_t time, uint64_t records) {
  if (!is_profiler_ && time > since_)
    output_.add(cpu_event::kNotRecorded, {since_, time}, thread_, 0, records, {name_});
  since_ = std::max(since_, time);
  state_ = State::kLost;
}

void ThreadTurns::write_until(int64_t time) {
  if (time <= since_) return;
  if (state_ == State::kRunning) {
    output_.add(cpu_event::kRan, {since_, time}, thread_, core_, is_profiler_ ? 1 : 0, {name_});
  } else if (state_ == State::kPreempted && !is_profiler_) {
    output_.add(cpu_event::kPreempted, {since_, time}, thread_, 0, 0, {name_});
  }
  since_ = time;
}

}  // namespace sightline::layer
