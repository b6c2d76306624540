#pragma once

#include <string_view>

#include "capture/perfetto/argument_list.h"
#include "capture/perfetto/clocks.h"
#include "capture/perfetto/counter_tracks.h"
#include "capture/perfetto/event_log.h"
#include "capture/perfetto/roster.h"
#include "capture/store/store_builder.h"

namespace sightline::perfetto {

// What the readers of the different kinds of packet share.
struct Context {
  explicit Context(StoreBuilder& store_builder) : builder(store_builder) {}

  StoreBuilder& builder;
  GlobalClocks clocks;
  Roster roster{builder};
  EventLog log{builder, roster};
  CounterTracks counters{builder, roster};
  // For the event at hand.
  ArgumentList arguments{builder};
};

constexpr std::string_view kEventsWithoutTime = "events without a usable time";

}  // namespace sightline::perfetto
