// Why a launch or a target is silent, from what the system and the loader's manifests tell. Nothing is asked
// of the processes themselves. It reads some dozen small files and is safe on any thread, so a window calls
// it from a worker, about once a second.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/options.h"
#include "base/os/clock.h"

namespace sightline {

// How long a launch may be silent before that is worth a word.
constexpr int64_t kTimeToUseVulkan = 8 * os::kSecond;

struct Diagnosis {
  // From the least telling to the most.
  enum class Cause : uint8_t {
    kEnded,
    kNoVulkanYet,
    kNoInstanceYet,
    kNoFrames,
    kSetUid,
    k32Bit,
    kNoDriver,
    kUnreachable,
    kLayerNotLoaded,
    kConflictingLayer,
    kStopped,
    kDebugger,
  };

  Cause cause = Cause::kEnded;
  // Names the cause and the mend. It may hold control characters from a program's name.
  std::string sentence;
};

// The clause that ends a sentence about a program which has not used Vulkan.
std::string_view hint_for_no_vulkan(Api api);

// For a launch in which no process has connected. `processes` is ChildProcess::family(), the program first.
Diagnosis diagnose_launch(const std::vector<uint32_t>& processes, Api api);

// For a launch that ended before it could be examined: what in its own environment keeps the layer out.
std::optional<Diagnosis> diagnose_environment(std::string_view program,
                                              const std::vector<std::string>& environment);

// For a process that has connected, but sends no frames or does not answer.
Diagnosis diagnose_target(uint32_t pid);

}  // namespace sightline
