// Track events that stand for events of Chrome's JSON format, and have its phases.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "capture/perfetto/context.h"

namespace sightline::perfetto {

struct LegacyEvent {
  // Zero if there is none.
  char phase = 0;
  uint64_t name_iid = 0;
  int64_t duration_us = 0;
  uint64_t id = 0;
  bool id_is_local = false;
  std::string_view id_scope;
  uint64_t bind_id = 0;
  uint64_t flow_direction = 0;
  bool binds_to_enclosing = false;
  uint64_t instant_scope = 0;
  std::optional<uint32_t> pid;
  std::optional<uint32_t> tid;

  bool overrides_thread() const { return pid || tid; }
  Thread apply_to(Thread writer) const;
};

LegacyEvent decode_legacy_event(std::string_view message);
std::optional<FlowStep> bound_flow_step(const LegacyEvent& legacy);
StackId legacy_thread_stack(Thread thread, Context& context);

// The arguments are the context's.
void add_legacy_metadata(const LegacyEvent& legacy, std::string_view name, Thread writer, Context& context);
// `stack` and `thread` are where it belongs unless its phase says otherwise.
void add_legacy_event(const LegacyEvent& legacy, Event event, StackId stack, Thread thread, Context& context);

}  // namespace sightline::perfetto
