// What the driver says of a pipeline's executables, through VK_KHR_pipeline_executable_properties.
#pragma once

#include <span>
#include <vector>

#include "capture/pipelines.wire.h"
#include "layer/chain_copy.h"

namespace sightline::layer {

struct Device;

// Asks for statistics in copies of a call's create infos.
class StatisticsRequest {
 public:
  StatisticsRequest();

  // Takes the members of one copy. False, with nothing changed, where asking could make the creation fail.
  bool add(const void*& chain, VkPipelineCreateFlags& flags);

 private:
  ChainCopy chains_;
};

// Only for a pipeline that was created with the request.
std::vector<pipeline_meta::Property> read_driver_statistics(const Device& device, VkPipeline pipeline);

}  // namespace sightline::layer
