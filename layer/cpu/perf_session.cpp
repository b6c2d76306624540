#include "layer/cpu/perf_session.h"

#include <algorithm>

#include "base/os/clock.h"
#include "base/text.h"
#include "layer/cpu/os/scheduler.h"

namespace sightline::layer {
namespace {

// The usual limit of a user's locked memory.
constexpr size_t kMostLockedPerfBytes = 8 << 20;
constexpr size_t kSmallestPerfRing = 8 << 10;
constexpr size_t kUsualPerfRing = 128 << 10;
constexpr size_t kLargestPerfRing = 1 << 20;
// A longer turn is written in parts, so that a crash does not lose it.
constexpr int64_t kLongestUnwrittenTurn = os::kSecond;

}  // namespace

PerfSession::PerfSession(Settings settings, ThreadRoster& roster, CpuOutput& output)
    : settings_(settings), roster_(roster), output_(output) {}

Status PerfSession::start() {
  if (Status harmless = os::check_perf_is_harmless(); !harmless) return harmless;
  if (Status watched = watch_new_threads(); !watched && watches_.empty()) return watched;
  if (watches_.empty()) return Error{"The program's threads are not listed; mount its own /proc."};
  if (settings_.sample_period_ns != 0) symbols_.emplace(settings_.most_symbols);
  return {};
}

Status PerfSession::watch_new_threads() {
  const auto& threads = roster_.threads();
  std::erase_if(passed_over_, [&](uint32_t id) { return !threads.contains(id); });
  // Half is kept for later threads, and for rings that prove too small.
  size_t bytes = kUsualPerfRing;
  while (bytes > kSmallestPerfRing &&
         threads.size() * os::PerfRing::locked_bytes(bytes) > kMostLockedPerfBytes / 2)
    bytes /= 2;
  for (const auto& [id, thread] : threads) {
    if (watches_.contains(id) || passed_over_.contains(id)) continue;
    Status watched = watch(id, thread, bytes);
    if (!watched) watched = watch(id, thread, kSmallestPerfRing);
    if (watched) continue;
    passed_over_.insert(id);
    if (!os::time_on_cores(id)) continue;
    if (watches_.empty()) return watched;
    ++unwatched_threads_;
    why_unwatched_ = watched.error().message;
  }
  return {};
}

Status PerfSession::watch(uint32_t id, const RosterThread& thread, size_t ring_bytes) {
  if (locked_bytes_ + os::PerfRing::locked_bytes(ring_bytes) > kMostLockedPerfBytes)
    return Error{"Sightline locks no more than 8 MiB."};
  const bool takes_samples = thread.role != ThreadRole::kProfiler && settings_.sample_period_ns != 0;
  auto ring = os::PerfRing::open(id, ring_bytes, takes_samples ? settings_.sample_period_ns : 0);
  if (!ring) return ring.error();
  const int64_t running = os::time_on_cores(id).value_or(INT64_MAX);
  watches_.emplace(
      id, Watch{std::move(*ring), ring_bytes, {id, os::monotonic_ns(), output_}, running, takes_samples});
  locked_bytes_ += os::PerfRing::locked_bytes(ring_bytes);
  // No record tells of a name that it got before now.
  roster_.rename(id, os::name_of_thread(id));
  return {};
}

void PerfSession::read(Interval span) {
  span_ = span;
  read_rings();
  if (std::exchange(has_new_thread_, false)) roster_.read(os::monotonic_ns());
  (void)watch_new_threads();  // describe_gaps() tells of failures.
  write_stacks(false);
}

void PerfSession::finish(Interval span) {
  span_ = span;
  span_.end = std::min(span.end, os::monotonic_ns());
  read_rings();
  for (auto& [id, watched] : watches_) {
    if (watched.ring->may_have_lost()) watched.turns.add_loss(span_.end, 0);
    watched.turns.write_until(span_.end);
  }
  watches_.clear();
  if (symbols_) symbols_->wait();
  write_stacks(true);
}

void PerfSession::read_rings() {
  for (auto entry = watches_.begin(); entry != watches_.end();) {
    auto& [id, watched] = *entry;
    read_ring(id, watched);
    if (!watched.turns.has_ended() && roster_.threads().contains(id)) {
      ++entry;
      continue;
    }
    if (!watched.turns.has_ended() && watched.ring->may_have_lost())
      watched.turns.add_loss(os::monotonic_ns(), 0);
    passed_over_.insert(id);
    locked_bytes_ -= os::PerfRing::locked_bytes(watched.ring_bytes);
    entry = watches_.erase(entry);
  }
  // One thread's sample can lie in code that another has just loaded.
  std::stable_sort(tasks_.begin(), tasks_.end(),
                   [](const SymbolTask& a, const SymbolTask& b) { return a.time < b.time; });
  if (symbols_) symbols_->add(std::move(tasks_));
  tasks_.clear();
}

void PerfSession::read_ring(uint32_t id, Watch& watched) {
  ThreadTurns& turns = watched.turns;
  if (const auto known = roster_.threads().find(id); known != roster_.threads().end())
    turns.describe(known->second.name, known->second.role == ThreadRole::kProfiler);
  // Both before the ring is read, so that it holds any switch that came earlier.
  const int64_t now = os::monotonic_ns();
  const bool has_run_unseen =
      turns.is_unseen() && os::time_on_cores(id).value_or(0) > watched.running_at_start_ns;
  current_id_ = id;
  current_ = &watched;
  const size_t held = watched.ring->read(*this);
  if (watched.ring->may_have_lost()) {
    watched.wants_larger_ring = true;
    return;
  }
  if (has_run_unseen && turns.is_unseen()) {
    if (const std::optional<uint32_t> core = os::latest_core(id)) turns.add_sighting(now, *core);
  }
  if (turns.is_running() && now - turns.since() > kLongestUnwrittenTurn) turns.write_until(now);
  if (std::exchange(watched.wants_larger_ring, false) || held > watched.ring_bytes / 4)
    grow_ring(id, watched);
}

void PerfSession::grow_ring(uint32_t id, Watch& watched) {
  const size_t bytes = 4 * watched.ring_bytes;
  const size_t locked = locked_bytes_ + os::PerfRing::locked_bytes(bytes);
  if (bytes > kLargestPerfRing || locked > kMostLockedPerfBytes * 7 / 8) return;
  auto larger = os::PerfRing::open(id, bytes, watched.takes_samples ? settings_.sample_period_ns : 0);
  if (!larger) return;
  // For a moment both take records. The second copy of a switch has no length, and leaves the same state.
  watched.ring->read(*this);
  if (watched.ring->may_have_lost()) watched.turns.add_loss(watched.turns.since(), 0);
  watched.ring = std::move(*larger);
  locked_bytes_ = locked - os::PerfRing::locked_bytes(std::exchange(watched.ring_bytes, bytes));
}

void PerfSession::write_stacks(bool are_last) {
  if (!symbols_) return;
  for (const NamedSample& sample : symbols_->take()) {
    StackRun& run = runs_.try_emplace(sample.thread, sample.thread, settings_.sample_period_ns, span_.start)
                        .first->second;
    run.set_thread_name(sample.thread_name);
    run.add(sample.time, sample.stack, output_);
  }
  const int64_t long_ago = os::monotonic_ns() - settings_.sample_period_ns - os::kSecond / 4;
  for (auto run = runs_.begin(); run != runs_.end();) {
    if (are_last || run->second.end() < long_ago) run->second.write(output_);
    // Its end keeps the next sample from overlapping, so it stays while its thread does.
    run = run->second.end() < long_ago && !watches_.contains(run->first) ? runs_.erase(run) : std::next(run);
  }
}

std::string PerfSession::describe_gaps() {
  std::string text;
  if (lost_records_ != 0) {
    text += concat("The kernel dropped ", count_of(lost_records_, "record"),
                   "; see \"Not recorded\" in the thread states. ");
  }
  if (const uint64_t unnamed = symbols_ ? symbols_->unnamed_samples() : 0; unnamed != 0) {
    text += concat("Reading symbols fell behind by ", count_of(unnamed, "sample"), "; lower --stack-rate. ");
  }
  if (unwatched_threads_ != 0)
    text += concat(count_of(unwatched_threads_, "thread"), " went unwatched. ", why_unwatched_);
  return std::string(trimmed(text));
}

void PerfSession::on_switch(int64_t time, uint32_t core, Switch change) {
  current_->turns.add_switch(time, core, change);
}

void PerfSession::on_sample(int64_t time, uint32_t core, std::span<const uint64_t> stack) {
  if (time >= current_->turns.since()) current_->turns.add_sighting(time, core);
  if (time < span_.start || time > span_.end || current_->turns.is_profiler()) return;
  tasks_.push_back({time, current_id_, current_->turns.name(), std::vector(stack.begin(), stack.end())});
}

void PerfSession::on_loss(int64_t time, uint64_t records) {
  if (time >= span_.start && current_->turns.since() <= span_.end) lost_records_ += records;
  current_->turns.add_loss(time, records);
}

void PerfSession::on_name(uint32_t thread, std::string_view name) {
  roster_.rename(thread, name);
  const auto known = roster_.threads().find(thread);
  if (const auto watched = watches_.find(thread); watched != watches_.end())
    watched->second.turns.describe(
        name, known != roster_.threads().end() && known->second.role == ThreadRole::kProfiler);
}

void PerfSession::on_code(int64_t time, os::CodeMapping mapping) {
  tasks_.push_back({time, current_id_, {}, std::move(mapping)});
}

}  // namespace sightline::layer
