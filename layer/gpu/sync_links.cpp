#include "layer/gpu/sync_links.h"

#include <algorithm>

namespace sightline::layer {
namespace {

constexpr size_t kMostSemaphoreSteps = 32;

}  // namespace

void SyncLinks::add_submit(const Submit& submit) {
  const std::lock_guard lock(mutex_);
  queues_[submit.queue] = submit.submission;
  if (submit.fence != VK_NULL_HANDLE) fences_[submit.fence] = submit.submission;
}

const SyncLinks::Step* SyncLinks::signal_for(const Semaphore& semaphore, uint64_t value) {
  const auto found = std::find_if(semaphore.signals.begin(), semaphore.signals.end(),
                                  [&](const Step& step) { return step.value >= value; });
  return found != semaphore.signals.end() ? &*found : nullptr;
}

void SyncLinks::add_wait(const Submit& submit, SemaphoreUse use, std::vector<Dependency>& found) {
  const std::lock_guard lock(mutex_);
  const auto known = semaphores_.find(use.semaphore);
  if (known == semaphores_.end()) return;
  Semaphore& semaphore = known->second;
  if (const Step* signal = signal_for(semaphore, semaphore.is_timeline ? use.value : 0)) {
    if (signal->submission != 0 && signal->queue != submit.queue)
      found.push_back({submit.submission, signal->submission});
    if (!semaphore.is_timeline) semaphore.signals.clear();
  } else if (semaphore.is_timeline && semaphore.early_waits.size() < kMostSemaphoreSteps) {
    semaphore.early_waits.push_back({use.value, submit.submission, submit.queue});
  }
}

void SyncLinks::add_signal(const Submit& submit, SemaphoreUse use, std::vector<Dependency>& found) {
  const std::lock_guard lock(mutex_);
  Semaphore& semaphore = semaphores_[use.semaphore];
  std::deque<Step>& signals = semaphore.signals;
  if (!semaphore.is_timeline) signals.clear();
  // Two queues' signals can be submitted in another order than that of their values.
  const auto place =
      std::find_if(signals.begin(), signals.end(), [&](const Step& step) { return step.value > use.value; });
  signals.insert(place, {use.value, submit.submission, submit.queue});
  if (signals.size() > kMostSemaphoreSteps) {
    signals.pop_front();
    signals.front().submission = 0;
  }
  std::erase_if(semaphore.early_waits, [&](const Step& wait) {
    if (wait.value > use.value) return false;
    if (submit.submission != 0 && wait.queue != submit.queue)
      found.push_back({wait.submission, submit.submission});
    return true;
  });
}

void SyncLinks::add_timeline(VkSemaphore semaphore, uint64_t initial_value) {
  const std::lock_guard lock(mutex_);
  semaphores_[semaphore] = {true, {{initial_value, 0, VK_NULL_HANDLE}}, {}};
}

void SyncLinks::forget(VkSemaphore semaphore) {
  const std::lock_guard lock(mutex_);
  semaphores_.erase(semaphore);
}

void SyncLinks::forget(std::span<const VkFence> fences, bool destroyed) {
  const std::lock_guard lock(mutex_);
  for (VkFence fence : fences) {
    const auto found = fences_.find(fence);
    if (found == fences_.end()) continue;
    // Keeping the entry spares each submit an allocation.
    found->second = 0;
    if (destroyed) fences_.erase(found);
  }
}

uint64_t SyncLinks::behind(VkFence fence) const {
  const std::lock_guard lock(mutex_);
  const auto found = fences_.find(fence);
  return found != fences_.end() ? found->second : 0;
}

uint64_t SyncLinks::behind(SemaphoreUse use) const {
  const std::lock_guard lock(mutex_);
  const auto found = semaphores_.find(use.semaphore);
  const Step* signal = found != semaphores_.end() ? signal_for(found->second, use.value) : nullptr;
  return signal != nullptr ? signal->submission : 0;
}

uint64_t SyncLinks::last_on(VkQueue queue) const {
  const std::lock_guard lock(mutex_);
  const auto found = queues_.find(queue);
  return found != queues_.end() ? found->second : 0;
}

}  // namespace sightline::layer
