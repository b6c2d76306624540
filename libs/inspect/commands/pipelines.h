// The pipelines and shaders that a capture's blobs describe.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "capture/pipelines.wire.h"
#include "capture/store/store.h"

namespace sightline::inspect {

// Of one process. It points into the store. Blobs that cannot be decoded are left out.
class PipelineCatalog {
 public:
  PipelineCatalog(const Store& store, ProcessId process);

  // Null if the capture does not describe it.
  const pipeline_meta::Pipeline* find(uint64_t id) const;
  // Its debug name, or else its kind and number.
  std::string name_of(uint64_t id) const;
  // Empty if the capture lacks the shader.
  std::string_view spirv_of(uint64_t hash) const;
  std::string_view shader_name_of(uint64_t hash) const;

 private:
  struct Module {
    std::string name;
    std::string_view spirv;
  };

  std::map<uint64_t, pipeline_meta::Pipeline> pipelines_;
  std::map<uint64_t, Module> shaders_;
};

}  // namespace sightline::inspect
