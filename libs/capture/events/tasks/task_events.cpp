#include "capture/events/tasks/task_events.h"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>

#include "base/string_map.h"
#include "base/text.h"

namespace sightline {
namespace {

class TaskReader final : public EventReader {
 public:
  explicit TaskReader(EventContext& context) : context_(context) {}

  bool add(const NamedEvent& named, Interval time) override {
    const auto& [event, texts] = named;
    if (event.kind > task_event::kGivenThreadName) return false;
    if (!texts[2].empty()) name_thread(event.thread, texts[2], event.kind == task_event::kGivenThreadName);
    if (event.kind == task_event::kCounter) {
      add_counter_value(texts[1], texts[0], time.end, std::bit_cast<double>(event.value));
    } else if (event.kind != task_event::kGivenThreadName) {
      add_sighting(named, time);
    }
    return true;
  }

  void finish() override {
    for (auto& [serial, open] : seen_open_) {
      if (open) add_task({open->event, {open->name, open->domain}}, open->time);
      open.reset();
    }
    // Vulkan calls come with the system's name for their thread, which would otherwise have the last word.
    for (const auto& [thread, name] : given_names_) context_.thread_track(thread, name);
  }

 private:
  struct OpenTask {
    PlatformEvent event;
    Interval time;
    std::string name;
    std::string domain;
  };

  void name_thread(uint32_t thread, std::string_view name, bool is_given) {
    if (is_given && (given_names_.size() < context_.history() || given_names_.contains(thread)))
      given_names_[thread] = name;
    if (is_given || !given_names_.contains(thread)) context_.thread_track(thread, name);
  }

  // The service thread writes open tasks and their own thread the ended ones, so either may come first.
  void add_sighting(const NamedEvent& named, Interval time) {
    const uint64_t serial = named.event.value >> task_event::kSerialShift;
    if (serial == 0) return add_task(named, time);
    const auto [place, is_new] = seen_open_.try_emplace(serial);
    std::optional<OpenTask>& open = place->second;
    if (!is_new && !open) return;
    if ((named.event.value & task_event::kOpen) == 0) {
      add_task(named, time);
      open.reset();
    } else if (is_new || time.end > open->time.end) {
      open = OpenTask{named.event, time, std::string(named.texts[0]), std::string(named.texts[1])};
    }
    if (seen_open_.size() > context_.history()) forget_some();
  }

  void forget_some() {
    const uint64_t newest = seen_open_.rbegin()->first;
    std::erase_if(seen_open_, [&](const auto& entry) {
      return !entry.second && newest - entry.first > context_.history() / 2;
    });
    // Each is written again while it stays open.
    while (seen_open_.size() > context_.history() / 4 * 3) seen_open_.erase(std::prev(seen_open_.end()));
  }

  void add_task(const NamedEvent& named, Interval time) {
    const auto& [event, texts] = named;
    const int64_t start = context_.start_time();
    if (time.end < start) return;
    if (event.kind == task_event::kMarker) return add_marker(named, time.end);
    Argument arguments[3] = {{"domain", texts[1]}};
    size_t count = 1;
    if ((event.value & task_event::kBeginUnknown) != 0 || time.start < start) {
      time.start = start;
      arguments[count++] = {"began_earlier", true};
    }
    if ((event.value & task_event::kOpen) != 0) arguments[count++] = {"unfinished", true};
    const SliceData slice{time, {arguments, count}};
    TimelineSink& sink = context_.sink();
    if (event.kind == task_event::kNested) {
      sink.add_slice(context_.thread_track(event.thread, {}), {texts[0], category::kTask}, slice);
    } else if (event.kind == task_event::kOverlapped) {
      sink.add_slice(domain_track(texts[1], "tasks"), {texts[0], category::kTask}, slice);
    } else {
      sink.add_slice(domain_track(texts[1], "frames"),
                     {concat("Frame ", event.subject), task_event::kFrameCategory}, slice);
    }
  }

  void add_marker(const NamedEvent& named, int64_t time) {
    const Argument domain{"domain", named.texts[1]};
    context_.sink().add_slice(
        context_.thread_track(named.event.thread, {}),
        {.text = named.texts[0], .category = task_event::kMarkerCategory, .instant = true},
        {{time, time}, {&domain, 1}});
  }

  void add_counter_value(std::string_view domain, std::string_view name, int64_t time, double value) {
    const bool is_bare = domain.empty() || domain == task_event::kHeaderDomain;
    const TrackId counter = track(counter_tracks_, TrackKind::kCounter, rank::kCounters, "Counters",
                                  is_bare ? std::string(name) : concat(domain, ": ", name));
    context_.sink().add_sample(counter, std::max(time, context_.start_time()), value);
  }

  TrackId domain_track(std::string_view domain, std::string_view what) {
    return track(domain_tracks_, TrackKind::kAsync, rank::kAsync, "Overlapped tasks and frames",
                 concat(domain, ": ", what));
  }

  TrackId track(StringMap<TrackId>& known, TrackKind kind, uint64_t group_rank, const char* group,
                const std::string& name) {
    const auto [place, is_new] = known.try_emplace(name);
    if (is_new)
      place->second = context_.sink().add_track({context_.process(), kind, group_rank, group, name});
    return place->second;
  }

  EventContext& context_;
  // By serial. Nothing once the task's slice has been added.
  std::map<uint64_t, std::optional<OpenTask>> seen_open_;
  std::map<uint32_t, std::string> given_names_;
  // The layer bounds the number of its domains and counters.
  StringMap<TrackId> domain_tracks_;
  StringMap<TrackId> counter_tracks_;
};

}  // namespace

std::unique_ptr<EventReader> make_task_reader(EventContext& context) {
  return std::make_unique<TaskReader>(context);
}

}  // namespace sightline
