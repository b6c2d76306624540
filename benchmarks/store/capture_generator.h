// Makes .sltrace captures of any size that look like a game's, through the encoder that the layer uses.
#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"

namespace sightline::benchmark {

struct GeneratedCapture {
  uint64_t slices = 0;
  uint64_t frames = 0;
  uint64_t bytes = 0;
};

// Writes whole frames, of about 2,000 slices each, until there are at least `slices`. The same arguments give
// the same file. A file at `path` is replaced.
Result<GeneratedCapture> generate_capture(const std::string& path, uint64_t slices, uint64_t seed = 1);

}  // namespace sightline::benchmark
