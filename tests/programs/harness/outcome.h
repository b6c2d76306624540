// How a test program ends when it cannot go on.
#pragma once

#include <vulkan/vulkan.h>

#include <string_view>

namespace sightline::harness {

constexpr int kSkippedStatus = 77;

[[noreturn]] void fail(std::string_view reason);
// For a device that lacks what the program needs.
[[noreturn]] void skip(std::string_view reason);

void require(bool condition, std::string_view otherwise);
void check(VkResult result, const char* file = __builtin_FILE(), int line = __builtin_LINE());

}  // namespace sightline::harness
