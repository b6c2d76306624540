// Makes the record of a pipeline or shader object from its create info.
#pragma once

#include "capture/pipelines.wire.h"
#include "layer/hooks/newer_vulkan.h"
#include "layer/object_facts.h"
#include "layer/pipelines/pipeline_catalog.h"
#include "layer/pipelines/state_list.h"

namespace sightline::layer {

// Such as "vertex".
std::string_view stage_name(VkShaderStageFlagBits stage);
// Such as "graphics pipeline 1f0c93aa", for one that has no name.
std::string describe_unnamed(const PipelineRecord& record);

class PipelineReading {
 public:
  PipelineReading(PipelineCatalog& catalog, const ObjectFacts& objects);

  // One of these, once.
  void read(const VkGraphicsPipelineCreateInfo& info);
  void read(const VkComputePipelineCreateInfo& info);
  void read(const VkRayTracingPipelineCreateInfoKHR& info);
  void read(const VkRayTracingPipelineCreateInfoNV& info);
  void read(const VkShaderCreateInfoEXT& info);

  PipelineRecord& record() { return *record_; }
  std::vector<pipeline_meta::Property>& statistics() { return description_.statistics; }
  std::shared_ptr<PipelineRecord> finish();

 private:
  // Returns whether the launch keeps state.
  template <class Info>
  bool read_common(std::string_view kind, const Info& info,
                   std::span<const VkPipelineShaderStageCreateInfo> stages,
                   std::span<const VkPipeline> libraries);
  void read_dynamic_states(const VkPipelineDynamicStateCreateInfo* info);
  ShaderSource source_of(const VkPipelineShaderStageCreateInfo& stage);
  void add_stage(VkShaderStageFlagBits stage, const char* entry_point, ShaderSource source);

  PipelineCatalog& catalog_;
  std::shared_ptr<PipelineRecord> record_ = std::make_shared<PipelineRecord>();
  pipeline_meta::Pipeline description_;
  StateList state_;
};

}  // namespace sightline::layer
