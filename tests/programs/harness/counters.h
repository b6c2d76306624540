// A buffer in which dispatch N adds one to counter N, so that it tells how often each dispatch ran.
#pragma once

#include "harness/commands.h"

namespace sightline::harness {

class Counters {
 public:
  explicit Counters(Device& device);

  VkPipelineLayout layout() const { return layout_; }

  // Records a barrier, one vkCmdDispatch and a barrier. Each unit of effort is a thousand multiplications.
  void dispatch(Commands& commands, uint32_t effort = 0);
  // Sets the state for one invocation, which the caller records. For rays the caller binds the pipeline.
  void prepare(Commands& commands, std::string_view function, uint32_t effort = 0,
               VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE);

  // Fails the program if a counter is wrong. The GPU must have finished.
  void verify() const;

 private:
  static constexpr uint32_t kSlots = 256;

  Buffer buffer_;
  VkDescriptorSet set_{};
  VkPipelineLayout layout_{};
  VkPipeline pipeline_{};
  uint32_t next_slot_ = 0;
  std::vector<uint32_t> expected_ = std::vector<uint32_t>(kSlots);
};

}  // namespace sightline::harness
