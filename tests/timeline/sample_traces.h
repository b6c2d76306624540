#pragma once

#include "analyzer/sample_capture.h"
#include "trace_analyzer/model/document.h"

namespace sightline::test {

analyzer::DocumentPtr game_document(const SampleCapture& sample = {});

// A second of an imaginary phone, with no frames. It has a CPU core with a frequency, 1.8 GHz at first and
// 2.4 GHz from half-way; `daemons` processes of three threads that do little; and last, an engine.
// Each 100 ms the engine's main thread has a "Tick N" of N ms with "Physics" and an instant inside. An arrow
// leads from it to "Render" on the render thread, and another from there to "Upload" on a worker.
analyzer::DocumentPtr phone_document(int daemons = 1);

// One row of `count` slices of the category "noise", but for a shorter one, "Needle", of the category "rare".
analyzer::DocumentPtr haystack_document(int64_t count);

}  // namespace sightline::test
