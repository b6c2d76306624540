// What the layer keeps of pipelines and shaders. Recordings share it, so it outlives the program's objects.
#pragma once

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <string>
#include <vector>

namespace sightline::layer {

// Bytes that count against a limit for as long as they are kept.
class KeptBytes {
 public:
  KeptBytes() = default;
  KeptBytes(const KeptBytes&) = delete;
  ~KeptBytes() {
    if (room_ != nullptr) *room_ += bytes_.size();
  }

  // Once only. False if there is no room.
  bool keep(std::string_view bytes, std::atomic<size_t>& room) {
    std::string copy(bytes);
    for (size_t left = room; left >= bytes.size();) {
      if (!room.compare_exchange_weak(left, left - bytes.size())) continue;
      bytes_ = std::move(copy);
      room_ = &room;
      return true;
    }
    return false;
  }
  std::string_view view() const { return bytes_; }

 private:
  std::string bytes_;
  std::atomic<size_t>* room_ = nullptr;
};

struct ShaderCode {
  KeptBytes spirv;
  // Under the catalog's lock.
  std::string name;
};

struct ShaderSource {
  uint64_t hash = 0;
  // Only in a Frame launch, and then either this or the reason why it is missing.
  std::shared_ptr<ShaderCode> code;
  std::string_view missing;
};

struct StageRecord {
  VkShaderStageFlagBits stage;
  std::string entry_point;
  ShaderSource source;
};

// A pipeline, a shader object, or the shader objects that are bound together.
struct PipelineRecord {
  uint64_t id = 0;
  // The sum over its stages, so that it does not matter whether it was linked from libraries.
  uint64_t hash = 0;
  std::string_view kind;
  bool is_library = false;
  // These two are under the catalog's lock.
  std::string name;
  // Its creation has a slice, which has not got its name yet.
  bool awaits_name = false;

  // The rest is only for a Frame launch.
  std::vector<StageRecord> stages;
  // Its libraries or shader objects.
  std::vector<std::shared_ptr<const PipelineRecord>> parts;
  // An encoded Pipeline with its own state and statistics.
  KeptBytes description;
  std::vector<std::string_view> notes;
  // These include its parts'.
  VkShaderStageFlags stage_mask = 0;
  bool discards_primitives = false;
  bool is_all_dynamic = false;
  std::vector<VkDynamicState> dynamic_states;

  bool has_dynamic(VkDynamicState state) const {
    return is_all_dynamic ||
           std::find(dynamic_states.begin(), dynamic_states.end(), state) != dynamic_states.end();
  }
  void add_part(const std::shared_ptr<const PipelineRecord>& part) {
    parts.push_back(part);
    stage_mask |= part->stage_mask;
    discards_primitives = discards_primitives || part->discards_primitives;
    for (const VkDynamicState state : part->dynamic_states) {
      if (!has_dynamic(state)) dynamic_states.push_back(state);
    }
  }
};

using PipelinePtr = std::shared_ptr<const PipelineRecord>;

}  // namespace sightline::layer
