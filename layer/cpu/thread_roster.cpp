#include "layer/cpu/thread_roster.h"

#include <algorithm>
#include <utility>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "layer/cpu/os/scheduler.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostRosterThreads = 4096;
// Most threads get their name as they start.
constexpr int64_t kThreadYouth = 100 * os::kMillisecond;
constexpr int64_t kThreadNameLife = 2 * os::kSecond;

ThreadRole role_of_thread(std::string_view name, std::string_view main_name) {
  // A thread without a name has its creator's, and a program may be called anything.
  if (name == main_name) return ThreadRole::kProgram;
  if (name == "sightline" || name.starts_with("sightline-")) return ThreadRole::kProfiler;
  // Mesa's and SwiftShader's.
  if (name.starts_with("llvmpipe-") || name.starts_with("Thread<")) return ThreadRole::kRasterizer;
  return ThreadRole::kProgram;
}

}  // namespace

void ThreadRoster::read(int64_t now) {
  for (auto known = threads_.begin(); known != threads_.end();)
    known = update(known->first, known->second, now) ? std::next(known) : threads_.erase(known);
  // Listing them costs more than all the rest.
  if (os::count_threads() == threads_.size()) return;
  std::vector<uint32_t> ids = os::list_threads();
  // The main thread first, since the others' roles depend on its name. Ids wrap around.
  std::rotate(ids.begin(), std::find(ids.begin(), ids.end(), os::process_id()), ids.end());
  for (const uint32_t id : ids) {
    if (threads_.size() >= kMostRosterThreads) return;
    const auto [entry, is_new] = threads_.try_emplace(id, RosterThread{.found_ns = now});
    if (is_new && !update(id, entry->second, now)) threads_.erase(entry);
  }
}

bool ThreadRoster::update(uint32_t id, RosterThread& thread, int64_t now) {
  const std::optional<int64_t> running = os::time_on_cores(id);
  if (!running) return false;
  if (std::exchange(thread.totals.running_ns, *running) == *running && thread.named_ns != 0) return true;
  if (const std::optional<int64_t> waiting = os::time_waiting_for_cores(id)) {
    thread.totals.waiting_ns = *waiting;
    knows_waits_ = true;
  }
  if (thread.named_ns - thread.found_ns < kThreadYouth || now - thread.named_ns > kThreadNameLife) {
    thread.named_ns = now;
    rename(id, os::name_of_thread(id));
  }
  return true;
}

void ThreadRoster::rename(uint32_t thread, std::string_view name) {
  const auto found = threads_.find(thread);
  if (found == threads_.end() || name.empty() || name == found->second.name) return;
  found->second.name = name;
  const auto main_thread = threads_.find(os::process_id());
  found->second.role =
      thread == os::thread_id()
          ? ThreadRole::kProfiler
          : role_of_thread(name, main_thread != threads_.end() ? main_thread->second.name : "");
}

}  // namespace sightline::layer
