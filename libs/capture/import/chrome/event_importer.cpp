#include "capture/import/chrome/event_importer.h"

#include <algorithm>

#include "base/text.h"
#include "capture/export/notes.h"
#include "capture/import/argument_values.h"
#include "capture/timeline/clock_map.h"

namespace sightline::chrome {
namespace {

// Chrome's "dur" of -1, for a slice that was still running when the trace ended.
constexpr int64_t kStillRunning = -1000;

constexpr size_t kEventsFetchedAhead = 6;

// Another core parsed the event, so its text is not in this one's cache.
void fetch_texts(const EventBatch& batch, const Event& event) {
  __builtin_prefetch(event.name.data());
  __builtin_prefetch(event.tid.data());
  for (const Argument& argument : batch.arguments_of(event)) __builtin_prefetch(argument.key.data());
}

// Nothing for a phase that is imported.
std::optional<std::string_view> skipped_kind(char phase) {
  switch (phase) {
    case 'X':
    case 'B':
    case 'E':
    case 'i':
    case 'I':
    case 'R':
    case 'C':
    case 'M':
    case 'b':
    case 'n':
    case 'e':
    case 'S':
    case 'T':
    case 'p':
    case 'F':
    case 's':
    case 't':
    case 'f':
      return std::nullopt;
    case 'P':
      return "stack samples";
    case 'N':
    case 'O':
    case 'D':
      return "object events";
    case 'v':
    case 'V':
      return "memory dumps";
    case '(':
    case ')':
    case '=':
      return "context and link events";
    case 'c':
      return "clock sync events";
    default:
      return "events of an unknown phase";
  }
}

}  // namespace

void EventImporter::add(EventBatch& batch) {
  for (size_t i = 0; i < batch.events.size(); ++i) {
    if (i + kEventsFetchedAhead < batch.events.size())
      fetch_texts(batch, batch.events[i + kEventsFetchedAhead]);
    Event& event = batch.events[i];
    if (event.phase == 0) {
      // Some writers end their list with {} to avoid a last comma.
      if (event != Event()) ++objects_without_phase_;
      continue;
    }
    ++events_with_phase_;
    if (const auto kind = skipped_kind(event.phase)) {
      builder_.add_skipped(*kind);
    } else if (event.phase == 'M') {
      tracks_.apply_metadata(event, batch.arguments_of(event));
    } else if (settle_time(event)) {
      add(event, batch.arguments_of(event));
    }
  }
}

bool EventImporter::settle_time(Event& event) {
  if (event.has_time == Event::Number::kUnreadable ||
      (event.phase == 'X' && event.has_duration == Event::Number::kUnreadable)) {
    builder_.add_skipped("events whose \"ts\" or \"dur\" is no number, or too large for microseconds");
    return false;
  }
  if (event.has_time == Event::Number::kAbsent) ++events_without_time_;
  event.time = clamp_time(event.time + tracks_.origin());
  return true;
}

void EventImporter::add(Event& event, std::span<const Argument> arguments) {
  switch (event.phase) {
    case 'X':
      return add_complete(event, arguments);
    case 'B':
      return pairs_.add_begin(begin_slice(tracks_.thread(event), event, arguments, false), event.time,
                              event.name);
    case 'E':
      return pairs_.add_end(tracks_.thread(event), event.time, event.name, arguments);
    case 'i':
    case 'I':
    case 'R':
      return builder_.end_slice(begin_slice(tracks_.track_of_instant(event), event, arguments, true),
                                event.time);
    case 'C':
      return add_counter(event, arguments);
    case 's':
    case 't':
    case 'f':
      return add_flow_event(event);
    default:
      return async_.add(event, tracks_.process(event.pid), arguments);
  }
}

SliceHandle EventImporter::begin_slice(TrackId track, const Event& event, std::span<const Argument> arguments,
                                       bool instant) {
  const SliceName name{.text = event.name, .category = event.category, .instant = instant};
  const SliceHandle slice = builder_.begin_slice(track, name, {{event.time, event.time}, arguments});
  if (!event.bind_id.empty() && (event.flow_in || event.flow_out)) {
    const FlowPhase phase = !event.flow_in   ? FlowPhase::kBegin
                            : event.flow_out ? FlowPhase::kStep
                                             : FlowPhase::kBranch;
    builder_.add_flow_step(slice, event.time, {operation_id({}, event.bind_id, "", ""), phase});
  }
  latest_ = {slice, event.time};
  return slice;
}

void EventImporter::add_complete(const Event& event, std::span<const Argument> arguments) {
  if (event.duration < 0 && event.duration != kStillRunning) {
    return builder_.add_skipped("slices that end before they start");
  }
  const TrackId track = tracks_.thread(event);
  const SliceHandle slice = begin_slice(track, event, arguments, false);
  if (event.duration == kStillRunning) return;
  const Interval time{event.time, event.time + event.duration};
  const Argument untimed{"untimed", true};
  builder_.end_slice(slice, time.end, {&untimed, event.has_duration == Event::Number::kAbsent ? 1U : 0U});
  if (tracks_.has_own_tracks())
    frames_.add_slice(track, builder_.track_info(track), event.name, time, arguments);
}

void EventImporter::add_counter(const Event& event, std::span<const Argument> arguments) {
  if (arguments.empty()) builder_.add_skipped("counter events without a value");
  for (const Argument& argument : arguments) {
    if (const auto value = value_as_number(argument.value)) {
      builder_.add_sample(tracks_.counter(event, argument.key), event.time, *value);
    } else {
      builder_.add_skipped("counter values that are not finite numbers");
    }
  }
}

void EventImporter::add_flow_event(const Event& event) {
  const FlowPhase phase = event.phase == 's'   ? FlowPhase::kBegin
                          : event.phase == 't' ? FlowPhase::kStep
                                               : FlowPhase::kEnd;
  const FlowStep step{operation_id(event, event.id, event.category, event.name), phase};
  flow_ids_.push_back(step.id);
  const TrackId track = tracks_.thread(event);
  // Nested slices may start together, and then only the order in the file tells which is meant.
  if (latest_ && latest_->handle.track == track &&
      (latest_->start == event.time || event.category == note::kAttachedArrow)) {
    return builder_.add_flow_step(latest_->handle, event.time, step);
  }
  const bool to_next = event.phase == 'f' && !event.binds_to_enclosing;
  builder_.add_flow_point(track, event.time, step, to_next ? FlowBinding::kNext : FlowBinding::kEnclosing);
}

void EventImporter::count_lone_flow_events() {
  std::sort(flow_ids_.begin(), flow_ids_.end());
  uint64_t lone = 0;
  for (size_t i = 0; i < flow_ids_.size(); ++i) {
    const bool follows = i > 0 && flow_ids_[i - 1] == flow_ids_[i];
    if (!follows && (i + 1 == flow_ids_.size() || flow_ids_[i + 1] != flow_ids_[i])) ++lone;
  }
  builder_.add_skipped("flow events whose other end is not in the file", lone);
}

void EventImporter::finish(const Progress& progress) {
  tracks_.finish();
  pairs_.finish(builder_, progress);
  async_.finish(progress);
  frames_.finish(builder_);
  count_lone_flow_events();
  builder_.add_skipped("objects without a phase (\"ph\")", objects_without_phase_);
  if (events_without_time_ != 0) {
    builder_.add_warning(concat("Events without \"ts\" are shown at time 0: ", events_without_time_, "."));
  }
}

}  // namespace sightline::chrome
