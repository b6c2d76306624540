#include <cstdio>
#include <deque>
#include <optional>
#include <thread>

#include "base/os/clock.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

Commands recorded_pass(Gpu& gpu, Canvas& canvas, VkCommandBufferUsageFlags usage = 0) {
  Commands commands = gpu.primary();
  commands.begin(usage);
  canvas.draw_pass(commands, 3);
  commands.end();
  return commands;
}

void submit_shapes() {
  Gpu gpu({{VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME}});
  Canvas canvas(gpu.device, gpu.queue, {PassApi::kDynamicKhr});
  const Commands a = recorded_pass(gpu, canvas);
  const Commands b = recorded_pass(gpu, canvas);
  const Commands c = recorded_pass(gpu, canvas);
  const std::vector<Batch> shapes[] = {{{{&a}}}, {{{&a, &b}}, {}, {{&c}}}, {{}, {{&b}}, {}}, {}};
  for (const std::vector<Batch>& batches : shapes) {
    gpu.run(batches);
    submit2(gpu.queue, batches, gpu.fence);
    gpu.device.wait(gpu.fence);
    submit2(gpu.queue, batches, VK_NULL_HANDLE, HARNESS_FUNCTION(gpu.device, vkQueueSubmit2KHR));
    check(vkQueueWaitIdle(gpu.queue.handle));
    submit(gpu.queue, batches);
    check(vkDeviceWaitIdle(gpu.device.handle()));
  }
  canvas.verify();
}

void resubmit() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  const Commands commands = recorded_pass(gpu, canvas);
  for (uint32_t i = number_argument(100); i > 0; --i) gpu.run({{{&commands}}});
  canvas.verify();
}

void simultaneous_primary() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Commands commands = recorded_pass(gpu, canvas, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  for (int i = 0; i < 10; ++i) gpu.run({{{&commands}}});
  // In flight several times, but one after another on one queue, so the results can be kept apart.
  for (int i = 0; i < 10; ++i) submit(gpu.queue, {{{&commands}}});
  gpu.run({{{&commands}}, {{&commands}}});
  gpu.run({{{&commands, &commands}}});
  canvas.verify();
}

// Nothing here may be executed, and a profiler that waits for its queries would wait for ever.
void never_submitted() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Commands freed = recorded_pass(gpu, canvas);
  const Commands reset = recorded_pass(gpu, canvas);
  Commands pool_reset = recorded_pass(gpu, canvas);
  recorded_pass(gpu, canvas);
  Commands unfinished = gpu.primary();
  unfinished.begin();
  canvas.begin(unfinished);
  canvas.draw(unfinished, 2);
  freed.free();
  check(vkResetCommandBuffer(reset.handle(), VK_COMMAND_BUFFER_RESET_RELEASE_RESOURCES_BIT));
  check(vkResetCommandPool(gpu.device.handle(), pool_reset.pool(), 0));
  pool_reset.begin();
  canvas.draw_pass(pool_reset, 1);
  pool_reset.run();
  canvas.verify();
}

// The program learns from a timeline alone that a buffer is free, and records it again at once.
void frames_in_flight() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  VkSemaphore timeline = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  std::vector ring{gpu.primary(), gpu.primary(), gpu.primary()};
  for (uint64_t frame = 1; frame <= 60; ++frame) {
    if (frame > ring.size()) wait_on_host(gpu.device, {timeline, frame - ring.size()});
    Commands& commands = ring[frame % ring.size()];
    check(vkResetCommandPool(gpu.device.handle(), commands.pool(), 0));
    commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    canvas.draw_pass(commands, 1 + frame % 5);
    commands.end();
    submit(gpu.queue, {{{&commands}, {}, {timeline, frame}}});
  }
  canvas.verify();
}

void hold_work_until(void (*release)()) {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  VkSemaphore gate = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  VkSemaphore done = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  const Commands first = recorded_pass(gpu, canvas);
  const Commands second = recorded_pass(gpu, canvas);
  submit(gpu.queue, {{{&first}, {gate, 1}, {done, 1}}});
  submit2(gpu.queue, {{{&second}, {gate, 2}, {done, 2}}}, gpu.fence);
  std::thread fence_waiter(
      [&] { check(vkWaitForFences(gpu.device.handle(), 1, &gpu.fence, 1, UINT64_MAX)); });
  std::thread timeline_waiter([&] { wait_on_host(gpu.device, {done, 2}); });
  release();
  // Recording, while other threads wait, must not block either.
  recorded_pass(gpu, canvas);
  signal_from_host(gpu.device, {gate, 1});
  wait_on_host(gpu.device, {done, 1});
  signal_from_host(gpu.device, {gate, 2});
  fence_waiter.join();
  timeline_waiter.join();
  canvas.verify();
}

void wait_before_signal() {
  hold_work_until([] { os::sleep_ns(100 * os::kMillisecond); });
}

void held_until_input() {
  hold_work_until([] {
    print_value("held", 1);
    std::getchar();
  });
}

