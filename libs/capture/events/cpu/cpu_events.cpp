#include "capture/events/cpu/cpu_events.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "base/text.h"

namespace sightline {
namespace {

class CpuReader final : public EventReader {
 public:
  explicit CpuReader(EventContext& context) : context_(context), sink_(context.sink()) {}

  bool add(const NamedEvent& named, Interval time) override {
    switch (named.event.kind) {
      case cpu_event::kRan:
        add_turn(named, time);
        return true;
      case cpu_event::kPreempted:
        sink_.add_slice(track_of(thread_of(named), kStates), waiting_, {time});
        return true;
      case cpu_event::kNotRecorded:
        add_gap(named, time);
        return true;
      case cpu_event::kStackFrame:
        add_stack_frame(named, time);
        return true;
      case cpu_event::kThreadLoad:
        add_thread_load(named, time);
        return true;
      case cpu_event::kCoreLoad:
        add_core_load(named.event, time);
        return true;
      default:
        return false;
    }
  }

  void finish() override {
    for (auto& [id, thread] : threads_) write_held_loads(thread, 0);
  }

 private:
  enum ThreadTrack : uint8_t { kStates, kStacks, kRunning, kWaiting, kThreadTracks };

  struct Load {
    Interval time;
    int64_t running = 0;
    int64_t waiting = 0;

    int64_t unexplained() const { return time.duration() - running - waiting; }
  };

  struct Thread {
    uint32_t id = 0;
    std::string name;
    std::array<std::optional<TrackId>, kThreadTracks> tracks;
    // The latest loads, since the next may bring a wait that began in them.
    std::vector<Load> held;
    bool knows_waits = false;
    std::optional<int64_t> written_until;
  };

  struct Core {
    std::optional<TrackId> turns;
    std::optional<TrackId> load;
    std::optional<int64_t> written_until;
  };

  static constexpr uint32_t kMostCores = 8192;
  static constexpr size_t kMostHeldLoads = 8;

  TrackInfo describe(const Thread& thread, ThreadTrack which) {
    TrackInfo info{.process = context_.process(),
                   .name = concat(thread.name, thread.name.empty() ? "" : " ", thread.id),
                   .thread = thread.id};
    if (which == kStates || which == kStacks) {
      info.kind = which == kStates ? TrackKind::kThreadStates : TrackKind::kStackSamples;
      info.group_rank = rank::kThreads + 1 + which;
      info.group = which == kStates ? "Thread states" : "Sampled call stacks";
      return info;
    }
    info.kind = TrackKind::kCounter;
    info.group_rank = rank::kThreads + 3;
    info.group = "Thread load";
    info.name += which == kRunning ? " running" : " waiting for a core";
    info.order = int64_t{thread.id} * kThreadTracks + which;
    info.unit = "%";
    info.looks_back = true;
    return info;
  }

  TrackId track_of(Thread& thread, ThreadTrack which) {
    if (!thread.tracks[which]) thread.tracks[which] = sink_.add_track(describe(thread, which));
    return *thread.tracks[which];
  }

  Thread& thread_of(const NamedEvent& named) {
    if (threads_.size() >= context_.history() && !threads_.contains(named.event.thread)) {
      // The first threads of a program are those that last.
      const auto newest = std::prev(threads_.end());
      write_held_loads(newest->second, 0);
      threads_.erase(newest);
    }
    Thread& thread = threads_[named.event.thread];
    thread.id = named.event.thread;
    if (named.texts[0].empty() || named.texts[0] == thread.name) return thread;
    thread.name = named.texts[0];
    for (const ThreadTrack which : {kStates, kStacks, kRunning, kWaiting}) {
      if (thread.tracks[which]) sink_.rename_track(*thread.tracks[which], describe(thread, which));
    }
    return thread;
  }

  void add_turn(const NamedEvent& named, Interval time) {
    const PlatformEvent& event = named.event;
    if (event.subject >= kMostCores) return sink_.add_lost_events(1);
    std::optional<TrackId>& track = cores_[event.subject].turns;
    if (!track) {
      track = sink_.add_track({.process = context_.process(),
                               .kind = TrackKind::kCpuCore,
                               .group_rank = rank::kCpuCores,
                               .group = "CPU cores",
                               .name = concat("CPU ", event.subject),
                               .order = event.subject});
    }
    const Argument tid{"tid", int64_t{event.thread}};
    if (event.value == 1) return sink_.add_slice(*track, own_thread_, {time, {&tid, 1}});
    Thread& thread = thread_of(named);
    sink_.add_slice(*track, {thread.name.empty() ? "(no name)" : std::string_view(thread.name), "sched"},
                    {time, {&tid, 1}});
    const Argument core{"core", int64_t{event.subject}};
    sink_.add_slice(track_of(thread, kStates), running_, {time, {&core, 1}});
  }

