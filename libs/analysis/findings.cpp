#include "analysis/findings.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/frame_statistics.h"
#include "analysis/pacing.h"
#include "analysis/run_verdict.h"
#include "analysis/slice_totals.h"
#include "base/text.h"

namespace sightline {
namespace {

constexpr size_t kLeastFramesForHabit = 8;
constexpr int64_t kNoticeableTime = 1'000'000;

double share_of_frame(const Frame& frame, int64_t ns) {
  return static_cast<double>(ns) / static_cast<double>(frame.cpu.duration());
}

// Ordinary frames of which the layer timed both sides. A log's figures are too loosely defined for these
// rules.
bool is_examined(const Frame& frame) {
  return is_ordinary(frame) && !frame.logged && frame.cpu.duration() > 0 && frame.gpu && frame.gpu_busy;
}

// Something that most frames do, and the one among them where it is of the median size.
struct Habit {
  size_t place = 0;
  int64_t size = 0;
  std::string extent;
};

std::optional<Habit> find_habit(std::span<const Frame> frames,
                                const std::function<std::optional<int64_t>(size_t place)>& size_in) {
  std::vector<std::pair<int64_t, size_t>> sizes;
  size_t examined = 0;
  for (size_t i = 0; i < frames.size(); ++i) {
    if (!is_examined(frames[i])) continue;
    ++examined;
    if (const std::optional<int64_t> size = size_in(i)) sizes.emplace_back(*size, i);
  }
  if (sizes.size() < kLeastFramesForHabit || 2 * sizes.size() <= examined) return std::nullopt;
  const size_t typical = index_of_median(sizes);
  return Habit{typical, *size_in(typical),
               concat("In ", sizes.size(), " of ", count_of(examined, "frame"), ", ")};
}

Evidence whole_of(const Frame& frame) {
  return {{std::min(frame.cpu.start, frame.gpu->start), std::max(frame.cpu.end, frame.gpu->end)}};
}

std::optional<Finding> find_turns(std::span<const Frame> frames) {
  const auto habit = find_habit(frames, [&](size_t place) -> std::optional<int64_t> {
    const Frame& frame = frames[place];
    if (!frame.cpu_busy || frame.paced_by_display) return std::nullopt;
    const double cpu = share_of_frame(frame, *frame.cpu_busy);
    const double gpu = share_of_frame(frame, *frame.gpu_busy);
    const double blocked = 1 - cpu - share_of_frame(frame, frame.sleep.value_or(0));
    // Each has a real part, together they fill the frame, and the CPU is blocked for all of the GPU's.
    const bool alternate = std::min(cpu, gpu) >= 0.2 && cpu + gpu >= 0.8 && blocked >= 0.85 * gpu;
    return alternate ? std::optional(frame.cpu.duration()) : std::nullopt;
  });
  if (!habit) return std::nullopt;
  const Frame& frame = frames[habit->place];
  return Finding{
      "taking_turns",
      "The CPU and the GPU take turns",
      concat(habit->extent, "each waits while the other works: typically ", format_duration(*frame.cpu_busy),
             " of CPU, then ", format_duration(*frame.gpu_busy), " of GPU. Overlapped, a frame of ",
             format_duration(frame.cpu.duration()), " could take ",
             format_duration(std::max(*frame.cpu_busy, *frame.gpu_busy)), "."),
      "Keep two frames in flight: wait for an earlier frame's fence, not for the one just submitted.",
      whole_of(frame),
      frame.number};
}

std::optional<Finding> find_gpu_gaps(const Track& track) {
  const std::vector<Frame>& frames = track.frames;
  const bool by_submit = delimiter_of(track) == Role::kSubmit;
  const auto habit = find_habit(frames, [&](size_t place) -> std::optional<int64_t> {
    const Frame& frame = frames[place];
    // A program that is held back on purpose, or hardly uses the GPU, loses nothing by the gaps.
    if (frame.paced_by_display || share_of_frame(frame, *frame.gpu_busy) < 0.1) return std::nullopt;
    int64_t gap = frame.submits > 1 ? frame.gpu->duration() - *frame.gpu_busy : 0;
    if (by_submit && place + 1 < frames.size() && frames[place + 1].gpu &&
        verdict_of(frame) != Verdict::kIdle)
      gap = frames[place + 1].gpu->start - frame.gpu->end;
    // Another frame's work may fill the gap, but not in a frame that is mostly idle on the GPU.
    gap = std::min(gap, frame.cpu.duration() - *frame.gpu_busy);
    return gap >= kNoticeableTime && share_of_frame(frame, gap) >= 0.25 ? std::optional(gap) : std::nullopt;
  });
  if (!habit) return std::nullopt;
  const Frame& frame = frames[habit->place];
  Evidence evidence = whole_of(frame);
  if (by_submit) evidence.time.end = std::max(evidence.time.end, frames[habit->place + 1].gpu->end);
  return Finding{
      "gpu_idle",
      "The GPU idles between submits",
      concat(habit->extent, "the GPU runs out of work before the next submit: typically for ",
             format_duration(habit->size), ", ", percent_text(share_of_frame(frame, habit->size)),
             " of the frame."),
      "Record the next batch before the last one ends, and remove waits and slow CPU work between submits.",
      evidence,
      frame.number};
}

std::optional<Finding> find_small_submits(const Track& track) {
  constexpr uint32_t kManyInFrame = 20;
  constexpr size_t kManyInAll = 500;
  constexpr int64_t kSmallWork = 100'000;
  const bool by_submit = delimiter_of(track) == Role::kSubmit;
  if (by_submit && track.frames.size() < kManyInAll) return std::nullopt;
  const auto habit = find_habit(track.frames, [&](size_t place) -> std::optional<int64_t> {
    const Frame& frame = track.frames[place];
    const bool many = by_submit ? frame.cpu.duration() <= kNoticeableTime : frame.submits >= kManyInFrame;
    const int64_t each = *frame.gpu_busy / std::max(1U, frame.submits);
    return many && each < kSmallWork ? std::optional(each) : std::nullopt;
  });
  if (!habit) return std::nullopt;
  const Frame& frame = track.frames[habit->place];
  return Finding{"small_submits",
                 "Very many small submits",
                 concat(habit->extent,
                        by_submit ? concat("the next submit follows within a millisecond, and each")
                                  : concat("there are typically ", frame.submits, " submits, and each"),
                        " gives the GPU about ", format_duration(habit->size), " of work."),
                 "Each submit has a fixed cost in the driver: gather command buffers into a few submits.",
                 whole_of(frame),
                 frame.number};
}

// The calls of one role that the frames' own threads make once the program has settled. Other threads may
// compile and wait as they like.
struct CallsInFrames {
  uint64_t count = 0;
  int64_t ns = 0;
  int64_t longest_ns = -1;
  SliceRef longest;
  size_t longest_place = 0;

