#include "layer/pipelines/pipeline_reading.h"

#include <bit>

#include "base/text.h"
#include "capture/events/pipelines/pipeline_events.h"
#include "layer/pipelines/graphics_state.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

constinit std::atomic<uint64_t> g_last_pipeline_id{0};

constexpr std::string_view kPipelineGroup = "Pipeline";

// By the bit of VkShaderStageFlagBits.
constexpr std::string_view kStageNames[] = {"vertex",
                                            "tessellation control",
                                            "tessellation evaluation",
                                            "geometry",
                                            "fragment",
                                            "compute",
                                            "task",
                                            "mesh",
                                            "ray generation",
                                            "any hit",
                                            "closest hit",
                                            "miss",
                                            "intersection",
                                            "callable"};

std::string_view code_bytes(const void* code, size_t size) {
  return {static_cast<const char*>(code), size};
}

}  // namespace

std::string_view stage_name(VkShaderStageFlagBits stage) {
  const auto bit = static_cast<size_t>(std::countr_zero(static_cast<uint32_t>(stage)));
  return bit < std::size(kStageNames) ? kStageNames[bit] : "other";
}

std::string describe_unnamed(const PipelineRecord& record) {
  const bool is_pipeline = !record.is_all_dynamic;
  return concat(record.kind, is_pipeline ? " pipeline " : " ", record.is_library ? "library " : "",
                shader_hash_text(record.hash).substr(0, 8));
}

PipelineReading::PipelineReading(PipelineCatalog& catalog, const ObjectFacts& objects)
    : catalog_(catalog), state_(objects, description_.state) {
  record_->id = ++g_last_pipeline_id;
}

