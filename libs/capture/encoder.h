#pragma once

#include <string>
#include <string_view>

#include "capture/records.h"

namespace sightline {

enum class OutputFormat : uint32_t { kSltrace, kChromeJson };

// Turns one stream's records into the bytes of a file, in bounded memory.
class Encoder : public RecordSink {
 public:
  // What has been encoded and not yet written. The caller empties it.
  virtual std::string& pending() = 0;
  // Written after every batch of bytes and overwritten by the next, so that the file is always whole.
  virtual std::string_view trailer() const = 0;
};

}  // namespace sightline
