#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "harness/canvas.h"
#include "harness/counters.h"

namespace sightline::harness {

struct Scenario {
  std::string_view name;
  std::string_view summary;
  void (*run)();
};

std::vector<Scenario> pass_scenarios();
std::vector<Scenario> command_scenarios();
std::vector<Scenario> ray_scenarios();
std::vector<Scenario> submit_scenarios();
std::vector<Scenario> label_scenarios();
std::vector<Scenario> timing_scenarios();
std::vector<Scenario> creation_scenarios();
std::vector<Scenario> surface_scenarios();
std::vector<Scenario> process_scenarios();
std::vector<Scenario> directed_scenarios();

// The word after the scenario's name, or nothing.
std::string_view argument();
uint32_t number_argument(uint32_t otherwise);

// What most scenarios start from.
struct Gpu {
  explicit Gpu(const DeviceSetup& setup = {}, std::vector<const char*> instance_extensions = {})
      : instance(std::move(instance_extensions)), device(instance, setup) {}

  Commands primary() { return {device, queue}; }
  Commands secondary() { return {device, queue, VK_COMMAND_BUFFER_LEVEL_SECONDARY}; }
  // One submit of one pass, waited for.
  void draw_frame(Canvas& canvas, uint32_t draws) {
    commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    canvas.draw_pass(commands, draws);
    commands.run();
  }
  void run(const std::vector<Batch>& batches) {
    submit(queue, batches, fence);
    device.wait(fence);
  }

  Instance instance;
  Device device;
  Queue queue = device.main_queue();
  Commands commands = primary();
  VkFence fence = device.create_fence();
};

// Draws and verifies a few frames on a canvas of their own.
void draw_frames(Device& device, uint32_t frames);

}  // namespace sightline::harness
