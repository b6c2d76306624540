// The program's own account of what the GPU executed, which tests hold against a capture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace sightline::harness {

// Keys besides the names of Vulkan commands.
namespace key {
constexpr std::string_view kSubmits = "submits";
constexpr std::string_view kBatches = "batches";
constexpr std::string_view kRenderPasses = "render_passes";
constexpr std::string_view kLabels = "labels";
// The sum of draw_fingerprint(firstVertex) over each vkCmdDraw executed.
constexpr std::string_view kDrawFingerprint = "draw_fingerprint";
// Bounds on the number of commands that a profiler lists without a time.
constexpr std::string_view kMustBeUntimed = "must_be_untimed";
constexpr std::string_view kMayBeUntimed = "may_be_untimed";
constexpr std::string_view kResultHash = "result_hash";
}  // namespace key

// Sums of these tell a draw listed twice and another left out from each listed once.
constexpr uint64_t draw_fingerprint(uint64_t id) {
  return (id + 1) * (id + 1) * 0x9E3779B97F4A7C15 >> 32;
}

// What one execution of a command buffer does.
struct Work {
  // The keys are literals.
  std::map<std::string_view, uint64_t> counts;
  // The expected values of the pixels and counters that it adds one to.
  std::vector<uint32_t*> increments;

  void add(const Work& other);
  uint64_t commands() const;
};

// These may be called on any thread.
void note_executed(const Work& work);
void note(std::string_view name, uint64_t count = 1);
// The order of the calls does not change the hash.
void note_result(const void* data, size_t size);
// Prints a "NAME NUMBER" line.
void print_value(std::string_view name, uint64_t value);
// Prints and clears the totals.
void print_ledger();

}  // namespace sightline::harness
