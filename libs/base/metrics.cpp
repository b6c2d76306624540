#include "base/metrics.h"

namespace sightline {
namespace {

constexpr std::array<MetricSpec, kMetricCount> kMetricSpecs = {{
    {Metric::kFrameTime, "frame_ms", "Frame time", "ms", 2, "From one frame's end to the next"},
    {Metric::kFps, "fps", "Frame rate", "FPS", 1, "1000 divided by the frame time"},
    {Metric::kCpuBusy, "cpu_busy_ms", "CPU busy", "ms", 2, "Frame time less the time blocked in Vulkan"},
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