ShaderSource PipelineReading::source_of(const VkPipelineShaderStageCreateInfo& stage) {
  if (stage.module != VK_NULL_HANDLE) return catalog_.find_module(id_of(stage.module));
  if (const auto* code =
          find_in_chain<VkShaderModuleCreateInfo>(stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO)) {
    ShaderSource source = catalog_.add_code(code_bytes(code->pCode, code->codeSize));
    const auto* name = find_in_chain<VkDebugUtilsObjectNameInfoEXT>(
        stage.pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    if (name != nullptr && source.code) catalog_.set_name(*source.code, program_text(name->pObjectName));
    return source;
  }
  const auto* cached = find_in_chain<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
  return {cached != nullptr ? hash_of_bytes(code_bytes(cached->pIdentifier, cached->identifierSize)) : 0,
          nullptr, "A shader's SPIR-V is missing: the program took the shader from a cache of the driver's."};
}

void PipelineReading::add_stage(VkShaderStageFlagBits stage, const char* entry_point, ShaderSource source) {
  record_->hash += hash_of_bytes(program_text(entry_point), source.hash + stage);
  if (!catalog_.keeps_contents()) return;
  record_->stage_mask |= stage;
  record_->stages.push_back({stage, std::string(program_text(entry_point)), std::move(source)});
}

template <class Info>
bool PipelineReading::read_common(std::string_view kind, const Info& info,
                                  std::span<const VkPipelineShaderStageCreateInfo> stages,
                                  std::span<const VkPipeline> libraries) {
  const auto flags = static_cast<VkPipelineCreateFlags>(pipeline_flags(info.pNext, info.flags));
  record_->kind = kind;
  record_->is_library = (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
  for (const VkPipelineShaderStageCreateInfo& stage : stages)
    add_stage(stage.stage, stage.pName, source_of(stage));
  for (VkPipeline handle : libraries) {
    const PipelinePtr library = catalog_.find(VK_OBJECT_TYPE_PIPELINE, id_of(handle));
    if (library) record_->hash += library->hash;
    if (library && catalog_.keeps_contents()) record_->add_part(library);
  }
  if (!catalog_.keeps_contents()) return false;
  // What a library says of itself would only repeat or contradict the pipeline that links it.
  if (!record_->is_library) {
    state_.add_value(kPipelineGroup, "flags", "VkPipelineCreateFlags", &flags);
    state_.add_value(kPipelineGroup, "layout", "VkPipelineLayout", &info.layout);
    state_.add_chain(kPipelineGroup, info.pNext);
  }
  for (const VkPipelineShaderStageCreateInfo& stage : stages) {
    state_.add_chain(concat("Stage, ", stage_name(stage.stage)), stage.pNext);
    state_.add_specialization(stage_name(stage.stage), stage.pSpecializationInfo);
  }
  return true;
}

void PipelineReading::read_dynamic_states(const VkPipelineDynamicStateCreateInfo* info) {
  if (info == nullptr) return;
  const std::span states(info->pDynamicStates, info->dynamicStateCount);
  record_->dynamic_states.insert(record_->dynamic_states.end(), states.begin(), states.end());
  state_.add_dynamic_states(states);
}

void PipelineReading::read(const VkGraphicsPipelineCreateInfo& info) {
  if (!read_common("graphics", info, stages_of(info), libraries_of(info))) return;
  if (defines_state(info)) read_dynamic_states(info.pDynamicState);
  add_graphics_state(info, *record_, state_);
}

void PipelineReading::read(const VkComputePipelineCreateInfo& info) {
  read_common("compute", info, {&info.stage, 1}, {});
}

void PipelineReading::read(const VkRayTracingPipelineCreateInfoKHR& info) {
  std::span<const VkPipeline> libraries;
  if (info.pLibraryInfo != nullptr)
    libraries = {info.pLibraryInfo->pLibraries, info.pLibraryInfo->libraryCount};
  if (!read_common("ray tracing", info, {info.pStages, info.stageCount}, libraries)) return;
  read_dynamic_states(info.pDynamicState);
  if (!record_->is_library)
    state_.add("Ray tracing", "maxPipelineRayRecursionDepth", concat(info.maxPipelineRayRecursionDepth));
  const std::string group =
      record_->is_library ? concat("Ray tracing, ", describe_unnamed(*record_)) : "Ray tracing";
  for (uint32_t i = 0; i < info.groupCount; ++i)
    state_.add_value(group, concat("pGroups[", i, "]"), "VkRayTracingShaderGroupCreateInfoKHR",
                     &info.pGroups[i]);
}

void PipelineReading::read(const VkRayTracingPipelineCreateInfoNV& info) {
  if (read_common("ray tracing", info, {info.pStages, info.stageCount}, {}))
    state_.add("Ray tracing", "maxRecursionDepth", concat(info.maxRecursionDepth));
}

void PipelineReading::read(const VkShaderCreateInfoEXT& info) {
  record_->kind = "shader object";
  record_->is_all_dynamic = true;
  const std::string_view code = code_bytes(info.pCode, info.codeSize);
  add_stage(info.stage, info.pName,
            info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT
                ? catalog_.add_code(code)
                : ShaderSource{hash_of_bytes(code), nullptr,
                               "A shader's SPIR-V is missing: the program made the shader from a binary."});
  if (!catalog_.keeps_contents()) return;
  const std::string group = concat("Stage, ", stage_name(info.stage));
  state_.add(group, "setLayoutCount", concat(info.setLayoutCount));
  for (uint32_t i = 0; i < info.pushConstantRangeCount; ++i)
    state_.add_value(group, concat("pPushConstantRanges[", i, "]"), "VkPushConstantRange",
                     &info.pPushConstantRanges[i]);
  state_.add_chain(group, info.pNext);
  state_.add_specialization(stage_name(info.stage), info.pSpecializationInfo);
}

std::shared_ptr<PipelineRecord> PipelineReading::finish() {
  if (catalog_.keeps_contents() && !catalog_.keep(record_->description, encode(description_))) {
    record_->notes.emplace_back(
        "State and statistics are left out: the memory for pipelines was used up; a larger --memory keeps "
        "them.");
  }
  return std::move(record_);
}

}  // namespace sightline::layer
