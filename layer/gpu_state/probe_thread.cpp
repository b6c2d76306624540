#include "layer/gpu_state/probe_thread.h"

#include <condition_variable>
#include <map>
#include <mutex>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/text.h"
#include "layer/failure.h"
#include "layer/gpu_state/os/nvml_probe.h"
#include "layer/gpu_state/os/sysfs_probe.h"
#include "layer/gpu_state/os/system_files.h"

namespace sightline::layer {
namespace {

constexpr uint32_t kNvidiaVendor = 0x10DE;
constexpr size_t kMostUnreadReadings = 64;
// Well within the time that the service thread is given at exit.
constexpr std::chrono::seconds kLongestProbeJoin{3};

OpenedProbe open_gpu_probe(const std::string& root, const GpuIdentity& gpu) {
  if (gpu.vendor == kNvidiaVendor) return open_nvml_probe(gpu);
  if (gpu.pci_address.empty()) return Error{"its driver gives no PCI address by which to find its sensors"};
  if (auto probe = open_sysfs_probe(root, gpu.pci_address)) return probe;
  const std::string driver = kernel_driver_of(root, gpu.pci_address);
  return Error{driver.empty()
                   ? concat(pci_directory(root, gpu.pci_address), " cannot be read")
                   : concat("Sightline knows the sensors of amdgpu, i915 and xe, but not of ", driver)};
}

}  // namespace

struct ProbeThread::Shared {
  struct Watched {
    GpuIdentity gpu;
    ProbeNews news;
  };
  // Null for one that did not open.
  using Probes = std::map<uint32_t, std::unique_ptr<GpuProbe>>;

  void run() {
    Probes probes;
    int64_t started_ns = 0;
    int64_t rested_ns = 0;
    while (wait_for_turn(started_ns, rested_ns)) {
      int64_t reading_ns = 0;
      started_ns = os::monotonic_ns();
      guarded([&] { reading_ns = read_all(probes); });
      // A slow driver holds its locks for at most a quarter of the time on our account.
      rested_ns = os::monotonic_ns() + 3 * reading_ns;
    }
    probes.clear();
    const std::lock_guard lock(mutex);
    has_ended = true;
    changed.notify_all();
  }

  bool wait_for_turn(int64_t started_ns, int64_t rested_ns) {
    std::unique_lock lock(mutex);
    while (!should_end) {
      if (!interval_ns) {
        changed.wait(lock);
        continue;
      }
      const int64_t left = std::max(started_ns + *interval_ns, rested_ns) - os::monotonic_ns();
      if (left <= 0) return true;
      changed.wait_for(lock, std::chrono::nanoseconds(left));
    }
    return false;
  }

  // Returns the time that the readings took.
  int64_t read_all(Probes& probes) {
    std::map<uint32_t, GpuIdentity> wanted;
    {
      const std::lock_guard lock(mutex);
      for (const auto& [device, one] : watched) wanted.emplace(device, one.gpu);
    }
    std::erase_if(probes, [&](const auto& probe) { return !wanted.contains(probe.first); });
    int64_t spent = 0;
    for (const auto& [device, gpu] : wanted) {
      std::string problem;
      if (!probes.contains(device)) {
        OpenedProbe opened = open_gpu_probe(root, gpu);
        problem = opened.error().message;
        probes.emplace(device, opened ? std::move(*opened) : nullptr);
      }
      GpuProbe* probe = probes.at(device).get();
      const int64_t start = os::monotonic_ns();
      std::optional<GpuReading> reading = probe != nullptr ? std::optional(probe->read(start)) : std::nullopt;
      spent += os::monotonic_ns() - start;
      const std::lock_guard lock(mutex);
      const auto found = watched.find(device);
      if (found == watched.end()) continue;
      ProbeNews& news = found->second.news;
      if (!problem.empty()) news.problem = std::move(problem);
      if (!reading) continue;
      news.source = probe->source();
      if (news.readings.size() == kMostUnreadReadings) news.readings.erase(news.readings.begin());
      news.readings.push_back(std::move(*reading));
    }
    return spent;
  }

  const std::string root = gpu_system_root();
  std::mutex mutex;
  std::condition_variable changed;
  std::map<uint32_t, Watched> watched;
  std::optional<int64_t> interval_ns;
  bool should_end = false;
  bool has_ended = false;
};

ProbeThread::ProbeThread() : shared_(std::make_shared<Shared>()) {}

ProbeThread::~ProbeThread() {
  if (!thread_.joinable()) return;
  std::unique_lock lock(shared_->mutex);
  shared_->should_end = true;
  shared_->changed.notify_all();
  if (shared_->changed.wait_for(lock, kLongestProbeJoin, [&] { return shared_->has_ended; })) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void ProbeThread::watch(uint32_t device, const GpuIdentity& gpu) {
  const std::lock_guard lock(shared_->mutex);
  Shared::Watched& added = shared_->watched[device] = {gpu, {}};
  if (thread_.joinable()) return;
  if (auto thread = os::start_background_thread("sightline-gpu", [shared = shared_] { shared->run(); })) {
    thread_ = std::move(*thread);
  } else {
    added.news.problem = "no thread could be started to read it";
  }
}

void ProbeThread::forget(uint32_t device) {
  const std::lock_guard lock(shared_->mutex);
  shared_->watched.erase(device);
}

void ProbeThread::set_interval(std::optional<int64_t> interval_ns) {
  const std::lock_guard lock(shared_->mutex);
  if (std::exchange(shared_->interval_ns, interval_ns) != interval_ns) shared_->changed.notify_all();
}

ProbeNews ProbeThread::take_news(uint32_t device) {
  const std::lock_guard lock(shared_->mutex);
  const auto found = shared_->watched.find(device);
  if (found == shared_->watched.end()) return {};
  ProbeNews& news = found->second.news;
  return {news.source, news.problem, std::exchange(news.readings, {})};
}

}  // namespace sightline::layer
