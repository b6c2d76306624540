#include "layer/flight_log.h"

#include <algorithm>

#include "base/os/process.h"
#include "layer/recorder.h"

namespace sightline::layer {
namespace {

// Descriptions outlive their objects, since the ring may still hold their work.
template <class Description>
void keep_by_id(std::vector<Description>& kept, const std::vector<Description>& added, size_t most) {
  for (const Description& description : added) {
    std::erase_if(kept, [&](const Description& old) { return old.id == description.id; });
    kept.push_back(description);
    if (kept.size() > most) kept.erase(kept.begin());
  }
}

// Reading a thread's name is a system call, and names seldom change.
const FlightCall& this_threads_call() {
  constexpr uint32_t kCallsPerName = 256;
  static constinit thread_local struct {
    FlightCall call;
    uint32_t uses;
  } known{};
  if (known.uses++ % kCallsPerName == 0 || known.call.thread != this_thread_id()) {
    known.call = {.thread = this_thread_id()};
    os::thread_name().copy(known.call.thread_name, sizeof known.call.thread_name);
  }
  return known.call;
}

}  // namespace

FlightLog::FlightLog(std::unique_ptr<FlightRing> ring, meta::Start start)
    : ring_(std::move(ring)), context_{.start = std::move(start)} {
  add_clock_sample();
}

void FlightLog::describe(const meta::Metadata& objects) {
  const std::lock_guard lock(mutex_);
  keep_by_id(context_.devices, objects.devices, 16);
  keep_by_id(context_.queues, objects.queues, 64);
  if (!objects.facts.empty()) context_.facts = objects.facts;
  ring_->header().context.store(meta::encode(context_));
}

void FlightLog::add_clock_sample() {
  const std::lock_guard lock(mutex_);
  context_.cpu_clock = {sample_cpu_clock()};
  ring_->header().context.store(meta::encode(context_));
  ring_->header().alive_ns = context_.cpu_clock[0].monotonic_ns;
  add_metadata({.cpu_clock = context_.cpu_clock});
}

void FlightLog::add_metadata(const meta::Metadata& metadata) const {
  ring_->append(FlightEntry::kMetadata, 0, meta::encode(metadata));
}

void FlightLog::note_device_loss(const std::string& device) {
  const std::lock_guard lock(mutex_);
  lost_device_ = device;
}

std::optional<std::string> FlightLog::take_device_loss() {
  const std::lock_guard lock(mutex_);
  return std::exchange(lost_device_, std::nullopt);
}

void record_key_call(Function function, uint64_t start, uint64_t end, bool is_captured,
                     uint64_t submission) noexcept {
  // A capture that goes on from the flight recorder also takes the calls that were under way when it began.
  is_captured = is_captured || (is_recording() && g_hot.continues_flight);
  if (is_captured) record_call(function, start, end, submission);
  const FlightLog* log = flight_log();
  if (log == nullptr) return;
  FlightCall entry = this_threads_call();
  entry.call = {start, end, static_cast<uint16_t>(function), submission};
  log->ring().append(FlightEntry::kCall, is_captured ? g_hot.collecting.load() : 0, bytes_of(entry));
}

}  // namespace sightline::layer
