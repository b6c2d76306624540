// The commands that make and destroy shaders, pipelines and query pools.
#include <type_traits>

#include "layer/hooks/handlers.h"
#include "layer/hooks/key_timers.h"
#include "layer/pipelines/driver_statistics.h"
#include "layer/pipelines/pipeline_reading.h"
#include "layer/pipelines/pipelines_module.h"

namespace sightline::layer {
namespace {

// One call that creates pipelines or shader objects.
template <class Info, class Handle>
class Creation {
 public:
  // The driver may read the infos of a deferred creation after the call, so those are never copies.
  Creation(Device& device, std::span<const Info> infos, Handle* handles, uint64_t deferred_operation = 0)
      : device_(device),
        module_(pipelines_of(device)),
        infos_(infos),
        handles_(handles),
        operation_(deferred_operation) {}

  template <class Create>
  VkResult run(Function function, Create create) noexcept {
    if constexpr (kIsPipeline) {
      if (module_.has_driver_statistics() && operation_ == 0 && !guarded([&] { ask_for_statistics(); }))
        copies_.clear();
    }
    uint32_t capture = g_hot.recording;
    const CompileTimer timer(function);
    const uint64_t start = now_ticks();
    const VkResult result = create(copies_.empty() ? infos_.data() : copies_.data());
    const uint64_t end = now_ticks();
    timer.stop(device_, result, static_cast<uint32_t>(infos_.size()));
    // As with the call's own slice.
    if (capture == 0 && g_hot.continues_flight) capture = g_hot.recording;
    guarded([&] { add_records(result, start, end, capture); });
    return result;
  }

 private:
  static constexpr bool kIsPipeline = std::is_same_v<Handle, VkPipeline>;

  void ask_for_statistics() {
    copies_.assign(infos_.begin(), infos_.end());
    for (Info& info : copies_) asked_.push_back(request_.add(info.pNext, info.flags));
  }

  void add_records(VkResult result, uint64_t start, uint64_t end, uint32_t capture) {
    const bool is_deferred = result == VK_OPERATION_DEFERRED_KHR;
    PipelineCatalog::Records records;
    for (size_t i = 0; i < infos_.size(); ++i) {
      // Some of a call's pipelines may have been made even if it failed.
      if (!is_deferred && handles_[i] == VK_NULL_HANDLE) continue;
      PipelineReading reading(module_.catalog(), device_.objects);
      reading.read(infos_[i]);
      if constexpr (kIsPipeline) add_statistics(reading, i, result);
      reading.record().awaits_name = records.empty();
      records.push_back(reading.finish());
      if (!is_deferred) {
        module_.catalog().add(kIsPipeline ? VK_OBJECT_TYPE_PIPELINE : VK_OBJECT_TYPE_SHADER_EXT,
                              id_of(handles_[i]), records.back());
      }
    }
    if (records.empty()) return;
    module_.add_compile(*records[0], static_cast<uint32_t>(records.size()), start, end, capture);
    if constexpr (kIsPipeline) {
      if (is_deferred) module_.catalog().defer(operation_, std::move(records), handles_);
    }
  }

  void add_statistics(PipelineReading& reading, size_t index, VkResult result) const {
    if (!module_.describes_commands() || reading.record().is_library) return;
    std::vector<std::string_view>& notes = reading.record().notes;
    if (!module_.has_driver_statistics()) {
      notes.emplace_back(
          "There are no statistics from the driver: it lacks VK_KHR_pipeline_executable_properties.");
    } else if (copies_.empty() || !asked_[index] || result < VK_SUCCESS) {
      notes.emplace_back(
          "There are no statistics from the driver: the program deferred the pipeline's creation or took it "
          "from a cache, and asking for them could have made that fail.");
    } else {
      reading.statistics() = read_driver_statistics(device_, handles_[index]);
      if (reading.statistics().empty())
        notes.emplace_back("The driver gave no statistics for this pipeline.");
    }
  }

