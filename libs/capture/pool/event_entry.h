// A platform event as the pool and the flight recorder keep it: the event, the lengths of its texts, and the
// texts.
#pragma once

#include <cstring>
#include <optional>
#include <string>

#include "capture/records.h"

namespace sightline {

// A longer text is cut, so that an entry always fits into a block.
constexpr size_t kLongestEventText = 16384;

struct EventEntry {
  PlatformEvent event;
  std::array<uint16_t, 3> lengths;
};

// Puts the texts into `joined`.
inline EventEntry pack_event(const NamedEvent& named, std::string& joined) {
  EventEntry entry{named.event, {}};
  joined.clear();
  for (size_t i = 0; i < named.texts.size(); ++i) {
    const std::string_view text = named.texts[i].substr(0, kLongestEventText);
    entry.lengths[i] = static_cast<uint16_t>(text.size());
    joined += text;
  }
  return entry;
}

inline std::optional<NamedEvent> unpack_event(std::string_view body) {
  if (body.size() < sizeof(EventEntry)) return std::nullopt;
  EventEntry entry{};
  std::memcpy(&entry, body.data(), sizeof entry);
  body.remove_prefix(sizeof entry);
  NamedEvent named{entry.event, {}};
  for (size_t i = 0; i < named.texts.size(); ++i) {
    named.texts[i] = body.substr(0, entry.lengths[i]);
    body.remove_prefix(named.texts[i].size());
  }
  return named;
}

}  // namespace sightline