  void add_gap(const NamedEvent& named, Interval time) {
    const Argument count{"records", static_cast<int64_t>(std::min<uint64_t>(named.event.value, INT64_MAX))};
    sink_.add_slice(track_of(thread_of(named), kStates), {"Not recorded", category::kLost},
                    {time, {&count, named.event.value != 0 ? 1U : 0U}});
  }

  void add_stack_frame(const NamedEvent& named, Interval time) {
    const Argument arguments[] = {{"module", named.texts[2]},
                                  {"samples", time.duration() / std::max<int64_t>(1, named.event.subject)}};
    sink_.add_slice(track_of(thread_of(named), kStacks), {named.texts[1], "sample"}, {time, arguments});
  }

  // The kernel counts a wait when it ends, so what does not fit into its interval is moved back.
  void add_thread_load(const NamedEvent& named, Interval time) {
    Thread& thread = thread_of(named);
    std::vector<Load>& held = thread.held;
    time.start = std::max(time.start,
                          !held.empty() ? held.back().time.end : thread.written_until.value_or(time.start));
    if (time.end <= time.start) return;
    held.push_back({time, static_cast<int64_t>(std::min<uint64_t>(named.event.value, time.duration()))});
    thread.knows_waits = named.event.subject != cpu_event::kUnknownWait;
    int64_t left = thread.knows_waits ? int64_t{named.event.subject} * 1000 : 0;
    for (size_t i = held.size(); left != 0 && i-- > 0;) {
      const int64_t within = std::min(left, held[i].unexplained());
      held[i].waiting += within;
      const int64_t start = held[i].time.start;
      const int64_t gap = start - (i != 0 ? held[i - 1].time.end : thread.written_until.value_or(start));
      const int64_t before = std::min(left - within, gap);
      if (before != 0)
        held.insert(held.begin() + static_cast<ptrdiff_t>(i), {{start - before, start}, 0, before});
      left -= within + before;
    }
    write_held_loads(thread, kMostHeldLoads);
  }

  void write_held_loads(Thread& thread, size_t kept) {
    for (; thread.held.size() > kept; thread.held.erase(thread.held.begin()))
      write_load(thread, thread.held.front());
  }

  void write_load(Thread& thread, const Load& load) {
    for (const ThreadTrack which : {kRunning, kWaiting}) {
      if (which == kWaiting && !thread.knows_waits) continue;
      const TrackId track = track_of(thread, which);
      const auto part = static_cast<double>(which == kRunning ? load.running : load.waiting);
      if (thread.written_until != load.time.start) sink_.add_sample(track, load.time.start, 0);
      sink_.add_sample(track, load.time.end, 100 * part / static_cast<double>(load.time.duration()));
    }
    thread.written_until = load.time.end;
  }

  void add_core_load(const PlatformEvent& event, Interval time) {
    if (event.subject >= kMostCores) return sink_.add_lost_events(1);
    Core& core = cores_[event.subject];
    if (core.written_until && time.end <= *core.written_until) return;
    const double percent = static_cast<double>(std::min<uint64_t>(event.value, 1000)) / 10;
    if (!core.load) {
      core.load = sink_.add_track({.process = context_.process(),
                                   .kind = TrackKind::kCounter,
                                   .group_rank = rank::kThreads + 4,
                                   .group = "Core load, all processes",
                                   .name = concat("CPU ", event.subject, " load"),
                                   .order = event.subject,
                                   .unit = "%",
                                   .looks_back = true});
      sink_.add_sample(*core.load, time.start, percent);
    }
    sink_.add_sample(*core.load, time.end, percent);
    core.written_until = time.end;
  }

  EventContext& context_;
  TimelineSink& sink_;
  std::map<uint32_t, Thread> threads_;
  std::map<uint32_t, Core> cores_;
  SliceName running_{"Running", "sched.state"};
  SliceName waiting_{"Waiting for a core", "sched.state"};
  SliceName own_thread_{"Sightline (profiler)", "sched.sightline"};
};

}  // namespace

std::unique_ptr<EventReader> make_cpu_reader(EventContext& context) {
  return std::make_unique<CpuReader>(context);
}

}  // namespace sightline
