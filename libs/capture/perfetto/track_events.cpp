#include "capture/perfetto/track_events.h"

#include <bit>

#include "capture/perfetto/fields.h"
#include "capture/perfetto/legacy_events.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

void append_category(std::string& list, std::string_view category) {
  // One long interned name, listed again and again, would otherwise fill the memory.
  constexpr size_t kLongestList = 4096;
  if (list.size() > kLongestList) return;
  if (!list.empty()) list += ',';
  list += category;
}

}  // namespace

std::optional<int64_t> TrackEvents::from_microseconds(std::optional<int64_t> microseconds) {
  const auto time = microseconds ? scale_time(*microseconds, 1000) : std::nullopt;
  return time ? context_.clocks.convert(builtin_clock::kMonotonic, *time) : std::nullopt;
}

void TrackEvents::decode_argument(const Field& field, const Sequence& sequence) {
  ArgumentList& arguments = context_.arguments;
  switch (field.number()) {
    case track_event::kDebugAnnotations:
      return arguments.add_annotation(field.bytes(), sequence);
    case track_event::kSourceLocation:
      return arguments.add_source_location("source", field.bytes());
    case track_event::kSourceLocationIid:
      return arguments.add_source_location("source",
                                           sequence.entry(interned::kSourceLocations, field.uint()));
    case track_event::kTaskExecution:
      return arguments.add_source_location(
          "posted_from",
          sequence.entry(interned::kSourceLocations, uint_in(field.bytes(), task_execution::kPostedFromIid)));
    case track_event::kLogMessage:
      return arguments.add("message", sequence.text(interned::kLogMessageBodies,
                                                    uint_in(field.bytes(), log_message::kBodyIid)));
    default:
      if (field.has_bytes()) context_.builder.add_skipped("arguments that need their program's own schema");
  }
}

void TrackEvents::decode_flows(const Field& field, Decoded& event) const {
  const uint32_t number = field.number();
  std::vector<uint64_t> ids;
  if (number == track_event::kFlowIds || number == track_event::kTerminatingFlowIds) {
    field.append_fixed64s(ids);
  } else {
    field.append_varints(ids);
  }
  const bool ends =
      number == track_event::kTerminatingFlowIds || number == track_event::kTerminatingFlowIdsOld;
  for (const uint64_t id : ids)
    event.flows.push_back({id_in(IdSpace::kFlow, id), ends ? FlowPhase::kEnd : flow_phase_});
}

void TrackEvents::decode(const Field& field, Sequence& sequence, Decoded& event) {
  switch (field.number()) {
    case track_event::kType:
      event.type = field.uint();
      return;
    case track_event::kTrackUuid:
      event.track = field.uint();
      return;
    case track_event::kName:
      event.name = field.bytes();
      return;
    case track_event::kNameIid:
      event.name = sequence.text(interned::kEventNames, field.uint());
      return;
    case track_event::kCategories:
      return append_category(event.category, field.bytes());
    case track_event::kCategoryIids: {
      std::vector<uint64_t> iids;
      field.append_varints(iids);
      for (const uint64_t iid : iids)
        append_category(event.category, sequence.text(interned::kCategories, iid));
      return;
    }
    case track_event::kLegacyEvent:
      event.legacy = field.bytes();
      return;
    case track_event::kTimestampDeltaUs:
      if (sequence.latest_microseconds)
        sequence.latest_microseconds = add_times(*sequence.latest_microseconds, field.integer());
      event.time = from_microseconds(sequence.latest_microseconds);
      return;
    case track_event::kTimestampAbsoluteUs:
      event.time = from_microseconds(field.integer());
      return;
    case track_event::kCounterValue:
      event.value = static_cast<double>(field.integer());
      return;
    case track_event::kDoubleCounterValue:
      event.value = field.real();
      return;
    case track_event::kExtraCounterTracks:
      return field.append_varints(event.counter_tracks);
    case track_event::kExtraCounterValues:
      return field.append_varints(event.counter_values);
    case track_event::kExtraDoubleCounterTracks:
      return field.append_varints(event.double_counter_tracks);
    case track_event::kExtraDoubleCounterValues:
      return field.append_fixed64s(event.double_counter_values);
    case track_event::kFlowIds:
    case track_event::kFlowIdsOld:
    case track_event::kTerminatingFlowIds:
    case track_event::kTerminatingFlowIdsOld:
      return decode_flows(field, event);
    default:
      return decode_argument(field, sequence);
  }
}

