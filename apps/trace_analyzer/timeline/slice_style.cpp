#include "trace_analyzer/timeline/slice_style.h"

namespace sightline::analyzer {
namespace {

using ui::Work;

struct Rule {
  std::string_view category;
  std::string_view name_prefix;
  Work work;
};

// The first that matches wins.
constexpr Rule kRules[] = {
    {category::kApi, "vkCmd", Work::kCpu},
    {category::kApi, "vkBeginCommandBuffer", Work::kCpu},
    {category::kApi, "vkEndCommandBuffer", Work::kCpu},
    {category::kApi, "vkQueueSubmit", Work::kSubmit},
    {category::kApi, "vkQueuePresent", Work::kPresent},
    {category::kApi, "vkWait", Work::kWait},
    {category::kApi, "vkAcquireNextImage", Work::kWait},
    {category::kApi, "vkQueueWaitIdle", Work::kWait},
    {category::kApi, "vkDeviceWaitIdle", Work::kWait},
    {category::kApi, "", Work::kResource},
    {category::kCommand, "vkCmdDraw", Work::kRenderPass},
    {category::kCommand, "vkCmdDispatch", Work::kCompute},
    {category::kCommand, "vkCmdTraceRays", Work::kCompute},
    {category::kCommand, "vkCmdBuild", Work::kCompute},
    {category::kCommand, "", Work::kTransfer},
    {category::kPass, "Dispatches", Work::kCompute},
    {category::kPass, "Ray tracing", Work::kCompute},
    {category::kPass, "Acceleration structure builds", Work::kCompute},
    {category::kPass, "Copies", Work::kTransfer},
    {category::kPass, "", Work::kRenderPass},
    {category::kBatch, "", Work::kBatch},
    {category::kLabel, "", Work::kLabel},
    {category::kFrame, "", Work::kFrame},
    {category::kGpuFrame, "", Work::kFrame},
    {category::kLost, "", Work::kProblem},
};

}  // namespace

Work work_of(const SliceName& name) {
  for (const Rule& rule : kRules) {
    if (name.category == rule.category && name.text.starts_with(rule.name_prefix)) return rule.work;
  }
  return Work::kCpu;
}

}  // namespace sightline::analyzer
