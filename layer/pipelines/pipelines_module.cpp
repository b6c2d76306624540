#include "layer/pipelines/pipelines_module.h"

#include "capture/events/pipelines/pipeline_events.h"
#include "layer/pipelines/command_describer.h"
#include "layer/pipelines/pipeline_reading.h"

namespace sightline::layer {
namespace {

bool describes_frames(const Options& options) {
  return options.mode == Mode::kFrame && options.effective_detail() == Detail::kDraw &&
         options.tracing == Tracing::kOn;
}

VkPhysicalDeviceFeatures enabled_features(const VkDeviceCreateInfo& info) {
  const auto* chained =
      find_in_chain<VkPhysicalDeviceFeatures2>(info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (chained != nullptr) return chained->features;
  return info.pEnabledFeatures != nullptr ? *info.pEnabledFeatures : VkPhysicalDeviceFeatures{};
}

bool enable_driver_statistics(DevicePlan& plan) {
  return plan.enable(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                     {"vkGetPipelineExecutablePropertiesKHR", "vkGetPipelineExecutableStatisticsKHR",
                      "vkGetPipelineExecutableInternalRepresentationsKHR"}) &&
         plan.enable_feature(
             VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
             &VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR::pipelineExecutableInfo);
}

}  // namespace

PipelinesModule::PipelinesModule(DevicePlan& plan, const Options& options)
    : catalog_(describes_frames(options) ? options.memory_mib << 20 : 0) {
  if (!describes_commands()) return;
  has_driver_statistics_ = enable_driver_statistics(plan);
  if (plan.enable_feature(&VkPhysicalDeviceFeatures::pipelineStatisticsQuery)) plan_statistics(plan);
}

// Each kind has a pool of its own, since a compute queue allows no graphics counts and a mesh draw none of
// the vertex stages'.
void PipelinesModule::plan_statistics(DevicePlan& plan) {
  auto& [draw, mesh, dispatch] = statistics_;
  dispatch = VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT;
  mesh = VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT;
  draw = mesh | VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT |
         VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT |
         VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT |
         VK_QUERY_PIPELINE_STATISTIC_CLIPPING_PRIMITIVES_BIT;
  const VkPhysicalDeviceFeatures features = enabled_features(plan.create_info());
  if (features.geometryShader != 0) draw |= VK_QUERY_PIPELINE_STATISTIC_GEOMETRY_SHADER_INVOCATIONS_BIT;
  if (features.tessellationShader != 0) {
    draw |= VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_CONTROL_SHADER_PATCHES_BIT |
            VK_QUERY_PIPELINE_STATISTIC_TESSELLATION_EVALUATION_SHADER_INVOCATIONS_BIT;
  }
  constexpr VkStructureType kMeshFeatures = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT;
  const auto* given =
      find_in_chain<VkPhysicalDeviceMeshShaderFeaturesEXT>(plan.create_info().pNext, kMeshFeatures);
  if (given != nullptr && given->meshShader != 0 &&
      plan.enable_feature(kMeshFeatures, &VkPhysicalDeviceMeshShaderFeaturesEXT::meshShaderQueries)) {
    mesh |= VK_QUERY_PIPELINE_STATISTIC_TASK_SHADER_INVOCATIONS_BIT_EXT |
            VK_QUERY_PIPELINE_STATISTIC_MESH_SHADER_INVOCATIONS_BIT_EXT;
  }
}

void PipelinesModule::start(Device& device) {
  if (!describes_commands()) return;
  has_driver_statistics_ = has_driver_statistics_ &&
                           device.next.vkGetPipelineExecutablePropertiesKHR != nullptr &&
                           device.next.vkGetPipelineExecutableStatisticsKHR != nullptr;
  device.objects.keep_everything();
  for (size_t kind = 0; kind < kCountedKinds; ++kind) {
    if (statistics_[kind] != 0) slots_[kind].emplace(device, statistics_[kind]);
  }
  inner_ = std::make_unique<DeviceTable>(device.exposed);
  install_describing_hooks(device.exposed);
}

void PipelinesModule::add_compile(const PipelineRecord& first, uint32_t count, uint64_t start, uint64_t end,
                                  uint32_t capture) {
  const std::string description = describe_unnamed(first);
  const std::string shaders = shader_hash_text(first.hash);
  const std::lock_guard lock(mutex_);
  events_.add({{start, end, first.id, this_thread_id(), count, kCompileEvent, EventClock::kCpuTicks},
               {description, shaders}},
              capture, InFlight::kYes);
}

void PipelinesModule::set_name(VkObjectType type, uint64_t handle, std::string_view name) {
  const std::optional<uint64_t> id = catalog_.set_name(type, handle, name);
  if (!id) return;
  const uint64_t now = now_ticks();
  const std::lock_guard lock(mutex_);
  // The capture's last frame may have ended since the pipeline was made.
  events_.add({{now, now, *id, 0, 0, kPipelineNameEvent, EventClock::kCpuTicks}, {name}}, g_hot.collecting,
              InFlight::kYes);
}

QuerySlots* PipelinesModule::statistics_slots(Counted counted) {
  std::optional<QuerySlots>& slots = slots_.at(static_cast<size_t>(counted));
  return slots ? &*slots : nullptr;
}

void PipelinesModule::note_query_pool(VkQueryPool pool, bool counts_statistics) {
  if (!describes_commands()) return;
  const std::lock_guard lock(mutex_);
  if (counts_statistics) {
    statistics_pools_.insert(pool);
  } else {
    statistics_pools_.erase(pool);
  }
}

bool PipelinesModule::counts_statistics(VkQueryPool pool) {
  const std::lock_guard lock(mutex_);
  return statistics_pools_.contains(pool);
}

void PipelinesModule::note_template(uint64_t handle, std::optional<BindPoint> point) {
  const std::lock_guard lock(mutex_);
  templates_.erase(handle);
  if (point) templates_.emplace(handle, *point);
}

std::optional<BindPoint> PipelinesModule::bind_point_of_template(uint64_t handle) {
  const std::lock_guard lock(mutex_);
  const auto found = templates_.find(handle);
  return found != templates_.end() ? std::optional(found->second) : std::nullopt;
}

std::unique_ptr<DeviceModule> plan_pipelines(DevicePlan& plan, const Options& options) {
  return std::make_unique<PipelinesModule>(plan, options);
}

}  // namespace sightline::layer
