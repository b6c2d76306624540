#include "capture/import/chrome/tracks.h"

#include "base/text.h"
#include "capture/export/notes.h"
#include "capture/import/argument_values.h"
#include "capture/timeline/clock_map.h"

namespace sightline::chrome {
namespace {

// A number is given a noun; other ids are names already.
std::string name_from_id(std::string_view noun, std::string_view id) {
  if (id.empty()) return std::string(noun);
  return parse_number<double>(id) ? concat(noun, " ", id) : std::string(id);
}

TrackInfo thread_info(ProcessId process, std::string_view tid) {
  // VulkanProfiler's name for a queue.
  if (tid.starts_with("VkQueue"))
    return {process, TrackKind::kGpuQueue, rank::kGpuQueues, "GPU", std::string(tid)};
  return {process,   TrackKind::kThread,          rank::kThreads,
          "Threads", name_from_id("Thread", tid), parse_number<uint32_t>(tid).value_or(0)};
}

}  // namespace

void Tracks::add_named_process() {
  if (const auto named = std::exchange(named_process_, std::nullopt))
    builder_.rename_process(process(named->first), named->second);
}

void Tracks::finish() {
  add_named_process();
  for (const auto& [pid, title] : titles_) {
    if (title.labels.empty()) continue;
    const std::string name = title.name.empty() ? name_from_id("Process", pid) : title.name;
    builder_.rename_process(process(pid), concat(name, " (", title.labels, ")"));
  }
}

ProcessId Tracks::process(std::string_view pid) {
  if (named_process_) add_named_process();
  const auto [entry, is_new] = processes_.try_emplace(pid);
  if (is_new) {
    entry->second =
        builder_.add_process(parse_number<uint32_t>(pid).value_or(0), name_from_id("Process", pid));
  }
  return entry->second;
}

Tracks::Thread& Tracks::thread_of(const Event& event) {
  const auto is_it = [&](uint32_t known) {
    return threads_[known].tid == event.tid && threads_[known].pid == event.pid;
  };
  if (threads_.empty() || !is_it(latest_thread_)) {
    const std::hash<std::string_view> hash;
    latest_thread_ = thread_index_.find_or_add(hash(event.pid) * 31 + hash(event.tid), is_it, [&] {
      threads_.push_back(
          {event.pid, event.tid, builder_.add_track(thread_info(process(event.pid), event.tid))});
      return static_cast<uint32_t>(threads_.size() - 1);
    });
  }
  return threads_[latest_thread_];
}

TrackId Tracks::track_of_instant(const Event& event) {
  if (event.instant_scope != 'p' && event.instant_scope != 'g') return thread(event);
  const ProcessId owner = event.instant_scope == 'g' ? builder_.system() : process(event.pid);
  const auto [entry, is_new] = instant_tracks_.try_emplace(owner);
  if (is_new)
    entry->second = builder_.add_track({owner, TrackKind::kAsync, rank::kAsync, "Async", "Instants"});
  return entry->second;
}

TrackId Tracks::counter(const Event& event, std::string_view series) {
  counter_name_ = event.name;
  if (!event.id.empty()) counter_name_.append(" [").append(event.id).append("]");
  if (series != "value" && series != event.name)
    counter_name_.append(counter_name_.empty() ? "" : " ").append(series);
  const ProcessId owner = process(event.pid);
  const auto [entry, is_new] = counters_[owner].try_emplace(counter_name_);
  if (is_new) {
    entry->second = builder_.add_track({owner, TrackKind::kCounter, rank::kCounters, "Counters",
                                        counter_name_.empty() ? std::string(series) : counter_name_});
  }
  return entry->second;
}

void Tracks::apply_metadata(const Event& event, std::span<const Argument> arguments) {
  if (apply_note(event, arguments)) return;
  if (event.name == "thread_name" || event.name == "thread_sort_index") {
    describe_thread(event, arguments);
  } else if (event.name == "process_name") {
    const std::string name = text_argument(arguments, "name").value_or("");
    add_named_process();
    if (name.empty()) return;
    named_process_ = {event.pid, name};
    titles_[event.pid].name = name;
  } else if (const auto labels = text_argument(arguments, "labels");
             labels && event.name == "process_labels") {
    titles_[event.pid].labels = *labels;
  } else if (event.name == "process_sort_index") {
    builder_.set_process_order(process(event.pid), integer_argument(arguments, "sort_index").value_or(0));
  } else {
    // The number of cores, the uptime, and whatever else a writer has to say.
    for (const Argument& argument : arguments) {
      builder_.add_fact(
          process(event.pid),
          arguments.size() == 1 ? std::string(event.name) : concat(event.name, ".", argument.key),
          value_as_text(argument.value));
    }
  }
}

void Tracks::describe_thread(const Event& event, std::span<const Argument> arguments) {
  const Thread& thread = thread_of(event);
  if (thread.is_own) return;
  TrackInfo info = builder_.track_info(thread.track);
  if (auto name = text_argument(arguments, "name"); name && !name->empty()) info.name = std::move(*name);
  info.order = integer_argument(arguments, "sort_index").value_or(info.order);
  builder_.rename_track(thread.track, info);
}

bool Tracks::apply_note(const Event& event, std::span<const Argument> arguments) {
  if (event.name == note::kTrack) {
    describe_own_track(event, arguments);
  } else if (event.name == note::kCounter) {
    describe_own_counter(event, arguments);
  } else if (event.name == note::kProcess && flag_argument(arguments, "system")) {
    named_process_.reset();
    processes_[event.pid] = builder_.system();
  } else if (event.name == note::kOrigin) {
    origin_ = clamp_time(integer_argument(arguments, "ns").value_or(0));
  } else if (event.name == note::kFact) {
    for (const auto& [key, value] : arguments)
      builder_.add_fact(process(event.pid), key, value_as_text(value));
  } else if (const auto text = text_argument(arguments, "text"); text && event.name == note::kWarning) {
    builder_.add_warning(*text);
  } else if (const auto count = integer_argument(arguments, "count");
             count > 0 && event.name == note::kLostEvents) {
    builder_.add_lost_events(static_cast<uint64_t>(*count));
  } else {
    return false;
  }
  return true;
}

// The export gave each lane a thread of its own, and says here which track they make up.
void Tracks::describe_own_track(const Event& event, std::span<const Argument> arguments) {
  TrackInfo info = note::track_from_arguments(arguments);
  const auto id = integer_argument(arguments, "track");
  if (!id || info.kind == TrackKind::kCounter) return builder_.add_skipped("damaged events");
  info.process = process(event.pid);
  Thread& thread = thread_of(event);
  thread.track = own_tracks_.try_emplace({info.process, *id}, thread.track).first->second;
  thread.is_own = true;
  builder_.rename_track(thread.track, info);
}

void Tracks::describe_own_counter(const Event& event, std::span<const Argument> arguments) {
  TrackInfo info = note::track_from_arguments(arguments);
  info.process = process(event.pid);
  info.kind = TrackKind::kCounter;
  builder_.rename_track(counter({.name = info.name, .pid = event.pid}, "value"), info);
}

}  // namespace sightline::chrome
