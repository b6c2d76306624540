// The payloads of event chunks: delta-coded columns of varints. Each payload decodes alone.
#pragma once

#include <string>
#include <vector>

#include "capture/records.h"

namespace sightline {

// A reader has to hold a whole chunk's records, which take up to a hundred times its size.
constexpr size_t kMostRowsInChunk = 4'000'000;

struct ThreadCalls {
  uint32_t thread = 0;
  std::string thread_name;
  std::vector<Call> calls;
};

// In a file, a zone's name is the id of a Name in the metadata; 0 is no name.
struct StoredZone {
  Zone zone;
  uint32_t name;

  bool operator==(const StoredZone&) const = default;
};

struct StoredEvent {
  PlatformEvent event;
  std::array<uint32_t, 3> texts;

  bool operator==(const StoredEvent&) const = default;
};

void encode_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls,
                  std::string& out);
void encode_marks(std::span<const Mark> marks, std::string& out);
void encode_zones(std::span<const StoredZone> zones, std::string& out);

void encode_events(std::span<const StoredEvent> events, std::string& out);
void encode_blob(const Blob& blob, std::string& out);

// Of any table, without decoding it. 0 if it is malformed.
size_t row_count(std::string_view payload);

// Each returns false for a malformed payload, and allocates no more rows than the payload has bytes.
[[nodiscard]] bool decode_calls(std::string_view payload, ThreadCalls& out);
[[nodiscard]] bool decode_marks(std::string_view payload, std::vector<Mark>& out);
[[nodiscard]] bool decode_zones(std::string_view payload, std::vector<StoredZone>& out);
[[nodiscard]] bool decode_events(std::string_view payload, std::vector<StoredEvent>& out);
// Its texts point into the payload.
[[nodiscard]] bool decode_blob(std::string_view payload, Blob& out);

}  // namespace sightline