void TrackEvents::add_extra_counters(const Decoded& event, Sequence& sequence) {
  const auto add_all = [&](const std::vector<uint64_t>& values, const std::vector<uint64_t>& own_tracks,
                           const std::vector<uint64_t>& default_tracks, auto to_double) {
    const std::vector<uint64_t>& tracks = own_tracks.empty() ? default_tracks : own_tracks;
    for (size_t i = 0; i < values.size(); ++i) {
      if (i < tracks.size()) {
        descriptors_.add_sample(tracks[i], *event.time, to_double(values[i]), sequence);
      } else {
        context_.builder.add_skipped("counter values without a track");
      }
    }
  };
  add_all(event.counter_values, event.counter_tracks, sequence.defaults.counter_tracks,
          [](uint64_t bits) { return static_cast<double>(static_cast<int64_t>(bits)); });
  add_all(event.double_counter_values, event.double_counter_tracks, sequence.defaults.double_counter_tracks,
          [](uint64_t bits) { return std::bit_cast<double>(bits); });
}

void TrackEvents::add(std::string_view message, std::optional<int64_t> packet_time, Sequence& sequence) {
  context_.arguments.clear();
  Decoded decoded;
  decoded.time = packet_time;
  for (Field field(message); field.next();) decode(field, sequence, decoded);
  const LegacyEvent legacy = decode_legacy_event(decoded.legacy);
  if (!decoded.name && legacy.name_iid != 0)
    decoded.name = sequence.text(interned::kEventNames, legacy.name_iid);
  const uint64_t track = decoded.track.value_or(sequence.defaults.track);
  const bool is_on_legacy_thread = track == 0 && !decoded.track && sequence.thread;
  const auto owner = [&] {
    // Chrome puts async events on track 0, though their ids are those of the process that wrote them.
    if (track == 0 && sequence.thread) return *sequence.thread;
    return descriptors_.owner_of(track != 0 ? track : sequence.defaults.track);
  };
  if (legacy.phase == 'M') return add_legacy_metadata(legacy, decoded.name.value_or(""), owner(), context_);
  if (!decoded.time) return context_.builder.add_skipped(kEventsWithoutTime);

  add_extra_counters(decoded, sequence);
  if (decoded.type == track_event::kTypeCounter)
    return descriptors_.add_sample(track, *decoded.time, decoded.value, sequence);
  if (const auto step = bound_flow_step(legacy)) decoded.flows.push_back(*step);
  Event event{Event::Type::kInstant,    *decoded.time, decoded.name.value_or(""), decoded.category,
              context_.arguments.all(), decoded.flows};
  const StackId stack = is_on_legacy_thread || legacy.overrides_thread()
                            ? legacy_thread_stack(legacy.apply_to(owner()), context_)
                            : descriptors_.stack_of(track);
  if (legacy.phase != 0) return add_legacy_event(legacy, event, stack, legacy.apply_to(owner()), context_);
  if (decoded.type == track_event::kTypeBegin) {
    event.type = Event::Type::kBegin;
  } else if (decoded.type == track_event::kTypeEnd) {
    event.type = Event::Type::kEnd;
  } else if (decoded.type != track_event::kTypeInstant) {
    return context_.builder.add_skipped("track events of other types than slices, instants and counters");
  }
  context_.log.add(stack, event);
}

}  // namespace sightline::perfetto
