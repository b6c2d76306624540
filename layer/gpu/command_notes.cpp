#include "layer/gpu/command_notes.h"

#include <bit>

namespace sightline::layer {
namespace {

// The driver may spread a multiview draw's counts over its queries in any way.
void append_statistics(const CommandNote& note, const uint64_t* values, std::string& out) {
  const auto count = static_cast<size_t>(std::popcount(note.statistics));
  const size_t stride = count + 1;
  if (values[count] == 0) return command_text::add_absence(out, command_text::Absence::kNoResult);
  std::array<uint64_t, command_text::kMostStatistics> sums{};
  for (size_t view = 0; view < note.views; ++view, values += stride) {
    for (size_t i = 0; i < count && values[count] != 0; ++i) sums[i] += values[i];
  }
  command_text::add_statistics(out, note.statistics, std::span(sums).first(count));
}

}  // namespace

CommandNotes::~CommandNotes() {
  for (auto range = ranges_.rbegin(); range != ranges_.rend(); ++range)
    range->source->give_back({&range->slots, 1});
}

uint32_t CommandNotes::add(CommandNote note, std::string_view text) noexcept {
  if (!budget_.make_room(notes_, 1, MemoryBudget::Priority::kDetail)) return kDropped;
  note.text_dropped = note.text_dropped || text.size() > command_text::kLongestText ||
                      !budget_.make_room(text_, text.size(), kArgumentsPriority);
  if (!note.text_dropped) {
    note.text_start = static_cast<uint32_t>(text_.size());
    note.text_length = static_cast<uint16_t>(text.size());
    text_.insert(text_.end(), text.begin(), text.end());
  }
  notes_.push_back(note);
  return static_cast<uint32_t>(notes_.size() - 1);
}

std::optional<CommandNotes::Query> CommandNotes::take_queries(QuerySlots& source, uint32_t count) noexcept {
  const auto latest = std::find_if(ranges_.rbegin(), ranges_.rend(),
                                   [&](const Range& range) { return range.source == &source; });
  const bool fits = latest != ranges_.rend() && latest->slots.used + count <= latest->slots.capacity;
  Range* range = fits ? &*latest : add_range(source);
  if (range == nullptr) return std::nullopt;
  SlotRange& slots = range->slots;
  const Query query{slots.pool, slots.first + slots.used,
                    range->first_value + slots.used * source.values_per_slot()};
  slots.used += count;
  return query;
}

CommandNotes::Range* CommandNotes::add_range(QuerySlots& source) noexcept {
  std::optional<SlotRange> slots;
  if (budget_.make_room(ranges_, 1, kStatisticsPriority))
    guarded([&] { slots = source.take(QuerySlots::size_after(ranges_.size()), kStatisticsPriority); });
  if (!slots) return nullptr;
  ranges_.push_back({*slots, &source, value_count_});
  value_count_ += slots->capacity * source.values_per_slot();
  return &ranges_.back();
}

void CommandNotes::write(uint32_t index, const uint64_t* values, command_text::Absence absence,
                         std::string& out) const {
  const CommandNote note = index < notes_.size() ? notes_[index] : CommandNote{.text_dropped = true};
  command_text::begin(out, note.scope, note.text_dropped);
  if (note.pipeline != 0) command_text::add_pipeline(out, note.pipeline);
  if (note.statistics == 0) {
    command_text::add_absence(out, note.absence);
  } else if (values == nullptr) {
    command_text::add_absence(out, absence);
  } else {
    append_statistics(note, values + note.first_value, out);
  }
  if (note.text_length != 0) out.append(text_.data() + note.text_start, note.text_length);
}

}  // namespace sightline::layer
