#include "capture/perfetto/sequence.h"

#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// Others, such as the frames of call stacks, can be large.
bool is_used_table(uint32_t table) {
  switch (table) {
    case interned::kCategories:
    case interned::kEventNames:
    case interned::kAnnotationNames:
    case interned::kSourceLocations:
    case interned::kLogMessageBodies:
    case interned::kGraphicsContexts:
    case interned::kGpuSpecifications:
    case interned::kAnnotationStrings:
    case interned::kGpuCounterDescriptors:
      return true;
    default:
      return false;
  }
}

}  // namespace

void Sequence::clear() {
  is_valid = true;
  defaults = {};
  counter_totals.clear();
  interned_.clear();
}

void Sequence::lose_packets() {
  is_valid = false;
  latest_microseconds.reset();
  clocks.forget_incremental();
  interned_.clear();
}

void Sequence::set_defaults(std::string_view message) {
  defaults = {};
  if (const uint32_t clock = uint32_in(message, packet::kTimestampClockId); clock != 0)
    defaults.clock = clock;
  for (Field field(bytes_in(message, packet::kTrackEvent)); field.next();) {
    if (field.number() == track_event::kTrackUuid) defaults.track = field.uint();
    if (field.number() == track_event::kExtraCounterTracks) field.append_varints(defaults.counter_tracks);
    if (field.number() == track_event::kExtraDoubleCounterTracks)
      field.append_varints(defaults.double_counter_tracks);
  }
}

void Sequence::add_interned(std::string_view data) {
  for (Field field(data); field.next();) {
    if (!is_used_table(field.number())) continue;
    interned_[field.number()][uint_in(field.bytes(), interned::kIid)] = {
        field.bytes(), bytes_in(field.bytes(), interned::kValue)};
  }
}

const Sequence::Entry* Sequence::find(uint32_t table, uint64_t iid) const {
  const auto entries = interned_.find(table);
  if (entries == interned_.end()) return nullptr;
  const auto found = entries->second.find(iid);
  return found != entries->second.end() ? &found->second : nullptr;
}

std::string_view Sequence::entry(uint32_t table, uint64_t iid) const {
  const Entry* found = find(table, iid);
  return found != nullptr ? found->message : std::string_view();
}

std::string_view Sequence::text(uint32_t table, uint64_t iid) const {
  const Entry* found = find(table, iid);
  return found != nullptr ? found->text : kLostName;
}

}  // namespace sightline::perfetto
