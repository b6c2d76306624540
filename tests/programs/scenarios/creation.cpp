#include <sys/mman.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <thread>

#include "base/text.h"
#include "scenarios/scenario.h"
#include "shim/signals.h"

namespace sightline::harness {
namespace {

struct FeatureChain {
  VkBaseInStructure unknown;
  VkPhysicalDeviceVulkan13Features features13;
  VkPhysicalDeviceVulkan12Features features12;
};

// A profiler would like hostQueryReset, which this chain turns off and which cannot be switched in place.
void draw_with_read_only_chain(bool with_unknown_struct) {
  void* page =
      mmap(nullptr, sizeof(FeatureChain), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(page != MAP_FAILED, "no memory for the feature chain");
  auto* chain = static_cast<FeatureChain*>(page);
  *chain = {{shim::kUnknownStructureType, reinterpret_cast<VkBaseInStructure*>(&chain->features13)},
            {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
             .pNext = &chain->features12,
             .dynamicRendering = VK_TRUE},
            {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .hostQueryReset = VK_FALSE}};
  require(mprotect(page, sizeof(FeatureChain), PROT_READ) == 0, "the feature chain stays writable");
  Gpu gpu({.whole_chain = with_unknown_struct ? page : &chain->features13});
  draw_frames(gpu.device, 3);

  // The queues that need the missing feature most.
  const Buffer filled = gpu.device.create_buffer(sizeof(uint32_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  for (const Queue& queue : gpu.device.queues()) {
    if (!queue.is_transfer_only()) continue;
    Commands transfer(gpu.device, queue);
    transfer.begin();
    vkCmdFillBuffer(transfer.handle(), filled.handle, 0, VK_WHOLE_SIZE, queue.family);
    transfer.count("vkCmdFillBuffer");
    transfer.barrier();
    if (with_unknown_struct) transfer.allow_untimed();
    transfer.run();
    require(*static_cast<uint32_t*>(filled.data) == queue.family, "the fill is wrong");
  }
}

void several_devices() {
  { const Instance probe; }
  auto first = std::make_unique<Instance>();
  auto second = std::make_unique<Instance>();
  std::unique_ptr<Device> others[] = {std::make_unique<Device>(*first), std::make_unique<Device>(*second),
                                      std::make_unique<Device>(*first)};
  {
    Device survivor(*second);
    std::thread steady([&] { draw_frames(survivor, 100); });
    for (const auto& device : others) draw_frames(*device, 2);
    for (const int place : {2, 0}) others[place].reset();
    first.reset();
    steady.join();
    others[1].reset();
    draw_frames(survivor, 2);
  }
  second.reset();
  // A program that starts again after having no instance at all.
  Gpu last;
  draw_frames(last.device, 2);
}

uint64_t entries_in(const char* directory) {
  return std::distance(std::filesystem::directory_iterator(directory), {});
}

// The loader opens and closes each layer's library in each round.
void create_and_destroy() {
  const uint32_t rounds = number_argument(200);
  for (uint32_t round = 1; round <= rounds; ++round) {
    {
      Gpu gpu;
      gpu.commands.begin();
      gpu.commands.run();
    }
    if (round != 1 && round != rounds) continue;
    print_value("open_descriptors", entries_in("/proc/self/fd"));
    print_value("threads", entries_in("/proc/self/task"));
  }
}

void null_handles() {
  Gpu gpu({{VK_KHR_SWAPCHAIN_EXTENSION_NAME}}, {VK_KHR_SURFACE_EXTENSION_NAME});
  VkDevice device = gpu.device.handle();
  VkCommandBuffer none = VK_NULL_HANDLE;
  vkFreeCommandBuffers(device, gpu.commands.pool(), 1, &none);
  vkDestroyCommandPool(device, VK_NULL_HANDLE, nullptr);
  vkDestroyRenderPass(device, VK_NULL_HANDLE, nullptr);
  vkDestroyFramebuffer(device, VK_NULL_HANDLE, nullptr);
  vkDestroyImageView(device, VK_NULL_HANDLE, nullptr);
  vkDestroyPipeline(device, VK_NULL_HANDLE, nullptr);
  vkDestroyQueryPool(device, VK_NULL_HANDLE, nullptr);
  vkDestroyFence(device, VK_NULL_HANDLE, nullptr);
  vkDestroySemaphore(device, VK_NULL_HANDLE, nullptr);
  vkFreeMemory(device, VK_NULL_HANDLE, nullptr);
  vkDestroySwapchainKHR(device, VK_NULL_HANDLE, nullptr);
  vkDestroySurfaceKHR(gpu.instance.handle(), VK_NULL_HANDLE, nullptr);
  vkDestroyDevice(VK_NULL_HANDLE, nullptr);
  vkDestroyInstance(VK_NULL_HANDLE, nullptr);
  draw_frames(gpu.device, 1);
}

void entry_points() {
  Gpu gpu;
  std::ifstream registry(VULKAN_REGISTRY);
  constexpr std::string_view kRequirement = "<command name=\"";
  for (std::string line; std::getline(registry, line);) {
    const size_t found = line.find(kRequirement);
    if (found == std::string::npos) continue;
    const size_t start = found + kRequirement.size();
    const std::string name = line.substr(start, line.find('"', start) - start);
    if (vkGetInstanceProcAddr(gpu.instance.handle(), name.c_str()) != nullptr) {
      print_value(concat("instance:", name), 1);
    }
    if (vkGetDeviceProcAddr(gpu.device.handle(), name.c_str()) != nullptr) {
      print_value(concat("device:", name), 1);
    }
  }
}

}  // namespace

std::vector<Scenario> creation_scenarios() {
  return {
      {"read_only_chain", "Features in read-only memory", [] { draw_with_read_only_chain(false); }},
      {"unknown_struct", "The same, behind a struct of unknown type",
       [] { draw_with_read_only_chain(true); }},
      {"several_devices", "Instances and devices that come and go while one draws", several_devices},
      {"create_and_destroy", "[N] rounds of an instance and a device (200)", create_and_destroy},
      {"null_handles", "Destroys null handles", null_handles},
      {"entry_points", "Lists the registry's commands that resolve", entry_points},
  };
}

}  // namespace sightline::harness
