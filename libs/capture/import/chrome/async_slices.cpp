#include "capture/import/chrome/async_slices.h"

#include <algorithm>

#include "base/text.h"
#include "capture/import/argument_values.h"
#include "capture/import/chrome/slice_pairs.h"
#include "capture/store/cancellable_sort.h"

namespace sightline::chrome {
namespace {

// Beyond these, operations share a track: some programs put a number into each name.
constexpr size_t kAsyncNamesPerProcess = 200;
constexpr size_t kAsyncTracksPerName = 16;

bool is_legacy_step(char phase) {
  return phase == 'T' || phase == 'p';
}

}  // namespace

void AsyncSlices::add(const Event& event, ProcessId process, std::span<const Argument> arguments) {
  const bool nestable = event.phase == 'b' || event.phase == 'n' || event.phase == 'e';
  const uint64_t operation = operation_id(event, event.id, event.category, nestable ? "" : event.name);
  marks_.push_back({event.time, operation, event.name, event.category, kept_arguments_.copy(arguments),
                    process, event.phase});
}

// The format lets ids hold across processes, but many writers count from 1 in each. So the own process comes
// first. Returns a place in `open`.
std::optional<size_t> AsyncSlices::find_open(const OpenSpans& open, const Mark& mark, bool by_name) const {
  std::optional<size_t> foreign;
  for (size_t i = open.size(); i-- > open.size() - std::min(open.size(), kDeepestMatch);) {
    const Mark& begin = *spans_[open[i]].mark;
    if (by_name && begin.name != mark.name) continue;
    if (begin.process == mark.process) return i;
    if (!foreign) foreign = i;
  }
  return foreign;
}

void AsyncSlices::end_step(Span& operation, const Mark& mark) {
  if (operation.step && spans_[*operation.step].end == nullptr) spans_[*operation.step].end = &mark;
}

void AsyncSlices::match(const Mark& mark, OpenSpans& open) {
  const bool ends = mark.phase == 'e' || mark.phase == 'F';
  const std::optional<size_t> place = find_open(open, mark, ends && !mark.name.empty());
  Span* outer = place ? &spans_[open[*place]] : nullptr;
  const size_t self = spans_.size();
  if (mark.phase == 'b' || mark.phase == 'S') {
    const bool nests = mark.phase == 'b' && outer != nullptr && outer->mark->process == mark.process;
    spans_.push_back({&mark, mark.time, nests ? outer->root : self});
    open.push_back(self);
  } else if (mark.phase == 'n') {
    spans_.push_back({&mark, mark.time, outer != nullptr ? outer->root : self, &mark});
  } else if (outer == nullptr) {
    builder_.add_skipped("async ends and steps that no begin matches");
  } else if (ends) {
    outer->end = &mark;
    end_step(*outer, mark);
    open.erase(open.begin() + static_cast<ptrdiff_t>(*place));
  } else {
    // T names the time from here to the next step, and p the time since the last.
    end_step(*outer, mark);
    const int64_t since = outer->step ? spans_[*outer->step].mark->time : outer->start;
    outer->step = self;
    spans_.push_back(mark.phase == 'T' ? Span{&mark, mark.time, outer->root}
                                       : Span{&mark, since, outer->root, &mark});
  }
}

// Operations that run at once get tracks of their own, or one would look like a part of the other.
TrackId AsyncSlices::track_for(const Span& root) {
  auto& by_name = lanes_[root.mark->process];
  std::string_view name = root.mark->name;
  if (name.empty() || (by_name.size() >= kAsyncNamesPerProcess && !by_name.contains(name))) name = "Other";
  std::vector<Lane>& lanes = by_name[name];
  auto lane =
      std::find_if(lanes.begin(), lanes.end(), [&](Lane other) { return other.busy_until <= root.start; });
  if (lane == lanes.end() && lanes.size() < kAsyncTracksPerName) {
    TrackInfo info{root.mark->process, TrackKind::kAsync, rank::kAsync, "Async", std::string(name)};
    if (!lanes.empty()) info.name += concat(" (", lanes.size() + 1, ")");
    info.order =
        lanes.empty() ? static_cast<int64_t>(by_name.size()) : builder_.track_info(lanes[0].track).order;
    lane = lanes.insert(lane, {builder_.add_track(info), INT64_MIN});
  } else if (lane == lanes.end()) {
    lane = std::min_element(lanes.begin(), lanes.end(),
                            [](Lane a, Lane b) { return a.busy_until < b.busy_until; });
  }
  lane->busy_until = std::max(lane->busy_until, root.end != nullptr ? root.end->time : INT64_MAX);
  return lane->track;
}

void AsyncSlices::add_to_store(const Span& span) {
  const Mark& mark = *span.mark;
  const auto step = is_legacy_step(mark.phase) ? text_argument(mark.arguments, "step") : std::nullopt;
  const std::string step_name = step ? concat(mark.name, ": ", *step) : std::string();
  const SliceName name{
      .text = step ? step_name : mark.name, .category = mark.category, .instant = mark.phase == 'n'};
  const SliceHandle slice =
      builder_.begin_slice(span.track, name, {{span.start, span.start}, mark.arguments});
  if (span.end == nullptr) return;
  const bool has_own_end = mark.phase == 'b' || mark.phase == 'S';
  builder_.end_slice(slice, span.end->time, has_own_end ? span.end->arguments : std::span<const Argument>());
}

void AsyncSlices::finish(const Progress& progress) {
  if (!cancellable_sort(std::span(marks_), progress,
                        [](const Mark& a, const Mark& b) { return a.time < b.time; }))
    return;
  std::unordered_map<uint64_t, OpenSpans> open;
  for (const Mark& mark : marks_) {
    if (progress.cancelled) return;
    const auto entry = open.try_emplace(mark.operation).first;
    match(mark, entry->second);
    if (entry->second.empty()) open.erase(entry);
  }
  for (size_t i = 0; i < spans_.size() && !progress.cancelled; ++i) {
    Span& span = spans_[i];
    span.track = span.root == i ? track_for(span) : spans_[span.root].track;
    add_to_store(span);
  }
}

}  // namespace sightline::chrome
