// Finds the whole packets of a trace, in file order, with the compressed ones unpacked in their place.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "capture/import/inflate.h"
#include "capture/progress.h"

namespace sightline::perfetto {

// Views into the packets stay valid as long as this object and the file's bytes.
struct Packets {
  static constexpr int kNestingLimit = 8;

  // Each is a Trace message whose packets all have well-formed fields.
  std::vector<std::string_view> runs;
  uint64_t damaged_stretches = 0;
  uint64_t first_damage_offset = 0;
  // Where the packet begins that the end of the file cuts.
  std::optional<uint64_t> cut_offset;
  std::deque<Inflated> inflated;
  std::deque<std::string> unpacked_zstd;
};

bool starts_with_packets(std::string_view bytes);

Result<Packets> find_packets(std::string_view bytes, Progress& progress);

}  // namespace sightline::perfetto
