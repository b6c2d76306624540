#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "capture/timeline/timeline_sink.h"

namespace sightline::chrome {

// One element of traceEvents. Its texts last until the import ends. What is absent is empty.
struct Event {
  enum class Number : uint8_t { kAbsent, kGiven, kUnreadable };

  std::string_view name;
  std::string_view category;
  // As written, be it as a number or as a string.
  std::string_view pid;
  std::string_view tid;
  std::string_view id;
  std::string_view id_scope;
  std::string_view bind_id;
  int64_t time = 0;
  int64_t duration = 0;
  uint32_t first_argument = 0;
  uint32_t argument_count = 0;
  Number has_time = Number::kAbsent;
  Number has_duration = Number::kAbsent;
  // '?' if it is not one letter.
  char phase = 0;
  char instant_scope = 0;
  bool id_is_local = false;
  bool binds_to_enclosing = false;
  bool flow_in = false;
  bool flow_out = false;

  bool operator==(const Event&) const = default;
};

struct EventBatch {
  std::span<const Argument> arguments_of(const Event& event) const {
    return std::span(arguments).subspan(event.first_argument, event.argument_count);
  }

  std::vector<Event> events;
  std::vector<Argument> arguments;
};

// What ties an async or flow event to the others of its operation. `name` is empty where names may differ.
inline uint64_t operation_id(const Event& event, std::string_view id, std::string_view category,
                             std::string_view name) {
  uint64_t hash = 0;
  for (const std::string_view text :
       {id, category, name, event.id_scope, event.id_is_local ? event.pid : ""}) {
    hash = (hash ^ std::hash<std::string_view>()(text)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 32;
  }
  return hash;
}

}  // namespace sightline::chrome