// The most that a queue can do, each queue with resources of its own.
class QueueLoad {
 public:
  QueueLoad(Device& device, const Queue& queue)
      : commands_(device, queue),
        counters_(device),
        source_(device.create_buffer(sizeof(uint32_t), VK_BUFFER_USAGE_TRANSFER_SRC_BIT)),
        target_(device.create_buffer(sizeof(uint32_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {
    if ((queue.flags & VK_QUEUE_GRAPHICS_BIT) != 0) canvas_.emplace(device, queue);
    *static_cast<uint32_t*>(source_.data) = 1 + queue.family;
  }

  Commands& record(VkCommandBufferUsageFlags usage = 0) {
    commands_.begin(usage);
    commands_.begin_label("queue load");
    if (canvas_) canvas_->draw_pass(commands_, 2);
    if ((commands_.queue().flags & VK_QUEUE_COMPUTE_BIT) != 0) counters_.dispatch(commands_);
    commands_.barrier();
    const VkBufferCopy region{0, 0, sizeof(uint32_t)};
    vkCmdCopyBuffer(commands_.handle(), source_.handle, target_.handle, 1, &region);
    commands_.count("vkCmdCopyBuffer");
    commands_.barrier();
    commands_.end_label();
    return commands_;
  }

  void verify() {
    if (canvas_) canvas_->verify();
    counters_.verify();
    require(*static_cast<uint32_t*>(target_.data) == *static_cast<uint32_t*>(source_.data),
            "a copy is wrong");
  }

 private:
  Commands commands_;
  std::optional<Canvas> canvas_;
  Counters counters_;
  Buffer source_;
  Buffer target_;
};

// Each queue's work waits for the one before, then each queue is driven by a thread of its own.
void queues() {
  Gpu gpu;
  std::deque<QueueLoad> loads;
  for (const Queue& queue : gpu.device.queues()) loads.emplace_back(gpu.device, queue);
  VkSemaphore timeline = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  uint64_t value = 0;
  for (QueueLoad& load : loads) {
    Commands& commands = load.record();
    commands.end();
    submit(commands.queue(), {{{&commands}, {timeline, value}, {timeline, value + 1}}});
    ++value;
  }
  check(vkDeviceWaitIdle(gpu.device.handle()));

  std::vector<std::thread> threads;
  threads.reserve(loads.size());
  for (QueueLoad& load : loads) {
    threads.emplace_back([&load] {
      Commands& commands = load.record();
      commands.run();
      for (int i = 0; i < 5; ++i) {
        submit(commands.queue(), {{{&commands}}});
        check(vkQueueWaitIdle(commands.queue().handle));
      }
      for (int i = 0; i < 5; ++i) load.record().run();
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (QueueLoad& load : loads) load.verify();
}

void simultaneous_on_two_queues() {
  Gpu gpu;
  const std::vector<Queue>& all = gpu.device.queues();
  if (all.size() < 2 || all[1].family != all[0].family) skip("the device has one graphics queue");
  // It writes nothing, so two executions at once are no hazard.
  gpu.commands.begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
  gpu.commands.begin_label("shared");
  gpu.commands.barrier();
  gpu.commands.end_label();
  gpu.commands.end();
  VkSemaphore gate = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  for (uint64_t round = 1; round <= 10; ++round) {
    submit(all[0], {{{&gpu.commands}, {gate, round}}});
    submit(all[1], {{{&gpu.commands}, {gate, round}}});
    signal_from_host(gpu.device, {gate, round});
    check(vkDeviceWaitIdle(gpu.device.handle()));
  }
  draw_frames(gpu.device, 1);
}

// Where queries can be reset only from the host, they cannot be while an earlier execution is pending.
void simultaneous_on_every_queue() {
  Gpu gpu;
  for (const Queue& queue : gpu.device.queues()) {
    QueueLoad load(gpu.device, queue);
    Commands& commands = load.record(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT);
    commands.end();
    if (queue.is_transfer_only()) commands.allow_untimed();
    VkSemaphore gate = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
    for (int i = 0; i < 3; ++i) submit(queue, {{{&commands}, {gate, 1}}});
    submit(queue, {{{&commands, &commands}}});
    signal_from_host(gpu.device, {gate, 1});
    check(vkQueueWaitIdle(queue.handle));
    load.verify();
  }
}

// The threads end before their buffers are submitted.
void threads() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  std::vector<Commands> buffers;
  buffers.reserve(8);
  Batch batch;
  for (int i = 0; i < 8; ++i) batch.buffers.push_back(&buffers.emplace_back(gpu.device, gpu.queue));
  for (int frame = 0; frame < 4; ++frame) {
    std::vector<std::thread> recorders;
    recorders.reserve(buffers.size());
    for (Commands& commands : buffers) {
      recorders.emplace_back([&] {
        commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
        canvas.draw_pass(commands, 25);
        commands.end();
      });
    }
    for (std::thread& recorder : recorders) recorder.join();
    gpu.run({batch});
  }
  canvas.verify();
}

}  // namespace

std::vector<Scenario> submit_scenarios() {
  return {
      {"submit_shapes", "Both submit calls and KHR aliases, with several and empty batches", submit_shapes},
      {"resubmit", "One recording submitted [N] times (100)", resubmit},
      {"simultaneous_primary", "One recording in flight often, and twice in a batch", simultaneous_primary},
      {"simultaneous_on_two_queues", "One recording on two queues at once", simultaneous_on_two_queues},
      {"simultaneous_on_every_queue", "One recording in flight often, on each queue",
       simultaneous_on_every_queue},
      {"never_submitted", "Recordings that are freed, reset or left unfinished", never_submitted},
      {"frames_in_flight", "Three frames in flight, paced by a timeline, with no fence", frames_in_flight},
      {"wait_before_signal", "Work that waits for the host, while threads wait for it", wait_before_signal},
      {"held_until_input", "The same, signalled once there is input", held_until_input},
      {"queues", "Every queue, in a chain and then from a thread each", queues},
      {"threads", "Eight short-lived recording threads a frame", threads},
  };
}

}  // namespace sightline::harness
