// A program that runs steadily, with one frame always in flight, and does what single letters on its input
// say.
#include <poll.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "base/text.h"
#include "scenarios/scenario.h"

namespace sightline::harness {
namespace {

class Directed {
 public:
  void run() {
    frame(3);
    print_value("running", 1);
    for (char order = 0;;) {
      pollfd input{STDIN_FILENO, POLLIN, 0};
      if (poll(&input, 1, 2) == 0) {
        frame(3);
      } else if (read(STDIN_FILENO, &order, 1) == 1) {
        obey(order);
      } else {
        break;
      }
    }
    check(vkDeviceWaitIdle(gpu_.device.handle()));
  }

 private:
  // Mark a frame with 50 draws, make it a Hitch too, Compile, Allocate, Poll, Label, or hang and be Killed.
  void obey(char order) {
    if (order == 'm' || order == 'h') {
      frame(50);
      if (order == 'h') std::this_thread::sleep_for(std::chrono::seconds(1));
      print_value("marked", submits_);
    } else if (order == 'c') {
      const Canvas with_a_pipeline(gpu_.device, gpu_.queue);
      ++submits_;
    } else if (order == 'a') {
      gpu_.device.allocate({VkDeviceSize{32} << 20, 1, UINT32_MAX}, 0);
    } else if (order == 'p') {
      for (int i = 0; i < 100'000; ++i) vkWaitForFences(gpu_.device.handle(), 1, &gpu_.fence, VK_TRUE, 0);
      print_value("polled", 1);
    } else if (order == 'l') {
      submit_long_labels();
    } else if (order == 'k') {
      hang_and_die();
    }
  }

  void frame(uint32_t draws) {
    const size_t slot = frames_++ % 2;
    if (frames_ > 2) gpu_.device.wait(fences_[slot]);
    record(buffers_[slot], "Steady work", draws);
    submit(gpu_.queue, {{{&buffers_[slot]}}}, fences_[slot]);
    ++submits_;
  }

  void record(Commands& commands, const char* label, uint32_t draws) {
    commands.begin();
    commands.begin_label(label);
    canvas_.draw_pass(commands, draws);
    commands.end_label();
    commands.end();
  }

  void submit_long_labels() {
    gpu_.commands.begin();
    for (int i = 0; i < 100; ++i) {
      gpu_.commands.begin_label(concat(submits_, " ", i, std::string(900, '.')).c_str());
      gpu_.commands.end_label();
    }
    gpu_.commands.run();
    ++submits_;
  }

  void hang_and_die() {
    check(vkDeviceWaitIdle(gpu_.device.handle()));
    gpu_.device.set_name(VK_OBJECT_TYPE_COMMAND_BUFFER, gpu_.commands.handle(), "Last buffer");
    record(gpu_.commands, "Never finishes", 1);
    submit(gpu_.queue, {{{&gpu_.commands}, {gpu_.device.create_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 1}}});
    print_value("hung", submits_ + 1);
    std::raise(SIGKILL);
  }

  Gpu gpu_;
  Canvas canvas_{gpu_.device, gpu_.queue};
  std::array<Commands, 2> buffers_{gpu_.primary(), gpu_.primary()};
  std::array<VkFence, 2> fences_{gpu_.device.create_fence(), gpu_.device.create_fence()};
  uint64_t frames_ = 0;
  // The canvas has made one.
  uint64_t submits_ = 1;
};

}  // namespace

std::vector<Scenario> directed_scenarios() {
  return {{"directed", "Frames until its input ends, with what each letter of it orders",
           [] { Directed().run(); }}};
}

}  // namespace sightline::harness
