#include "layer/pipelines/pipeline_blobs.h"

#include <set>
#include <tuple>

#include "base/text.h"
#include "layer/cpu_clock.h"
#include "layer/failure.h"
#include "layer/pipelines/pipeline_reading.h"

namespace sightline::layer {
namespace {

void list_with_parts(const PipelineRecord& record, std::vector<const PipelineRecord*>& all) {
  all.push_back(&record);
  for (const PipelinePtr& part : record.parts) list_with_parts(*part, all);
}

}  // namespace

void PipelineBlobs::note_use(uint32_t capture, const PipelinePtr& pipeline) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(capture_, capture) != capture) {
    noted_.clear();
    waiting_.clear();
  }
  if (noted_.insert(pipeline->id).second) waiting_.push_back(pipeline);
}

bool PipelineBlobs::has_unwritten(uint32_t capture) {
  const std::lock_guard lock(mutex_);
  return capture == capture_ && (is_writing_ || !waiting_.empty());
}

void PipelineBlobs::write(BlobWriter& writer) {
  std::unique_lock lock(mutex_);
  const std::vector<PipelinePtr> pipelines = std::exchange(waiting_, {});
  if (capture_ != writer.capture()) return;
  is_writing_ = true;
  lock.unlock();
  if (std::exchange(written_capture_, writer.capture()) != writer.capture()) written_shaders_.clear();
  for (const PipelinePtr& pipeline : pipelines) guarded([&] { write_pipeline(*pipeline, writer); });
  lock.lock();
  is_writing_ = false;
}

void PipelineBlobs::write_pipeline(const PipelineRecord& record, BlobWriter& writer) {
  pipeline_meta::Pipeline whole{record.id, catalog_.name_of(record), std::string(record.kind)};
  std::vector<const PipelineRecord*> all;
  list_with_parts(record, all);
  std::set<std::string_view> notes;
  std::set<std::tuple<std::string, std::string, std::string>> listed;
  for (const PipelineRecord* part : all) {
    notes.insert(part->notes.begin(), part->notes.end());
    // Shader objects that are bound together have no name but their own.
    if (const std::string name = catalog_.name_of(*part); record.is_all_dynamic && !name.empty())
      whole.name += concat(whole.name.empty() ? "" : " + ", name);
    if (pipeline_meta::Pipeline own; decode(part->description.view(), own)) {
      for (pipeline_meta::Property& property : own.state) {
        if (listed.emplace(property.group, property.name, property.value).second)
          whole.state.push_back(std::move(property));
      }
      if (part == &record) whole.statistics = std::move(own.statistics);
    }
    for (const auto& [stage, entry_point, source] : part->stages) {
      whole.stages.push_back({std::string(stage_name(stage)), to_valid_utf8(entry_point), source.hash});
      if (!source.code) {
        notes.insert(source.missing);
      } else if (written_shaders_.insert(source.hash).second) {
        const pipeline_meta::Shader shader{source.hash, to_valid_utf8(catalog_.name_of(*source.code))};
        writer.add({BlobKind::kShader, 0, now_ticks(), encode(shader), source.code->spirv.view()});
      }
    }
  }
  whole.name = to_valid_utf8(whole.name);
  for (const std::string_view note : notes) whole.note += concat(whole.note.empty() ? "" : " ", note);
  writer.add({BlobKind::kPipeline, 0, now_ticks(), encode(whole), {}});
}

}  // namespace sightline::layer
