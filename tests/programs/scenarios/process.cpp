#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "scenarios/scenario.h"
#include "shim/signals.h"

namespace sightline::harness {
namespace {

void in_child_while_drawing(void (*child_body)()) {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  gpu.draw_frame(canvas, 3);
  const pid_t child = fork();
  require(child >= 0, "cannot fork");
  if (child == 0) child_body();
  int status = -1;
  require(waitpid(child, &status, 0) == child && status == 0, "the child failed");
  print_value("child_ended", 1);
  if (argument() == "pause") std::getchar();
  gpu.draw_frame(canvas, 3);
  canvas.verify();
}

void fork_and_exit() {
  in_child_while_drawing([] { std::exit(0); });
}

void child_process() {
  in_child_while_drawing([] {
    execl("/proc/self/exe", "sightline-scenarios", "render_pass", nullptr);
    _exit(1);
  });
}

void list_inherited_descriptors() {
  in_child_while_drawing([] {
    execlp("ls", "ls", "-l", "/proc/self/fd/", nullptr);
    _exit(1);
  });
}

// Sees frames finish in each of the ways that a program can, prints the ledger, and makes one last submit,
// of a dispatch, which the ledger leaves out.
void finish_frames_then(void (*ending)(Gpu&)) {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  Counters counters(gpu.device);
  Commands last = gpu.primary();
  last.begin();
  counters.dispatch(last);
  last.end();

  VkSemaphore timeline = gpu.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  const uint32_t frames = number_argument(20);
  for (uint32_t frame = 1; frame <= frames; ++frame) {
    gpu.commands.begin();
    canvas.draw_pass(gpu.commands, 5);
    gpu.commands.end();
    const Batch batch{{&gpu.commands}, {}, {timeline, frame}};
    if (frame % 4 == 0) {
      gpu.run({batch});
    } else if (frame % 4 == 1) {
      submit(gpu.queue, {batch});
      check(vkQueueWaitIdle(gpu.queue.handle));
    } else if (frame % 4 == 2) {
      submit(gpu.queue, {batch});
      wait_on_host(gpu.device, batch.signal);
    } else {
      submit(gpu.queue, {batch}, gpu.fence);
      while (vkGetFenceStatus(gpu.device.handle(), gpu.fence) == VK_NOT_READY) std::this_thread::yield();
      check(vkResetFences(gpu.device.handle(), 1, &gpu.fence));
    }
  }
  print_ledger();
  VkCommandBuffer buffer = last.handle();
  const VkSubmitInfo batch{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &buffer};
  check(vkQueueSubmit(gpu.queue.handle, 1, &batch, gpu.fence));
  ending(gpu);
}

void die_of(int signal) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::raise(signal);
  fail("the signal did not end the process");
}

// Needs the shim layer.
void lose_device(Gpu& gpu) {
  const VkDebugUtilsLabelEXT label{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, shim::kLoseDeviceLabel};
  HARNESS_FUNCTION(gpu.device, vkQueueInsertDebugUtilsLabelEXT)(gpu.queue.handle, &label);
  const VkResult waited = vkWaitForFences(gpu.device.handle(), 1, &gpu.fence, VK_TRUE, UINT64_MAX);
  if (waited == VK_SUCCESS) skip("nothing made the device fail");
  require(waited == VK_ERROR_DEVICE_LOST, "the wait's result was changed");
  VkCommandBuffer buffer = gpu.commands.handle();
  const VkSubmitInfo batch{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &buffer};
  require(vkQueueSubmit(gpu.queue.handle, 1, &batch, VK_NULL_HANDLE) == VK_ERROR_DEVICE_LOST,
          "the submit's result was changed");
}

void exit_without_destroying() {
  Gpu gpu;
  Canvas canvas(gpu.device, gpu.queue);
  for (int frame = 0; frame < 5; ++frame) gpu.draw_frame(canvas, 3);
  canvas.verify();
  gpu.commands.begin();
  canvas.begin(gpu.commands);
  canvas.draw(gpu.commands, 1);
  print_ledger();
  std::exit(0);
}

// The handler is registered before the layer is loaded, so it runs after the layer's own.
void destroy_at_exit() {
  static Gpu* gpu = nullptr;
  std::atexit([] { delete gpu; });
  gpu = new Gpu;
  draw_frames(gpu->device, 5);
}

// Without shaders: lavapipe's compiler has torn itself down by the time that the handler runs.
void create_at_exit() {
  constexpr auto kSubmit = [] {
    Gpu gpu;
    gpu.commands.begin();
    gpu.commands.run();
  };
  std::atexit(kSubmit);
  kSubmit();
}

void host_locale() {
  if (std::setlocale(LC_ALL, "") == nullptr || *std::localeconv()->decimal_point != ',') {
    skip("the environment names no locale with a decimal comma");
  }
  Gpu gpu;
  draw_frames(gpu.device, 5);
  require(*std::localeconv()->decimal_point == ',', "the locale was changed");
}

}  // namespace

std::vector<Scenario> process_scenarios() {
  return {
      {"fork", "A forked child calls exit(); with [pause] the parent then waits for input", fork_and_exit},
      {"child_process", "Runs render_pass in a child, between two frames", child_process},
      {"inherited_descriptors", "Lists what a child inherits", list_inherited_descriptors},
      {"exit_without_destroying", "Calls exit() in the middle of a pass", exit_without_destroying},
      {"destroy_at_exit", "Destroys the device from an atexit handler", destroy_at_exit},
      {"create_at_exit", "Submits once, and again with a new instance in an atexit handler", create_at_exit},
      {"host_locale", "Draws in the environment's locale", host_locale},
      {"killed", "SIGKILL after [N] frames (20)", [] { finish_frames_then([](Gpu&) { die_of(SIGKILL); }); }},
      {"segfault", "SIGSEGV after [N] frames (20)",
       [] { finish_frames_then([](Gpu&) { die_of(SIGSEGV); }); }},
      {"quick_exit", "_exit() after [N] frames (20)", [] { finish_frames_then([](Gpu&) { _exit(0); }); }},
      {"device_lost", "The shim loses the device after [N] frames (20)",
       [] { finish_frames_then(lose_device); }},
  };
}

}  // namespace sightline::harness
