// Vulkan work for the tests of memory, GPU state and hardware counters.
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

#include "base/os/file.h"
#include "base/text.h"
#include "harness/canvas.h"
#include "harness/counters.h"

namespace sightline::harness {
namespace {

constexpr VkDeviceSize kMebibyte = 1 << 20;

VkBuffer make_buffer(Device& device, VkDeviceSize size) {
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkBuffer buffer{};
  check(vkCreateBuffer(device.handle(), &info, nullptr, &buffer));
  return buffer;
}

VkDeviceMemory memory_for(Device& device, VkBuffer buffer, VkDeviceSize size) {
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), buffer, &needs);
  needs.size = size;
  return device.allocate(needs, 0);
}

void run_frames(Device& device, uint32_t frames) {
  Commands commands(device, device.main_queue());
  for (uint32_t frame = 0; frame < frames; ++frame) {
    commands.begin();
    commands.barrier();
    commands.run();
  }
}

// Names things in every order, runs 20 frames, and allocates "Late" after the tenth.
void name_memory(Device& device) {
  VkBuffer terrain = make_buffer(device, 24 * kMebibyte);
  VkBuffer gone = make_buffer(device, 30 * kMebibyte);
  VkDeviceMemory block = memory_for(device, terrain, 64 * kMebibyte);
  device.set_name(VK_OBJECT_TYPE_DEVICE_MEMORY, block, "Block");
  check(vkBindBufferMemory(device.handle(), terrain, block, 0));
  device.set_name(VK_OBJECT_TYPE_BUFFER, terrain, "Terrain");
  device.set_name(VK_OBJECT_TYPE_BUFFER, gone, "Gone");
  const VkBindBufferMemoryInfo bind{VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, nullptr, gone, block,
                                    32 * kMebibyte};
  check(vkBindBufferMemory2(device.handle(), 1, &bind));
  vkDestroyBuffer(device.handle(), gone, nullptr);

  for (int i = 0; i < 2; ++i) {
    VkImage image = device.create(vkCreateImage, vkDestroyImage,
                                  VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                                    .imageType = VK_IMAGE_TYPE_2D,
                                                    .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                    .extent = {1024, 1024, 1},
                                                    .mipLevels = 1,
                                                    .arrayLayers = 1,
                                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
    device.set_name(VK_OBJECT_TYPE_IMAGE, image, "Shadow map");
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.handle(), image, &needs);
    check(vkBindImageMemory(device.handle(), image, device.allocate(needs, 0), 0));
  }
  memory_for(device, terrain, 2 * kMebibyte);
  run_frames(device, 10);
  device.set_name(VK_OBJECT_TYPE_DEVICE_MEMORY, memory_for(device, terrain, 8 * kMebibyte), "Late");
  run_frames(device, 10);
  vkDestroyBuffer(device.handle(), terrain, nullptr);
}

// One submit of three buffers, of which "Buffer N" has N dispatches.
void dispatch_in_named_buffers(Device& device) {
  Counters counters(device);
  std::vector<std::unique_ptr<Commands>> buffers;
  Batch batch;
  for (int count = 1; count <= 3; ++count) {
    Commands& commands = *buffers.emplace_back(std::make_unique<Commands>(device, device.main_queue()));
    device.set_name(VK_OBJECT_TYPE_COMMAND_BUFFER, commands.handle(), concat("Buffer ", count).c_str());
    commands.begin();
    commands.begin_label("Work");
    for (int i = 0; i < count; ++i) counters.dispatch(commands);
    commands.end_label();
    commands.end();
    batch.buffers.push_back(&commands);
  }
  VkFence fence = device.create_fence();
  submit(device.main_queue(), {batch}, fence);
  device.wait(fence);
  counters.verify();
}

// A buffer so long that the layer plays each execution only after the next has been submitted.
void resubmit_long_buffer(Device& device) {
  Canvas canvas(device, device.main_queue());
  Commands commands(device, device.main_queue());
  device.set_name(VK_OBJECT_TYPE_COMMAND_BUFFER, commands.handle(), "Long");
  commands.begin();
  canvas.draw_pass(commands, 1200);
  commands.end();
  VkFence fence = device.create_fence();
  for (int i = 0; i < 5; ++i) {
    submit(device.main_queue(), {{{&commands}}}, fence);
    device.wait(fence);
  }
}

void take_profiling_lock(Device& device) {
  const VkAcquireProfilingLockInfoKHR lock{VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
  check(HARNESS_FUNCTION(device, vkAcquireProfilingLockKHR)(device.handle(), &lock));
  dispatch_in_named_buffers(device);
  HARNESS_FUNCTION(device, vkReleaseProfilingLockKHR)(device.handle());
}

// Works until a letter comes: Fork, eXit without destroying anything, or any other to return.
void work_until_input(Device& device) {
  Counters counters(device);
  Commands commands(device, device.main_queue());
  commands.begin();
  counters.dispatch(commands, 10);
  commands.end();
  VkFence fence = device.create_fence();
  for (char order = 0;;) {
    submit(device.main_queue(), {{{&commands}}}, fence);
    device.wait(fence);
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, 2) == 0) continue;
    if (read(STDIN_FILENO, &order, 1) != 1 || (order != 'x' && order != 'f')) return;
    if (order == 'x' || fork() == 0) std::exit(0);
    int status = -1;
    wait(&status);
    print_value("child_status", static_cast<uint64_t>(status));
  }
}

void run_on_new_device(void (*work)(Device&), const DeviceSetup& setup = {}) {
  const Instance instance;
  Device device(instance, setup);
  work(device);
}

size_t count_probe_threads() {
  size_t count = 0;
  for (const std::string& thread : os::list_directory("/proc/self/task")) {
    const Result<std::string> name = os::read_file(concat("/proc/self/task/", thread, "/comm"));
    count += name && *name == "sightline-gpu\n" ? 1 : 0;
  }
  return count;
}

void print_leftovers() {
  // A thread that has been joined can stay listed for a moment.
  for (int tries = 0; tries < 1000 && count_probe_threads() != 0; ++tries) usleep(10'000);
  print_value("probe_threads", count_probe_threads());
  print_value("threads", os::list_directory("/proc/self/task").size());
  print_value("descriptors", os::list_directory("/proc/self/fd").size());
}

void run_named(std::string_view name) {
  const VkPhysicalDeviceFeatures2 no_features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  if (name == "memory") return run_on_new_device(name_memory);
  if (name == "buffers") return run_on_new_device(dispatch_in_named_buffers);
  if (name == "classic_buffers")
    return run_on_new_device(dispatch_in_named_buffers, {.whole_chain = &no_features});
  if (name == "long_buffer") return run_on_new_device(resubmit_long_buffer);
  if (name == "own_lock")
    return run_on_new_device(take_profiling_lock, {{VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME}});
  require(name == "rounds", "there is no such program");
  run_on_new_device([](Device& device) { run_frames(device, 1); });
  print_leftovers();
  for (int round = 1; round <= 2; ++round) {
    print_value("round", round);
    run_on_new_device(work_until_input);
    print_leftovers();
  }
}

}  // namespace
}  // namespace sightline::harness

int main(int count, char** words) {
  sightline::harness::run_named(count > 1 ? words[1] : "");
}
