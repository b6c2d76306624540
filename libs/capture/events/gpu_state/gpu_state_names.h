// How the GPU's state appears in a store, for the layer that writes it and the analyses that look for it.
#pragma once

#include <string_view>

namespace sightline::gpu_state {

// A device's tracks are in a group with this prefix and the GPU's name.
constexpr std::string_view kGroupPrefix = "GPU state: ";
constexpr std::string_view kClockTrack = "GPU clock";
constexpr std::string_view kThrottledTrack = "GPU throttled";

// "NAME at PCI_ADDRESS through SOURCE", where the address may be missing and the source is one of the four
// below; or "NAME: " and why nothing can be read.
constexpr std::string_view kSourceFact = "GPU state";
constexpr std::string_view kAt = " at ";
constexpr std::string_view kThrough = " through ";
constexpr std::string_view kNvml = "NVML";
constexpr std::string_view kAmdgpu = "amdgpu";
constexpr std::string_view kI915 = "i915";
constexpr std::string_view kXe = "xe";
// One for each reason why figures are missing.
constexpr std::string_view kMissingFact = "GPU state not read";

// Instants with the arguments "bytes", "count", "heap" and "kind".
constexpr std::string_view kLargestCategory = "memory";
constexpr std::string_view kCountersCategory = "gpu.counters";

}  // namespace sightline::gpu_state
