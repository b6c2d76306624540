#include <poll.h>
#include <unistd.h>

#include <cmath>
#include <thread>

#include "base/os/clock.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

// Times labelled dispatches with timestamps of the program's own, just outside the label.
class Stopwatch {
 public:
  explicit Stopwatch(Gpu& gpu)
      : gpu_(gpu), counters_(gpu.device), pool_(gpu.device.create_query_pool(VK_QUERY_TYPE_TIMESTAMP, 2)) {}

  int64_t time(const char* label, uint32_t dispatches) {
    Commands& commands = gpu_.commands;
    commands.begin();
    vkCmdResetQueryPool(commands.handle(), pool_, 0, 2);
    // Work on both sides, which the label's time must leave out.
    work(dispatches / 4);
    vkCmdWriteTimestamp(commands.handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
    commands.begin_label(label);
    work(dispatches);
    commands.end_label();
    vkCmdWriteTimestamp(commands.handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 1);
    work(dispatches / 4);
    commands.run();
    counters_.verify();

    uint64_t ticks[2];
    check(vkGetQueryPoolResults(gpu_.device.handle(), pool_, 0, 2, sizeof ticks, ticks, sizeof ticks[0],
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    const uint64_t elapsed = (ticks[1] - ticks[0]) & UINT64_MAX >> (64 - gpu_.queue.timestamp_bits);
    return std::llround(static_cast<double>(elapsed) * gpu_.device.properties().limits.timestampPeriod);
  }

 private:
  // Lavapipe cuts a shader short after 65,535 rounds of its loops, so long work takes many dispatches.
  void work(uint32_t dispatches) {
    for (uint32_t i = 0; i < dispatches; ++i) counters_.dispatch(gpu_.commands, 60);
  }

  Gpu& gpu_;
  Counters counters_;
  VkQueryPool pool_;
};

void self_timed() {
  Gpu gpu;
  Stopwatch stopwatch(gpu);
  stopwatch.time("warm-up", 1);
  for (uint32_t region = 0; region < 9; ++region) {
    print_value("region_ns", stopwatch.time("region", 40 + 8 * region));
  }
}

// Each batch is held back until a known time and seen to be done at another. A profiler sees neither as a
// bound, since it knows only the submit, which is earlier, and the fence's return, which is later.
void order() {
  Gpu gpu;
  Counters counters(gpu.device);
  VkSemaphore gate = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  gpu.commands.begin();
  gpu.commands.begin_label("gated");
  counters.dispatch(gpu.commands, 10);
  gpu.commands.end_label();
  VkEvent done = gpu.device.create(vkCreateEvent, vkDestroyEvent,
                                   VkEventCreateInfo{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  vkCmdSetEvent(gpu.commands.handle(), done, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  gpu.commands.end();

  constexpr int64_t kMargin = 5 * os::kMillisecond;
  const int64_t end = os::monotonic_ns() + number_argument(1) * os::kSecond;
  for (uint64_t round = 1; os::monotonic_ns() < end; ++round) {
    std::thread watcher([&] {
      os::sleep_ns(kMargin);
      const int64_t released = os::monotonic_ns();
      signal_from_host(gpu.device, {gate, round});
      while (vkGetEventStatus(gpu.device.handle(), done) == VK_EVENT_RESET) os::sleep_ns(20'000);
      print_value("finished_ns", os::monotonic_ns());
      print_value("released_ns", released);
    });
    submit(gpu.queue, {{{&gpu.commands}, {gate, round}}}, gpu.fence);
    watcher.join();
    os::sleep_ns(kMargin);
    gpu.device.wait(gpu.fence);
    check(vkResetEvent(gpu.device.handle(), done));
  }
  counters.verify();
}

void frames_until_input() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  gpu.draw_frame(canvas, 3);
  print_value("running", 1);
  pollfd input{STDIN_FILENO, POLLIN, 0};
  while (poll(&input, 1, 2) == 0) gpu.draw_frame(canvas, 3);
  canvas.verify();
}

}  // namespace

std::vector<Scenario> timing_scenarios() {
  return {
      {"self_timed", "Labelled regions that the program times too", self_timed},
      {"order", "Batches whose earliest start and latest end are known, for [N] seconds (1)", order},
      {"frames_until_input", "Draws frames until there is input or its end", frames_until_input},
  };
}

}  // namespace sightline::harness
