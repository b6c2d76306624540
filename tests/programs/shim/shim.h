// A layer that sits on lavapipe and fakes what it lacks. It serves one instance and one device at a time.
//
//   SHIM_QUEUES=1          two graphics queues, and compute, transfer-only and timestamp-less families
//   SHIM_TIMESTAMP_BITS=N  a counter of N bits, 52.08 ns a tick, which wraps SHIM_WRAP_AFTER_MS into the run
//   SHIM_DRIFT_PPM=N       the GPU's clock runs that much faster than it claims
//   SHIM_CALIBRATION=      none, offset (12 s wrong) or vague (seconds wrong, and it says so)
//   SHIM_HIDDEN_EXTENSION= a device extension to hide
//   SHIM_REFRESH_HZ=N      a display with vsync and VK_GOOGLE_display_timing
//   SHIM_TILER=1           reports discarded attachments, and makes sources of copies larger
//   SHIM_TIME_PRESENTS=1   reports the CPU time of each present in the driver
//   SHIM_PRESENTS=1        10-bit and HDR windows, presents from every family, and reports on both; with it:
//   SHIM_HIDDEN_MODES=N    present modes to hide, a bit for each
//   SHIM_FAIL=             pipeline (compute), swapchain (that can be read) or submit (that waits to
//   transfer)
//
// It prints "shim_NAME NUMBER" lines for what it saw.
#pragma once

#include <vulkan/vulkan.h>

#include <mutex>
#include <string_view>
#include <vector>

// The function below the shim.
#define NEXT(name) reinterpret_cast<PFN_##name>(::sightline::shim::next_function(#name))
// The conversion makes sure that the hook's signature is right.
#define HOOK(name, function)                                            \
  ::sightline::shim::Hook {                                             \
#name, reinterpret_cast < PFN_vkVoidFunction>(PFN_##name{function}) \
  }

namespace sightline::shim {

struct Hook {
  std::string_view name;
  PFN_vkVoidFunction function;
};

PFN_vkVoidFunction next_function(const char* name);
VkDevice current_device();
int64_t number_setting(const char* variable);
void report(std::string_view name, uint64_t value);

// queues.cpp
std::vector<Hook> queue_hooks();
// Guards the driver's only queue.
std::mutex& queue_mutex();
VkQueue driver_queue();
bool device_is_lost();
// Whether submitted work waits for a timeline value that nothing has signalled yet. Needs the mutex.
bool queue_is_held();

// clock.cpp
std::vector<Hook> clock_hooks();
bool clock_is_faked();
bool is_hidden_extension(std::string_view name);
void start_clock();
uint32_t timestamp_bits();
// Turns the driver's timestamp, which is CLOCK_MONOTONIC, into the fake GPU's.
uint64_t fake_ticks(uint64_t nanoseconds);
bool is_timestamp_pool(VkQueryPool pool);
// `data` holds results as the driver wrote them.
void fake_results(void* data, uint32_t count, VkDeviceSize stride, VkQueryResultFlags flags);

// presents.cpp
std::vector<Hook> present_hooks();
// Both need the mutex. Reports a semaphore that a present may still wait for; false if the submit is to fail.
bool accept_signals(const VkSubmitInfo& batch);
void forget_presents_of(VkSemaphore semaphore);

// display.cpp
bool has_display();
std::vector<Hook> display_hooks();

// tiler.cpp
std::vector<Hook> tiler_hooks();

// recordings.cpp
std::vector<Hook> recording_hooks();
// Reports each suspension of a pass, and each command between it and the resumption.
void check_gaps(const std::vector<VkCommandBuffer>& batch);
// Fakes the timestamps that the buffers copied into memory. They must have finished.
void fake_copied_results(const std::vector<VkCommandBuffer>& buffers);

}  // namespace sightline::shim
