// Writes the pipelines that a capture's commands use, and their shaders, each once. Any thread may use it.
#pragma once

#include <mutex>
#include <unordered_set>

#include "layer/device_module.h"
#include "layer/pipelines/pipeline_catalog.h"

namespace sightline::layer {

class PipelineBlobs {
 public:
  explicit PipelineBlobs(const PipelineCatalog& catalog) : catalog_(catalog) {}

  void note_use(uint32_t capture, const PipelinePtr& pipeline);
  bool has_unwritten(uint32_t capture);
  // On the service thread.
  void write(BlobWriter& writer);

 private:
  void write_pipeline(const PipelineRecord& record, BlobWriter& writer);

  const PipelineCatalog& catalog_;
  std::mutex mutex_;
  uint32_t capture_ = 0;
  std::unordered_set<uint64_t> noted_;
  std::vector<PipelinePtr> waiting_;
  bool is_writing_ = false;

  // The service thread's.
  uint32_t written_capture_ = 0;
  std::unordered_set<uint64_t> written_shaders_;
};

}  // namespace sightline::layer
