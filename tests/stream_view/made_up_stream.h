#pragma once

#include "compare/made_up_run.h"
#include "trace_analyzer/model/document.h"

namespace sightline::test {

constexpr size_t kFramesPerThumbnail = 30;

// The run with a thumbnail of every 30th frame: red in the first half, blue in the second.
analyzer::DocumentPtr made_up_stream(MadeUpRun run, const std::string& path = "made-up.sltrace");

}  // namespace sightline::test