  Device& device_;
  PipelinesModule& module_;
  std::span<const Info> infos_;
  Handle* handles_;
  uint64_t operation_;
  StatisticsRequest request_;
  std::vector<Info> copies_;
  std::vector<bool> asked_;
};

template <class Info, class Next>
VkResult create_pipelines(Device& device, Function function, Next next, VkPipelineCache cache,
                          std::span<const Info> infos, Allocator allocator, VkPipeline* pipelines) {
  return Creation(device, infos, pipelines).run(function, [&](const Info* given) {
    return next(device.handle, cache, static_cast<uint32_t>(infos.size()), given, allocator, pipelines);
  });
}

}  // namespace

void after_vkCreateShaderModule(Device& device, const VkShaderModuleCreateInfo* info, Allocator,
                                VkShaderModule* module) {
  PipelineCatalog& catalog = pipelines_of(device).catalog();
  catalog.add_module(id_of(*module),
                     catalog.add_code({reinterpret_cast<const char*>(info->pCode), info->codeSize}));
}

void before_vkDestroyShaderModule(Device& device, VkShaderModule module, Allocator) {
  pipelines_of(device).catalog().remove(VK_OBJECT_TYPE_SHADER_MODULE, id_of(module));
}

VkResult around_vkCreateGraphicsPipelines(Device& device, Function function,
                                          PFN_vkCreateGraphicsPipelines next, VkPipelineCache cache,
                                          uint32_t count, const VkGraphicsPipelineCreateInfo* infos,
                                          Allocator allocator, VkPipeline* pipelines) {
  return create_pipelines(device, function, next, cache, std::span(infos, count), allocator, pipelines);
}

VkResult around_vkCreateComputePipelines(Device& device, Function function, PFN_vkCreateComputePipelines next,
                                         VkPipelineCache cache, uint32_t count,
                                         const VkComputePipelineCreateInfo* infos, Allocator allocator,
                                         VkPipeline* pipelines) {
  return create_pipelines(device, function, next, cache, std::span(infos, count), allocator, pipelines);
}

VkResult around_vkCreateRayTracingPipelinesNV(Device& device, Function function,
                                              PFN_vkCreateRayTracingPipelinesNV next, VkPipelineCache cache,
                                              uint32_t count, const VkRayTracingPipelineCreateInfoNV* infos,
                                              Allocator allocator, VkPipeline* pipelines) {
  return create_pipelines(device, function, next, cache, std::span(infos, count), allocator, pipelines);
}

VkResult around_vkCreateRayTracingPipelinesKHR(Device& device, Function function,
                                               PFN_vkCreateRayTracingPipelinesKHR next,
                                               VkDeferredOperationKHR operation, VkPipelineCache cache,
                                               uint32_t count, const VkRayTracingPipelineCreateInfoKHR* infos,
                                               Allocator allocator, VkPipeline* pipelines) {
  return Creation(device, std::span(infos, count), pipelines, id_of(operation))
      .run(function, [&](const auto* given) {
        return next(device.handle, operation, cache, count, given, allocator, pipelines);
      });
}

VkResult around_vkCreateShadersEXT(Device& device, Function function, PFN_vkCreateShadersEXT next,
                                   uint32_t count, const VkShaderCreateInfoEXT* infos, Allocator allocator,
                                   VkShaderEXT* shaders) {
  return Creation(device, std::span(infos, count), shaders).run(function, [&](const auto* given) {
    return next(device.handle, count, given, allocator, shaders);
  });
}

void before_vkDestroyPipeline(Device& device, VkPipeline pipeline, Allocator) {
  pipelines_of(device).catalog().remove(VK_OBJECT_TYPE_PIPELINE, id_of(pipeline));
}

void before_vkDestroyShaderEXT(Device& device, VkShaderEXT shader, Allocator) {
  pipelines_of(device).catalog().remove(VK_OBJECT_TYPE_SHADER_EXT, id_of(shader));
}

// The program learns of the end from one of these two, so its array of handles is still there.
void after_vkDeferredOperationJoinKHR(Device& device, VkDeferredOperationKHR operation) {
  pipelines_of(device).catalog().end_deferral(id_of(operation), true);
}

VkResult around_vkGetDeferredOperationResultKHR(Device& device, Function function,
                                                PFN_vkGetDeferredOperationResultKHR next,
                                                VkDeferredOperationKHR operation) {
  const CallTimer timer(function, CallTimer::kOptional);
  const VkResult result = next(device.handle, operation);
  timer.stop();
  if (result != VK_NOT_READY)
    guarded([&] { pipelines_of(device).catalog().end_deferral(id_of(operation), true); });
  return result;
}

void before_vkDestroyDeferredOperationKHR(Device& device, VkDeferredOperationKHR operation, Allocator) {
  pipelines_of(device).catalog().end_deferral(id_of(operation), false);
}

void after_vkCreateQueryPool(Device& device, const VkQueryPoolCreateInfo* info, Allocator,
                             VkQueryPool* pool) {
  pipelines_of(device).note_query_pool(*pool, info->queryType == VK_QUERY_TYPE_PIPELINE_STATISTICS);
}

void before_vkDestroyQueryPool(Device& device, VkQueryPool pool, Allocator) {
  pipelines_of(device).note_query_pool(pool, false);
}

}  // namespace sightline::layer
