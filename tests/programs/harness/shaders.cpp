#include "harness/shaders.h"

#include <span>

namespace sightline::harness {
namespace {

#include "count_comp.h"
#include "count_rgen.h"
#include "one_frag.h"
#include "point_mesh.h"
#include "point_vert.h"

struct Source {
  VkShaderStageFlagBits stage;
  std::span<const uint32_t> code;
};

// By Shader.
const Source kSources[] = {{VK_SHADER_STAGE_VERTEX_BIT, point_vert},
                           {VK_SHADER_STAGE_MESH_BIT_EXT, point_mesh},
                           {VK_SHADER_STAGE_FRAGMENT_BIT, one_frag},
                           {VK_SHADER_STAGE_COMPUTE_BIT, count_comp},
                           {VK_SHADER_STAGE_RAYGEN_BIT_KHR, count_rgen}};

}  // namespace

VkPipelineShaderStageCreateInfo shader_stage(Device& device, Shader shader) {
  const Source& source = kSources[static_cast<size_t>(shader)];
  const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = source.code.size_bytes(),
                                      .pCode = source.code.data()};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = source.stage,
          .module = device.create(vkCreateShaderModule, vkDestroyShaderModule, info),
          .pName = "main"};
}

}  // namespace sightline::harness
