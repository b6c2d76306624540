// Offscreen frames with a planted bottleneck: sightline-bound gpu|cpu|sleep|worker FRAMES
// With the one argument "leak", it destroys its instance and leaves the device.
#include <thread>

#include "base/os/clock.h"
#include "base/text.h"
#include "harness/counters.h"

namespace sightline::harness {
namespace {

constexpr int64_t kPlantedTime = 40 * os::kMillisecond;

void spin() {
  for (const int64_t end = os::thread_cpu_ns() + kPlantedTime; os::thread_cpu_ns() < end;) {
  }
}

// The frame's thread sleeps while a worker does all the work.
class Worker {
 public:
  Worker() : thread_([this] { serve(); }) {}
  ~Worker() {
    turn_ = Turn::kEnd;
    turn_.notify_all();
    thread_.join();
  }

  void work() {
    turn_ = Turn::kWorker;
    turn_.notify_all();
    turn_.wait(Turn::kWorker);
  }

 private:
  enum class Turn : uint8_t { kCaller, kWorker, kEnd };

  void serve() {
    for (turn_.wait(Turn::kCaller); turn_ != Turn::kEnd; turn_.wait(Turn::kCaller)) {
      for (int i = 0; i < 5; ++i) spin();
      turn_ = Turn::kCaller;
      turn_.notify_all();
    }
  }

  std::atomic<Turn> turn_{Turn::kCaller};
  std::thread thread_;
};

void run_frames(std::string_view cause, uint32_t frames) {
  const Instance instance;
  Device device(instance);
  Counters counters(device);
  Commands commands(device, device.main_queue());
  commands.begin();
  commands.begin_label("Work");
  for (int i = 0; i < (cause == "gpu" ? 200 : 1); ++i) counters.dispatch(commands, cause == "gpu" ? 60 : 0);
  commands.end_label();
  commands.end();
  VkFence fence = device.create_fence();
  Worker worker;
  for (uint32_t frame = 0; frame < frames; ++frame) {
    submit(device.main_queue(), {{{&commands}}}, fence);
    device.wait(fence);
    if (cause == "cpu") spin();
    if (cause == "sleep") os::sleep_ns(2 * kPlantedTime);
    if (cause == "worker") worker.work();
  }
  counters.verify();
}

// As some games do at shutdown. The pause is longer than any between the layer's samples.
void leak_device() {
  {
    const Instance instance;
    alignas(Device) static std::byte room[sizeof(Device)];
    new (room) Device(instance);
  }

  os::sleep_ns(1200 * os::kMillisecond);
}

}  // namespace
}  // namespace sightline::harness

int main(int count, char** words) {
  if (count == 2 && std::string_view(words[1]) == "leak") {
    sightline::harness::leak_device();
    return 0;
  }
  if (count != 3) return 2;
  sightline::harness::run_frames(words[1], sightline::parse_number<uint32_t>(words[2]).value_or(1));
}
