#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "base/result.h"
#include "capture/progress.h"

namespace sightline {

struct Inflated {
  enum class End : uint8_t { kWhole, kCut, kDamaged, kOtherBytesFollow };
  struct Free {
    void operator()(char* memory) const { std::free(memory); }
  };

  std::string_view bytes() const { return {data.get(), size}; }

  // From realloc, which grows a large block without copying it.
  std::unique_ptr<char, Free> data;
  size_t size = 0;
  // However it ended, bytes() holds all that could be unpacked.
  End end = End::kWhole;
};

bool starts_like_gzip(std::string_view bytes);

// Fails if `packed` bytes should not have grown to `unpacked`.
Status check_unpacked_size(uint64_t unpacked, uint64_t packed);

// Unpacks gzip or zlib data, of one member or several. It fails past the limits of import_limits.h and when
// cancelled; the message completes "Cannot open FILE: ...". Only the whole file moves `progress` on.
Result<Inflated> inflate_all(std::string_view packed, Progress& progress, bool is_whole_file = false);

}  // namespace sightline
