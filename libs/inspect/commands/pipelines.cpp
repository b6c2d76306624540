#include "inspect/commands/pipelines.h"

#include "base/text.h"

namespace sightline::inspect {

PipelineCatalog::PipelineCatalog(const Store& store, ProcessId process) {
  for (const StoredBlob& blob : store.blobs()) {
    if (blob.process != process) continue;
    if (blob.kind == BlobKind::kPipeline) {
      pipeline_meta::Pipeline pipeline;
      if (!decode(blob.description, pipeline)) continue;
      const uint64_t id = pipeline.id;
      pipelines_.insert_or_assign(id, std::move(pipeline));
    } else if (blob.kind == BlobKind::kShader) {
      pipeline_meta::Shader shader;
      if (decode(blob.description, shader)) shaders_[shader.hash] = {shader.name, blob.data};
    }
  }
}

const pipeline_meta::Pipeline* PipelineCatalog::find(uint64_t id) const {
  const auto found = pipelines_.find(id);
  return found == pipelines_.end() ? nullptr : &found->second;
}

std::string PipelineCatalog::name_of(uint64_t id) const {
  const pipeline_meta::Pipeline* pipeline = find(id);
  if (pipeline != nullptr && !pipeline->name.empty()) return pipeline->name;
  return pipeline == nullptr || pipeline->kind.empty() ? concat("Pipeline ", id)
                                                       : concat("Pipeline ", id, " (", pipeline->kind, ")");
}

std::string_view PipelineCatalog::spirv_of(uint64_t hash) const {
  const auto found = shaders_.find(hash);
  return found == shaders_.end() ? std::string_view() : found->second.spirv;
}

std::string_view PipelineCatalog::shader_name_of(uint64_t hash) const {
  const auto found = shaders_.find(hash);
  return found == shaders_.end() ? std::string_view() : found->second.name;
}

}  // namespace sightline::inspect
