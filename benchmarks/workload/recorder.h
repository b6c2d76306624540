#pragma once

#include <vector>

#include "scene.h"
#include "settings.h"

namespace sightline::benchmark {

// One thread's command pool and buffer.
class Recorder {
 public:
  Recorder(const Scene& scene, const Settings& settings);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  VkCommandBuffer buffer() const { return buffer_; }
  // Apart from record(), because what a driver frees here is no cost of a call.
  void reset() const;
  void record() const;
  void read_timestamps();

 private:
  void record_pass(uint32_t pass) const;

  const Scene& scene_;
  const Settings& settings_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkCommandBuffer buffer_ = VK_NULL_HANDLE;
  VkQueryPool queries_ = VK_NULL_HANDLE;
  std::vector<uint64_t> timestamps_;
};

}  // namespace sightline::benchmark
