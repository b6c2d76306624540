// One device's live shader modules, pipelines and shader objects, by handle. Any thread may use it.
#pragma once

#include <map>
#include <optional>
#include <shared_mutex>
#include <unordered_map>

#include "layer/gpu/bound_shaders.h"
#include "layer/pipelines/pipeline_record.h"

namespace sightline::layer {

uint64_t hash_of_bytes(std::string_view bytes, uint64_t seed = 0);

class PipelineCatalog {
 public:
  using Records = std::vector<std::shared_ptr<PipelineRecord>>;

  // With room, which only a Frame launch has, it keeps that many bytes of SPIR-V and state. Otherwise it
  // keeps only hashes.
  explicit PipelineCatalog(size_t room) : keeps_contents_(room != 0), room_(room) {}

  bool keeps_contents() const { return keeps_contents_; }
  bool keep(KeptBytes& kept, std::string_view bytes) { return kept.keep(bytes, room_); }

  // Equal code is kept once.
  ShaderSource add_code(std::string_view spirv);
  void add_module(uint64_t handle, ShaderSource source);
  ShaderSource find_module(uint64_t handle) const;

  // The type is that of a pipeline or of a shader object.
  void add(VkObjectType type, uint64_t handle, std::shared_ptr<PipelineRecord> record);
  PipelinePtr find(VkObjectType type, uint64_t handle) const;
  // Also for modules.
  void remove(VkObjectType type, uint64_t handle);

  // The driver writes their handles later, into `handles`.
  void defer(uint64_t operation, Records records, const VkPipeline* handles);
  void end_deferral(uint64_t operation, bool is_complete);

  // Gives the id of a record whose creation's slice was waiting for this name.
  std::optional<uint64_t> set_name(VkObjectType type, uint64_t handle, std::string_view name);
  void set_name(ShaderCode& code, std::string_view name);
  std::string name_of(const PipelineRecord& record) const;
  std::string name_of(const ShaderCode& code) const;

  // Appends those of the pipelines and shader objects that were used, each once.
  void add_hashes(const BoundShaders& bound, std::vector<uint64_t>& hashes) const;

 private:
  using Table = std::unordered_map<uint64_t, std::shared_ptr<PipelineRecord>>;

  static size_t table_of(VkObjectType type) { return type == VK_OBJECT_TYPE_PIPELINE ? 0 : 1; }

  bool keeps_contents_;
  // Before all that counts against it.
  std::atomic<size_t> room_;
  mutable std::shared_mutex mutex_;
  std::unordered_map<uint64_t, std::weak_ptr<ShaderCode>> codes_;
  size_t next_sweep_ = 0;
  std::unordered_map<uint64_t, ShaderSource> modules_;
  std::array<Table, 2> tables_;
  std::map<uint64_t, std::pair<Records, const VkPipeline*>> deferred_;
};

}  // namespace sightline::layer
