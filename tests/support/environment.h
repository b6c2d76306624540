// Paths into the build tree, and environments that nothing of the user's can disturb.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "support/scratch.h"

namespace sightline::test {

constexpr std::string_view kLayerName = "VK_LAYER_SIGHTLINE_profiler_unified";
constexpr std::string_view kValidationLayerName = "VK_LAYER_KHRONOS_validation";

std::string source_path(std::string_view relative);
std::string build_path(std::string_view relative);
// In bin/, such as "sightline".
std::string product_program(std::string_view name);
// In testing/.
std::string test_program(std::string_view name);
std::string layer_manifest_directory();

// The prefix of a current loader, driver and validation layer, from SIGHTLINE_TEST_VULKAN_STACK.
std::optional<std::string> current_stack_prefix();
enum class Stack : uint8_t { kSystem, kCurrent };

using Environment = std::map<std::string, std::string>;

// Lavapipe alone, no display, no layer; the home and SIGHTLINE_RUNTIME_DIR are inside `scratch`.
Environment clean_environment(const ScratchDirectory& scratch, Stack stack = Stack::kSystem);
Environment with(Environment environment, const Environment& changes);
// These three add a layer below those added before: with_validation(with_layer(clean_environment(...))).
Environment with_layer(Environment environment);
Environment with_other_layer(Environment environment, std::string_view name,
                             std::string_view manifest_directory);
// Synchronization validation included. It reports on the program's standard output.
Environment with_validation(Environment environment);
// The validation layer's errors and warnings in a program's output, one a line.
std::string validation_messages(std::string_view output);

// Makes an environment this process's own for a while, for code that is tested in-process.
// Only its variables change. No other thread may be reading the environment.
class ScopedVariables {
 public:
  explicit ScopedVariables(const Environment& variables);
  ScopedVariables(const ScopedVariables&) = delete;
  ScopedVariables& operator=(const ScopedVariables&) = delete;
  ~ScopedVariables();

 private:
  std::map<std::string, std::optional<std::string>> before_;
};

}  // namespace sightline::test
