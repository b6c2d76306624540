#include "base/metrics.h"

namespace sightline {
namespace {

constexpr std::array<MetricSpec, kMetricCount> kMetricSpecs = {{
    {Metric::kFrameTime, "frame_ms", "Frame time", "ms", 2, "From one frame's end to the next"},
    {Metric::kFps, "fps", "Frame rate", "FPS", 1, "1000 divided by the frame time"},
    {Metric::kCpuBusy, "cpu_busy_ms", "CPU busy", "ms", 2,
     "Frame time less the time blocked in Vulkan or asleep"},
    {Metric::kGpuBusy, "gpu_busy_ms", "GPU busy", "ms", 2, "The union of the frame's GPU intervals"},
    {Metric::kWait, "wait_ms", "Waits", "ms", 2,
     "Time blocked in acquire, present, fence, semaphore and idle waits"},
    {Metric::kDraws, "draws", "Draws", "", 0, "Draw commands that the frame's submits executed"},
    {Metric::kDispatches, "dispatches", "Dispatches", "", 0,
     "Dispatch commands that the frame's submits executed"},
    {Metric::kSubmits, "submits", "Submits", "", 0, "Calls of vkQueueSubmit"},
    {Metric::kPipelines, "pipelines", "Pipeline compiles", "", 0,
     "Pipelines whose creation ended in the frame, on any thread"},
    {Metric::kCompileTime, "compile_ms", "Compile time", "ms", 2,
     "The time that those creations took together"},
    {Metric::kGpuMemory, "gpu_memory_mib", "GPU memory", "MiB", 1,
     "What the program has allocated on the device, in all heaps"},
    {Metric::kProcessCpu, "process_cpu", "Process CPU", "%", 0, "CPU time of all threads; 100 is one core"},
    {Metric::kProcessMemory, "process_memory_mib", "Process memory", "MiB", 1,
     "Resident memory that is not backed by a file"},
    {Metric::kDisplayWait, "display_wait_ms", "Display waits", "ms", 2,
     "Time blocked in acquire and present"},
    {Metric::kSleep, "sleep_ms", "Sleep", "ms", 2, "Time that the frame's thread slept outside Vulkan"},
    {Metric::kGpuLatency, "gpu_latency_ms", "GPU latency", "ms", 2,
     "From the frame's first submit to its start on the GPU"},
    {Metric::kGpuFps, "gpu_fps", "GPU frame rate", "FPS", 1,
     "From the end of one frame's GPU work to the next"},
    {Metric::kRefreshRate, "refresh_hz", "Refresh rate", "Hz", 1, "Of the window's display"},
    {Metric::kSystemCpu, "system_cpu", "System CPU", "%", 0, "The mean load of all cores"},
    {Metric::kBusiestThread, "busiest_thread", "Busiest thread", "%", 0,
     "The time that the program's busiest thread ran or was ready to"},
    {Metric::kGpuLoad, "gpu_load", "GPU load", "%", 0, "As the driver reports it"},
    {Metric::kGpuClock, "gpu_clock_mhz", "GPU clock", "MHz", 0, "The clock of the GPU's cores"},
    {Metric::kGpuMemoryClock, "gpu_vram_clock_mhz", "Memory clock", "MHz", 0,
     "The clock of the GPU's memory"},
    {Metric::kGpuPower, "gpu_power_w", "GPU power", "W", 1, "What the GPU draws"},
    {Metric::kGpuTemperature, "gpu_temperature_c", "GPU temperature", "°C", 0,
     "The temperature of the GPU's die"},
    {Metric::kGpuThrottled, "gpu_throttled", "GPU throttled", "", 0,
     "1 while power or heat holds the GPU's clock down"},
    {Metric::kGpuBudget, "gpu_budget_mib", "Memory budget", "MiB", 0,
     "What the driver grants the program in device-local heaps"},
}};

}  // namespace

std::span<const MetricSpec> metric_specs() {
  return kMetricSpecs;
}

const MetricSpec& spec_of(Metric metric) {
  return kMetricSpecs[static_cast<size_t>(metric)];
}

std::optional<Metric> find_metric(std::string_view name) {
  for (const MetricSpec& spec : kMetricSpecs) {
    if (spec.name == name) return spec.metric;
  }
  return std::nullopt;
}

}  // namespace sightline
