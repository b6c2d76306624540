// Follows one device's pipelines and shaders. Every launch knows their hashes and times their creation. A
// Frame launch also keeps their contents, and describes each command.
#pragma once

#include <optional>

#include "layer/device.h"
#include "layer/event_writer.h"
#include "layer/pipelines/pipeline_blobs.h"

namespace sightline::layer {

// The kinds of command that Vulkan counts different statistics for.
enum class Counted : uint8_t { kDraw, kMesh, kDispatch, kUncountable, kNothing };

class PipelinesModule final : public DeviceModule {
 public:
  PipelinesModule(DevicePlan& plan, const Options& options);

  void start(Device& device) override;
  void write(BlobWriter& writer) override { blobs_.write(writer); }
  bool has_unwritten(uint32_t capture) override { return blobs_.has_unwritten(capture); }

  PipelineCatalog& catalog() { return catalog_; }
  PipelineBlobs& blobs() { return blobs_; }
  bool describes_commands() const { return catalog_.keeps_contents(); }
  bool has_driver_statistics() const { return has_driver_statistics_; }
  // What the describing hooks pass their calls on to.
  const DeviceTable& inner() const { return *inner_; }

  // One call made `count` pipelines, of which this is the first.
  void add_compile(const PipelineRecord& first, uint32_t count, uint64_t start, uint64_t end,
                   uint32_t capture);
  void set_name(VkObjectType type, uint64_t handle, std::string_view name);

  // Null if the device cannot count them.
  QuerySlots* statistics_slots(Counted counted);
  // Of the program's own query pools.
  void note_query_pool(VkQueryPool pool, bool counts_statistics);
  bool counts_statistics(VkQueryPool pool);
  // A command that pushes descriptors with a template does not say where to. Without a point, it is
  // forgotten.
  void note_template(uint64_t handle, std::optional<BindPoint> point);
  std::optional<BindPoint> bind_point_of_template(uint64_t handle);

 private:
  static constexpr size_t kCountedKinds = 3;

  void plan_statistics(DevicePlan& plan);

  PipelineCatalog catalog_;
  PipelineBlobs blobs_{catalog_};
  bool has_driver_statistics_ = false;
  std::unique_ptr<DeviceTable> inner_;
  // By Counted.
  std::array<VkQueryPipelineStatisticFlags, kCountedKinds> statistics_{};
  std::array<std::optional<QuerySlots>, kCountedKinds> slots_;

  std::mutex mutex_;
  EventWriter events_;
  std::unordered_set<VkQueryPool> statistics_pools_;
  std::unordered_map<uint64_t, BindPoint> templates_;
};

// Every launch has it.
inline PipelinesModule& pipelines_of(const Device& device) {
  return *device.module<PipelinesModule>(ModuleId::kPipelines);
}

std::unique_ptr<DeviceModule> plan_pipelines(DevicePlan& plan, const Options& options);

}  // namespace sightline::layer
