#include "capture/perfetto/event_log.h"

#include <algorithm>

#include "capture/export/mix_ids.h"
#include "capture/store/cancellable_sort.h"

namespace sightline::perfetto {
namespace {

// How far down a named end looks for its begin, so that ends without begins cannot take quadratic time.
constexpr size_t kNamedEndReach = 4096;
constexpr uint64_t kEventsPerReport = 4096;

bool is_end(Event::Type type) {
  return type == Event::Type::kEnd || type == Event::Type::kNamedEnd;
}

}  // namespace

Destination Destination::of_thread(Thread thread) {
  return {.owner = thread};
}

Destination Destination::beside_threads(uint32_t pid, std::string_view name) {
  return {TrackKind::kAsync, {pid, 0}, rank::kAsync, "Other tracks", std::string(name)};
}

uint64_t id_in(IdSpace space, uint64_t first, uint64_t second, std::string_view text,
               std::string_view more_text) {
  const std::hash<std::string_view> hash;
  return mix_ids({static_cast<uint64_t>(space), first, second, hash(text), hash(more_text)});
}

StackId EventLog::add_stack(Destination destination) {
  stacks_.push_back({std::move(destination), {}});
  return static_cast<StackId>(stacks_.size() - 1);
}

void EventLog::add(StackId stack, const Event& event) {
  const SliceName name{
      .text = event.name, .category = event.category, .instant = event.type == Event::Type::kInstant};
  stacks_[stack].events.push_back({event.time, event.duration, texts_.intern(name),
                                   texts_.intern(event.arguments), static_cast<uint32_t>(flows_.size()),
                                   static_cast<uint32_t>(event.flows.size()), 0, event.type});
  flows_.insert(flows_.end(), event.flows.begin(), event.flows.end());
  ++event_count_;
}

void EventLog::pair_up(std::vector<Logged>& events) {
  std::vector<uint32_t> open;
  for (uint32_t i = 0; i < events.size(); ++i) {
    const Logged& event = events[i];
    if (event.type == Event::Type::kBegin) open.push_back(i);
    if (!is_end(event.type)) continue;
    const auto last = open.rbegin() + static_cast<ptrdiff_t>(std::min(open.size(), kNamedEndReach));
    const auto begin = std::find_if(open.rbegin(), last, [&](uint32_t candidate) {
      return event.type == Event::Type::kEnd ||
             dictionary_.names[events[candidate].name].text == dictionary_.names[event.name].text;
    });
    if (begin == last) {
      builder_.add_skipped("ends of slices that have no beginning");
      continue;
    }
    events[*begin].end = i;
    open.erase(std::next(begin).base());
  }
}

TrackId EventLog::track_for(Destination& destination, const Logged& first) {
  if (destination.track) return *destination.track;
  Thread& owner = destination.owner;
  if (destination.kind == TrackKind::kThread) {
    if (owner.pid == 0) owner.pid = roster_.pid_of(owner.tid);
    if (owner.pid == 0) owner.pid = owner.tid;
    destination.name = roster_.thread_title(owner);
  }
  if (destination.name.empty()) destination.name = dictionary_.names[first.name].text;
  if (destination.name.empty()) destination.name = "Track";
  const auto [found, is_new] = tracks_.try_emplace(destination);
  if (is_new) {
    found->second = builder_.add_track({.process = roster_.process(owner.pid),
                                        .kind = destination.kind,
                                        .group_rank = destination.group_rank,
                                        .group = destination.group,
                                        .name = destination.name,
                                        .thread = owner.tid,
                                        .order = destination.order});
  }
  return found->second;
}

std::span<const FlowStep> EventLog::flows_of(const Logged& event) const {
  return std::span(flows_).subspan(event.first_flow, event.flow_count);
}

void EventLog::emit(TrackId track, const Stack& stack, const Logged& event, const Observer& observer) {
  if (event.type == Event::Type::kFlowInEnclosing || event.type == Event::Type::kFlowInNext) {
    const FlowBinding binding =
        event.type == Event::Type::kFlowInNext ? FlowBinding::kNext : FlowBinding::kEnclosing;
    for (const FlowStep step : flows_of(event)) builder_.add_flow_point(track, event.time, step, binding);
    return;
  }
  const SliceName& name = dictionary_.names[event.name];
  SliceData slice{.time = {event.time, event.time + event.duration},
                  .arguments = dictionary_.argument_sets[event.arguments],
                  .flows = flows_of(event)};
  if (event.type == Event::Type::kWhole || event.type == Event::Type::kInstant) {
    builder_.add_slice(track, name, slice);
  } else if (const SliceHandle handle = builder_.begin_slice(track, name, slice); event.end != 0) {
    const Logged& end = stack.events[event.end];
    slice.time.end = end.time;
    builder_.end_slice(handle, end.time, dictionary_.argument_sets[end.arguments]);
    for (const FlowStep step : flows_of(end)) builder_.add_flow_step(handle, end.time, step);
  }
  observer(track, stack.destination.owner, name, slice);
}

bool EventLog::finish(Progress& progress, const Observer& observer) {
  dictionary_ = std::move(texts_).finish();
  // From here on the handles are the store's.
  for (const SliceName& name : dictionary_.names) name.handle = SliceName::kUnknown;
  uint64_t done = 0;
  for (Stack& stack : stacks_) {
    const auto earlier = [](const Logged& a, const Logged& b) { return a.time < b.time; };
    if (!cancellable_sort(std::span(stack.events), progress, earlier)) return false;
    pair_up(stack.events);
    const auto first = std::find_if_not(stack.events.begin(), stack.events.end(),
                                        [](const Logged& event) { return is_end(event.type); });
    if (first == stack.events.end()) continue;
    const TrackId track = track_for(stack.destination, *first);
    for (const Logged& event : stack.events) {
      if (++done % kEventsPerReport == 0 && !(progress.report(done, event_count_) && builder_.status()))
        return false;
      if (!is_end(event.type)) emit(track, stack, event, observer);
    }
    stack.events = std::vector<Logged>();
  }
  return true;
}

}  // namespace sightline::perfetto