  void merge(const CallsInFrames& other) {
    count += other.count;
    add_saturating(ns, other.ns);
    if (other.longest_ns <= longest_ns) return;
    longest_ns = other.longest_ns;
    longest = other.longest;
    longest_place = other.longest_place;
  }
  bool matters() const { return count >= 3 || ns >= kNoticeableTime; }
};

struct StallingCalls {
  CallsInFrames idle_waits;
  CallsInFrames compiles;
  bool has_calls = false;
};

// Uploads before the first real frame are frames too where submits delimit, and the last holds the teardown.
std::optional<size_t> settled_frame_at(const Track& track, int64_t time) {
  const uint64_t last_of_startup = delimiter_of(track) == Role::kSubmit ? 8 : 2;
  const auto frame = std::partition_point(track.frames.begin(), track.frames.end() - 1,
                                          [&](const Frame& earlier) { return earlier.cpu.end <= time; });
  const bool settled = frame + 1 != track.frames.end() && frame->cpu.start <= time && is_ordinary(*frame) &&
                       frame->number > last_of_startup;
  return settled ? std::optional<size_t>(frame - track.frames.begin()) : std::nullopt;
}

StallingCalls stalling_calls(const Store& store, const Track& frames, std::span<const Role> roles) {
  StallingCalls all;
  const Role delimiter = delimiter_of(frames);
  for (TrackId id = 0; id < store.tracks().size(); ++id) {
    const Track& track = store.tracks()[id];
    if (track.info.kind != TrackKind::kThread || track.info.process != frames.info.process) continue;
    StallingCalls own;
    bool delimits = false;
    for (uint32_t r = 0; r < track.rows.size(); ++r) {
      const Row& row = track.rows[r];
      for (size_t i = 0; i < row.size(); ++i) {
        const Role role = roles[row.name(i)];
        delimits |= role == delimiter;
        if (role != Role::kIdleWait && role != Role::kCompileCall) continue;
        const std::optional<size_t> place = settled_frame_at(frames, row.time(i).start);
        const int64_t ns = row.time(i).duration();
        if (place)
          (role == Role::kIdleWait ? own.idle_waits : own.compiles).merge({1, ns, ns, {id, r, i}, *place});
      }
    }
    if (!delimits) continue;
    all.has_calls = true;
    all.idle_waits.merge(own.idle_waits);
    all.compiles.merge(own.compiles);
  }
  return all;
}

// The slice inside a call that names its pipeline, or else the call.
SliceRef named_part_of(const Store& store, SliceRef call, std::span<const Role> roles) {
  const std::vector<Row>& rows = store.tracks()[call.track].rows;
  if (call.row + 1 == rows.size()) return call;
  const Row& below = rows[call.row + 1];
  const size_t first = below.first_starting_at(store.time(call).start);
  const size_t last = below.first_starting_at(store.time(call).end);
  if (first >= last) return call;
  const size_t longest = below.longest(first, last);
  return roles[below.name(longest)] == Role::kCompile ? SliceRef{call.track, call.row + 1, longest} : call;
}

}  // namespace

std::optional<std::vector<Finding>> find_findings(const Store& store, const Track& frames) {
  std::vector<Finding> findings;
  // Taking turns leaves the GPU idle, and is the better way to say so.
  const std::optional<Finding> turns = find_turns(frames.frames);
  for (const auto& habit : {turns ? turns : find_gpu_gaps(frames), find_small_submits(frames)}) {
    if (habit) findings.push_back(*habit);
  }
  const std::vector<Role> roles = roles_of_names(store);
  const StallingCalls stalls = stalling_calls(store, frames, roles);
  const auto add = [&](std::string_view key, std::string_view title, const CallsInFrames& calls,
                       std::string_view advice) {
    if (!calls.matters()) return;
    const SliceRef slice = named_part_of(store, calls.longest, roles);
    const Frame& frame = frames.frames[calls.longest_place];
    findings.push_back(
        {key,
         title,
         concat(count_of(calls.count, "call"), " after start-up took ", format_duration(calls.ns),
                " on the thread that drives the frames. The longest took ", format_duration(calls.longest_ns),
                ": ", store.name(slice).text, "."),
         advice,
         {{frame.cpu.start, std::max(frame.cpu.end, store.time(slice).end)}, slice},
         frame.number});
  };
  add("wait_idle", "Wait-idle calls inside frames", stalls.idle_waits,
      "Each drains the GPU: wait for the fence or timeline value of just the work that you need.");
  add("pipeline_creation", "Pipelines are created inside frames", stalls.compiles,
      "Create them while loading or on another thread, and keep a VkPipelineCache between runs.");
  const size_t examined = std::count_if(frames.frames.begin(), frames.frames.end(), is_examined);
  if (findings.empty() && (examined < kLeastFramesForHabit || !stalls.has_calls)) return std::nullopt;
  return findings;
}

}  // namespace sightline
