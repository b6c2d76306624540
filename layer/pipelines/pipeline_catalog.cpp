#include "layer/pipelines/pipeline_catalog.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <mutex>
#include <utility>

#include "capture/blob.h"
#include "layer/hooks/newer_vulkan.h"
#include "layer/object_facts.h"

namespace sightline::layer {
namespace {

// Leaves room in its blob for its name.
constexpr size_t kLargestShader = kLargestBlob - 4096;

}  // namespace

uint64_t hash_of_bytes(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

ShaderSource PipelineCatalog::add_code(std::string_view spirv) {
  const uint64_t hash = hash_of_bytes(spirv);
  if (!keeps_contents_) return {hash};
  if (spirv.size() > kLargestShader)
    return {hash, nullptr, "A shader's SPIR-V is left out: it is larger than 4 MiB."};
  const std::lock_guard lock(mutex_);
  if (codes_.size() >= next_sweep_) {
    std::erase_if(codes_, [](const auto& entry) { return entry.second.expired(); });
    next_sweep_ = 2 * codes_.size() + 64;
  }
  std::weak_ptr<ShaderCode>& known = codes_[hash];
  std::shared_ptr<ShaderCode> code = known.lock();
  if (!code) {
    code = std::make_shared<ShaderCode>();
    if (!keep(code->spirv, spirv)) {
      return {
          hash, nullptr,
          "A shader's SPIR-V is left out: the memory for shaders was used up; a larger --memory keeps it."};
    }
    known = code;
  }
  return {hash, code};
}

void PipelineCatalog::add_module(uint64_t handle, ShaderSource source) {
  const std::lock_guard lock(mutex_);
  modules_[handle] = std::move(source);
}

ShaderSource PipelineCatalog::find_module(uint64_t handle) const {
  const std::shared_lock lock(mutex_);
  const auto found = modules_.find(handle);
  if (found != modules_.end()) return found->second;
  return {0, nullptr, "A shader's SPIR-V is missing: Sightline did not see its module being made."};
}

void PipelineCatalog::add(VkObjectType type, uint64_t handle, std::shared_ptr<PipelineRecord> record) {
  const std::lock_guard lock(mutex_);
  tables_[table_of(type)][handle] = std::move(record);
}

PipelinePtr PipelineCatalog::find(VkObjectType type, uint64_t handle) const {
  const std::shared_lock lock(mutex_);
  const Table& table = tables_[table_of(type)];
  const auto found = table.find(handle);
  return found != table.end() ? found->second : nullptr;
}

void PipelineCatalog::remove(VkObjectType type, uint64_t handle) {
  const std::lock_guard lock(mutex_);
  if (type == VK_OBJECT_TYPE_SHADER_MODULE) {
    modules_.erase(handle);
  } else {
    tables_[table_of(type)].erase(handle);
  }
}

void PipelineCatalog::defer(uint64_t operation, Records records, const VkPipeline* handles) {
  const std::lock_guard lock(mutex_);
  deferred_[operation] = {std::move(records), handles};
}

void PipelineCatalog::end_deferral(uint64_t operation, bool is_complete) {
  const std::lock_guard lock(mutex_);
  const auto ended = deferred_.extract(operation);
  if (!ended || !is_complete) return;
  const auto& [records, handles] = ended.mapped();
  for (size_t i = 0; i < records.size(); ++i) {
    if (handles[i] != VK_NULL_HANDLE)
      tables_[table_of(VK_OBJECT_TYPE_PIPELINE)][id_of(handles[i])] = records[i];
  }
}

std::optional<uint64_t> PipelineCatalog::set_name(VkObjectType type, uint64_t handle, std::string_view name) {
  if (type == VK_OBJECT_TYPE_SHADER_MODULE) {
    if (const ShaderSource source = find_module(handle); source.code) set_name(*source.code, name);
  }
  if (type != VK_OBJECT_TYPE_PIPELINE && type != VK_OBJECT_TYPE_SHADER_EXT) return std::nullopt;
  const std::lock_guard lock(mutex_);
  const Table& table = tables_[table_of(type)];
  const auto found = table.find(handle);
  if (found == table.end()) return std::nullopt;
  PipelineRecord& record = *found->second;
  if (keeps_contents_) record.name = name;
  for (const StageRecord& stage : record.stages) {
    if (type != VK_OBJECT_TYPE_PIPELINE && stage.source.code) stage.source.code->name = name;
  }
  return !name.empty() && std::exchange(record.awaits_name, false) ? std::optional(record.id) : std::nullopt;
}

void PipelineCatalog::set_name(ShaderCode& code, std::string_view name) {
  const std::lock_guard lock(mutex_);
  code.name = name;
}

std::string PipelineCatalog::name_of(const PipelineRecord& record) const {
  const std::shared_lock lock(mutex_);
  return record.name;
}

std::string PipelineCatalog::name_of(const ShaderCode& code) const {
  const std::shared_lock lock(mutex_);
  return code.name;
}

void PipelineCatalog::add_hashes(const BoundShaders& bound, std::vector<uint64_t>& hashes) const {
  if (bound.used_pipelines().empty() && bound.used_objects().empty()) return;
  const std::shared_lock lock(mutex_);
  const auto add_all = [&](VkObjectType type, std::span<const uint64_t> handles) {
    const Table& table = tables_[table_of(type)];
    for (const uint64_t handle : handles) {
      if (const auto found = table.find(handle); found != table.end()) hashes.push_back(found->second->hash);
    }
  };
  add_all(VK_OBJECT_TYPE_PIPELINE, bound.used_pipelines());
  add_all(VK_OBJECT_TYPE_SHADER_EXT, bound.used_objects());
  sort_and_drop_repeats(hashes);
}

}  // namespace sightline::layer
