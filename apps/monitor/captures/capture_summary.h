#pragma once

#include <QString>

#include "capture/progress.h"
#include "monitor/captures/capture_files.h"

namespace sightline::monitor {

// A line of figures and the capture's warnings, or why it does not open. It loads the file, so it is for a
// worker, and it leaves a large one alone rather than take memory from a running game.
QString summarize_capture(const CaptureFile& capture, Progress& progress);

}  // namespace sightline::monitor
