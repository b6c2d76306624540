// Pipeline creation, as "compile" slices. A program names a pipeline only after it has made it, so the name
// comes in an event of its own.
#pragma once

#include "capture/timeline/event_reader.h"

namespace sightline {

// One call on `thread` made `subject` pipelines or shader objects. `value` is the first one's id, the first
// text describes it, and the second is the hash of its shaders.
constexpr uint8_t kCompileEvent = event_kind(EventFamily::kPipelines, 0);
// The first text is the debug name of the pipeline whose id is `value`.
constexpr uint8_t kPipelineNameEvent = event_kind(EventFamily::kPipelines, 1);

// Sixteen hexadecimal digits.
std::string shader_hash_text(uint64_t hash);

std::unique_ptr<EventReader> make_pipeline_reader(EventContext& context);

}  // namespace sightline
