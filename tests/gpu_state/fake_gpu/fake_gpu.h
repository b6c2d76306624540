// A layer that makes lavapipe pass for a graphics card, for one device at a time:
//
//   FAKE_GPU_VENDOR=N   a discrete GPU of that vendor at 0000:0a:00.0, with the UUID 00 01 .. 0f, whose heaps
//                       have a budget of 900 MiB of which 300 are used
//   FAKE_GPU_NO_PCI=1   without VK_EXT_pci_bus_info
//   FAKE_GPU_COUNTERS=  VK_KHR_performance_query: on, locked (by another) or late (no results are ready)
//
// It prints a line with "VUID-" for each rule of that extension that is broken.
#pragma once

#include <vulkan/vulkan.h>

#include <map>
#include <string_view>

// The function below this layer.
#define BELOW(name) reinterpret_cast<PFN_##name>(::sightline::fake_gpu::function_below(#name))
// The conversion makes sure that the signature is right.
#define FAKE(name, function)                             \
  std::pair<const std::string_view, PFN_vkVoidFunction>( \
      #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{function}))

namespace sightline::fake_gpu {

using Fakes = std::map<std::string_view, PFN_vkVoidFunction>;

PFN_vkVoidFunction function_below(const char* name);
std::string_view setting(const char* variable);

const Fakes& performance_query_fakes();
void start_performance_queries(bool is_enabled);

}  // namespace sightline::fake_gpu
