#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/frame_statistics.h"
#include "analysis/hitches.h"
#include "analysis/slice_totals.h"
#include "base/result.h"
#include "capture/progress.h"

namespace sightline {
struct Conclusions;
}

namespace sightline::analyzer {

// An open capture and everything worked out from it. Made on a worker, and shared as const from then on.
struct Document {
  Document(std::string file, Store loaded);

  std::string path;
  Store store;
  FrameStatistics statistics;
  std::vector<Hitch> hitches;
  std::map<SliceRef, Hitch> hitches_by_slice;
  std::vector<FrameSeries> series;
  std::shared_ptr<const Conclusions> conclusions;
  // Whatever the reader must know before trusting the picture, lost events first.
  std::vector<std::string> warnings;
};

using DocumentPtr = std::shared_ptr<const Document>;

Result<DocumentPtr> open_document(const std::string& path, Progress& progress);

// Finishes the captures of programs that died, and returns what failed. Waits for any other thread that is
// at it, so that no capture is read while it is half finished.
std::vector<Error> recover_captures();

}  // namespace sightline::analyzer
