#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/string_map.h"
#include "capture/import/chrome/event.h"
#include "capture/store/hash_index.h"
#include "capture/store/store_builder.h"

namespace sightline::chrome {

// The processes, threads and counters of a trace, made on first use and described by its metadata events.
class Tracks {
 public:
  explicit Tracks(StoreBuilder& builder) : builder_(builder) {}

  ProcessId process(std::string_view pid);
  TrackId thread(const Event& event) { return thread_of(event).track; }
  // By the instant's scope: its thread, its process or the whole system.
  TrackId track_of_instant(const Event& event);
  TrackId counter(const Event& event, std::string_view series);

  void apply_metadata(const Event& event, std::span<const Argument> arguments);
  void finish();
  // To be added to the times of the events that follow.
  int64_t origin() const { return origin_; }
  // Sightline wrote the file.
  bool has_own_tracks() const { return !own_tracks_.empty(); }

 private:
  struct Thread {
    std::string_view pid;
    std::string_view tid;
    TrackId track = 0;
    bool is_own = false;
  };

  struct Title {
    std::string name;
    std::string labels;
  };

  void add_named_process();
  Thread& thread_of(const Event& event);
  void describe_thread(const Event& event, std::span<const Argument> arguments);
  // False if the event is not one of the notes in Sightline's own exports.
  bool apply_note(const Event& event, std::span<const Argument> arguments);
  void describe_own_track(const Event& event, std::span<const Argument> arguments);
  void describe_own_counter(const Event& event, std::span<const Argument> arguments);

  StoreBuilder& builder_;
  std::unordered_map<std::string_view, ProcessId> processes_;
  // A pid and its name. It waits, since the next event may say that it stands for the whole system.
  std::optional<std::pair<std::string_view, std::string>> named_process_;
  // By pid. The parts come in either order, so finish() joins them.
  std::map<std::string_view, Title> titles_;
  std::vector<Thread> threads_;
  HashIndex thread_index_;
  // Events mostly come in runs of one thread.
  uint32_t latest_thread_ = 0;
  std::map<ProcessId, TrackId> instant_tracks_;
  std::map<ProcessId, StringMap<TrackId>> counters_;
  std::string counter_name_;
  std::map<std::pair<ProcessId, int64_t>, TrackId> own_tracks_;
  int64_t origin_ = 0;
};

}  // namespace sightline::chrome
