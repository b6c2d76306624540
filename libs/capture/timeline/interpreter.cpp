#include "capture/timeline/interpreter.h"

#include <algorithm>

#include "base/text.h"

namespace sightline {
namespace {

constexpr size_t kStreamHistory = 4096;

struct ZoneTrack {
  TrackKind kind;
  std::string_view name;
  std::string_view category;
};

// By ZoneKind.
constexpr ZoneTrack kZoneTracks[kZoneKinds] = {
    {TrackKind::kBatches, "Batches", category::kBatch},
    {TrackKind::kQueueLabels, "Queue labels", category::kLabel},
    {TrackKind::kLabels, "Labels", category::kLabel},
    {TrackKind::kPasses, "Passes", category::kPass},
    {TrackKind::kCommands, "Commands", category::kCommand},
};

std::string_view queue_type(uint32_t flags) {
  // VkQueueFlagBits, from the most capable down.
  constexpr std::pair<uint32_t, std::string_view> kTypes[] = {
      {0x1, "graphics"}, {0x2, "compute"}, {0x20, "video decode"}, {0x40, "video encode"}, {0x4, "transfer"}};
  for (const auto& [bit, type] : kTypes) {
    if ((flags & bit) != 0) return type;
  }
  return "other";
}

Delimiter delimiter_of(const meta::Start& start) {
  if (start.delimiter == meta::DELIMITER_PRESENT) return Delimiter::kPresent;
  return start.delimiter == meta::DELIMITER_SUBMIT ? Delimiter::kSubmit : Delimiter::kAuto;
}

}  // namespace

Interpreter::Interpreter(TimelineSink& sink, Source source)
    : sink_(sink), history_(source == Source::kStream ? kStreamHistory : SIZE_MAX), cpu_clock_(history_) {}

ProcessId Interpreter::process() {
  if (!process_)
    process_ = sink_.add_process(start_.pid, start_.program.empty() ? "unknown" : start_.program);
  return *process_;
}

const Interpreter::Function& Interpreter::function(uint16_t id) {
  if (id >= functions_.size() || !functions_[id]) add_function({.id = id, .name = "(name lost)"});
  return *functions_[id];
}

Interpreter::Device& Interpreter::device(uint32_t id) {
  Device& found = devices_.try_emplace(id, history_).first->second;
  found.description.id = id;
  return found;
}

Interpreter::Queue& Interpreter::queue(uint32_t id) {
  Queue& found = queues_.try_emplace(id, history_).first->second;
  found.description.id = id;
  return found;
}

void Interpreter::add_metadata(const meta::Metadata& metadata) {
  for (const meta::CpuClockSample& sample : metadata.cpu_clock) {
    cpu_clock_.add(sample.ticks, sample.monotonic_ns);
    cpu_clock_.set_rate(sample.ns_per_tick);
  }
  if (metadata.start) add_start(*metadata.start);
  for (const meta::Function& description : metadata.functions) add_function(description);
  for (const meta::Device& description : metadata.devices) add_device(description);
  for (const meta::Queue& description : metadata.queues) add_queue(description);
  for (const meta::GpuClockSample& sample : metadata.gpu_clock) {
    device(sample.device).aligner.add_calibration(sample.gpu_ticks, sample.monotonic_ns, sample.deviation_ns);
  }
  for (const meta::Loss& loss : metadata.losses) add_loss(loss);
  for (const std::string& warning : metadata.warnings) sink_.add_warning(warning);
  // A program that makes a new instance carries on after an End.
  end_ = metadata.end;
}

void Interpreter::add_start(const meta::Start& start) {
  // A capture that had to wait for its first frame has a second Start, with the time when it did begin.
  if (std::exchange(start_, start).pid != 0) return;
  std::string command;
  for (const std::string& word : start.command_line) command += (command.empty() ? "" : " ") + word;
  if (!command.empty()) sink_.add_fact(process(), "Command", command);
  sink_.add_fact(process(), "Capture", concat(start.mode, ", ", start.detail, " detail"));
}

void Interpreter::add_function(const meta::Function& description) {
  if (description.id > UINT16_MAX) return;
  if (description.id >= functions_.size()) functions_.resize(description.id + 1);
  auto added = std::make_unique<Function>(Function{description, {}, {}});
  added->call_name = {added->description.name, category::kApi};
  added->command_name = {added->description.name, category::kCommand};
  functions_[description.id] = std::move(added);
}

void Interpreter::add_device(const meta::Device& description) {
  Device& added = device(description.id);
  added.description = description;
  added.aligner.set_period(description.ns_per_gpu_tick);
  sink_.add_fact(process(), "GPU", concat(description.name, ", ", description.driver));
}

void Interpreter::add_queue(const meta::Queue& description) {
  Queue& added = queue(description.id);
  added.description = description;
  for (size_t kind = 0; kind < kZoneKinds; ++kind) {
    if (added.tracks[kind]) sink_.rename_track(*added.tracks[kind], describe_track(added, ZoneKind(kind)));
  }
}

void Interpreter::add_loss(const meta::Loss& loss) {
  if (loss.total_events <= lost_events_) return;
  const uint64_t count = loss.total_events - lost_events_;
  lost_events_ = loss.total_events;
  sink_.add_lost_events(count);
  if (loss.end_ticks == 0) return;
  if (!loss_track_)
    loss_track_ =
        sink_.add_track({process(), TrackKind::kLostEvents, rank::kFrames, "Frames", "Lost events"});
  const int64_t end = cpu_clock_.convert(loss.end_ticks);
  const int64_t start = loss.begin_ticks == 0 ? end : std::min(end, cpu_clock_.convert(loss.begin_ticks));
  const Argument argument{"events", static_cast<int64_t>(count)};
  sink_.add_slice(*loss_track_, {"Events lost", category::kLost}, {{start, end}, {&argument, 1}});
}

TrackId Interpreter::thread_track(uint32_t thread, std::string_view name) {
  const auto [found, is_new] = threads_.try_emplace(thread);
  Thread& known = found->second;
  if (!is_new && known.name == name) return known.track;
  known.name = name;
  const TrackInfo info{process(),     TrackKind::kThread,        rank::kThreads,
                       "CPU threads", concat(name, " ", thread), thread};
  if (is_new) {
    known.track = sink_.add_track(info);
  } else {
    sink_.rename_track(known.track, info);
  }
  return known.track;
}

void Interpreter::add_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls) {
  const TrackId track = thread_track(thread, thread_name);
  for (const Call& call : calls) {
    const int64_t start = cpu_clock_.convert(call.start);
    SliceData slice{{start, std::max(start, cpu_clock_.convert(call.end))}};
    if (call.submission != 0) {
      arguments_ = {{"submission", static_cast<int64_t>(call.submission)}};
      slice.arguments = arguments_;
      slice.flow_out = call.submission;
    }
    sink_.add_slice(track, function(call.function).call_name, slice);
  }
}

FrameBuilder& Interpreter::frames_of(Device& device) {
  if (!device.frames) {
    const int64_t start = cpu_clock_.convert(std::max(start_.ticks, device.description.created_ticks));
    device.frames.emplace(
        FrameBuilder::Settings{delimiter_of(start_), start, history_},
        [this, &device](uint32_t series, const Frame& frame) { add_frame(device, series, frame); });
  }
  return *device.frames;
}

void Interpreter::add_marks(std::span<const Mark> marks) {
  for (const Mark& mark : marks) {
    if (mark.kind == MarkKind::kBatch) {
      add_batch(mark);
    } else {
      const int64_t waited = scale_ticks(static_cast<int64_t>(mark.waited), cpu_clock_.rate());
      frames_of(device(mark.device)).add_delimiter(mark, cpu_clock_.convert(mark.ticks), waited);
    }
  }
}

void Interpreter::add_batch(const Mark& mark) {
  Device& owner = device(mark.device);
  if ((mark.flags & Mark::kUntimed) != 0) {
    if (!std::exchange(owner.warned_of_untimed, true)) {
      sink_.add_warning(concat("Some batches on ", owner.description.name,
                               " have no GPU times; they are shown without length, at their submit."));
    }
    return frames_of(owner).add_batch(mark, std::nullopt);
  }
  Queue& target = queue(mark.subject);
  Interval bounds{cpu_clock_.convert(mark.ticks), cpu_clock_.convert(mark.seen)};
  // If its predecessor was moved later, it has to move too, rather than shrink.
  if (!target.clock.empty() && mark.gpu_begin >= target.end_ticks) {
    bounds.start = std::max(bounds.start, target.clock.convert(target.end_ticks));
  }
  target.end_ticks = mark.gpu_end;
  const auto [time, estimated] = owner.aligner.place(mark.gpu_begin, mark.gpu_end, bounds);
  target.clock.set_rate(owner.aligner.period());
  target.clock.add(mark.gpu_begin, time.start);
  target.clock.add(mark.gpu_end, time.end);
  if (estimated) {
    target.estimated.push_back(mark.submission);
    if (target.estimated.size() > history_) target.estimated.pop_front();
    if (!std::exchange(owner.warned_of_estimate, true)) {
      sink_.add_warning(concat("The alignment of GPU and CPU times on ", owner.description.name,
                               " is estimated: the driver's clock calibration is missing or contradicts the "
                               "order of events. GPU durations are still measured."));
    }
  }
  const int64_t start = target.clock.convert(mark.gpu_begin);
  frames_of(owner).add_batch(mark, Interval{start, std::max(start, target.clock.convert(mark.gpu_end))});
}

TrackInfo Interpreter::describe_track(const Queue& queue, ZoneKind kind) {
  const meta::Queue& description = queue.description;
  std::string group =
      concat("GPU ", queue_type(description.flags), " queue ", description.family, ".", description.index);
  if (!description.name.empty()) group += concat(" · ", description.name);
  if (devices_.size() > 1) group += concat(" · device ", description.device);
  const ZoneTrack& track = kZoneTracks[static_cast<size_t>(kind)];
  return {process(), track.kind, rank::kGpuQueues + description.id, group, std::string(track.name)};
}

void Interpreter::add_zones(std::span<const NamedZone> zones) {
  Queue* current = nullptr;
  for (const NamedZone& named : zones) {
    if (static_cast<size_t>(named.zone.kind) >= kZoneKinds) continue;
    if (current == nullptr || current->description.id != named.zone.queue) current = &queue(named.zone.queue);
    add_zone(*current, named);
  }
}

void Interpreter::add_zone(Queue& queue, const NamedZone& named) {
  const Zone& zone = named.zone;
  const auto kind = static_cast<size_t>(zone.kind);
  // Without its batch's mark, which a full pool or a damaged chunk can cost, a zone has no place in time.
  if ((zone.flags & Zone::kAtSubmit) == 0 && queue.clock.empty()) return sink_.add_lost_events(1);
  ClockMap& clock = (zone.flags & Zone::kAtSubmit) != 0 ? cpu_clock_ : queue.clock;
  const bool untimed = (zone.flags & (Zone::kUntimed | Zone::kAtSubmit)) != 0;
  const int64_t start = clock.convert(zone.begin);
  SliceData slice{{start, untimed ? start : std::max(start, clock.convert(zone.end))}};

  const SliceName own_name{named.name, kZoneTracks[kind].category};
  const SliceName* name = &own_name;
  arguments_.clear();
  const auto add_if_set = [&](std::string_view key, size_t place) {
    if (zone.arguments[place] != 0) arguments_.push_back({key, int64_t{zone.arguments[place]}});
  };
  if (zone.kind == ZoneKind::kCommand) {
    const Function& called = function(zone.function);
    name = &called.command_name;
    const auto& keys = called.description.argument_names;
    for (size_t i = 0; i < std::min(keys.size(), zone.arguments.size()); ++i) {
      const bool is_signed = (called.description.signed_arguments >> i & 1) != 0;
      arguments_.push_back(
          {keys[i], is_signed ? int64_t{static_cast<int32_t>(zone.arguments[i])} : zone.arguments[i]});
    }
  } else if (zone.kind == ZoneKind::kPass) {
    add_if_set("draws", kPassDraws);
    add_if_set("commands", kPassOtherCommands);
    add_if_set("width", kPassWidth);
    add_if_set("height", kPassHeight);
  } else if (zone.kind == ZoneKind::kBatch) {
    slice.flow_in = uint64_t{zone.arguments[kSubmissionHigh]} << 32 | zone.arguments[kSubmissionLow];
    arguments_.push_back({"submission", static_cast<int64_t>(slice.flow_in)});
    add_if_set("command_buffers", kBatchBuffers);
    add_if_set("draws", kBatchDraws);
    add_if_set("dispatches", kBatchDispatches);
    if (std::binary_search(queue.estimated.begin(), queue.estimated.end(), slice.flow_in)) {
      arguments_.push_back({"estimated_alignment", true});
    }
  }
  if (untimed) arguments_.push_back({"untimed", true});
  if (!untimed && (zone.flags & Zone::kCoarse) != 0) arguments_.push_back({"coarse", true});
  slice.arguments = arguments_;

  if (!queue.tracks[kind]) queue.tracks[kind] = sink_.add_track(describe_track(queue, zone.kind));
  sink_.add_slice(*queue.tracks[kind], *name, slice);
}

void Interpreter::add_frame(Device& device, uint32_t series, const Frame& frame) {
  auto& tracks = device.frame_tracks[series];
  const auto track = [&](bool gpu_side) {
    std::optional<TrackId>& known = tracks[gpu_side ? 1 : 0];
    if (!known) {
      std::string name = gpu_side ? "GPU" : "CPU";
      if (series == FrameBuilder::kSubmitSeries) name += ", by submit";
      if (series > 1) name += concat(", window ", series);
      if (devices_.size() > 1) name += concat(", device ", device.description.id);
      const TrackKind kind = gpu_side ? TrackKind::kGpuFrames : TrackKind::kFrames;
      known = sink_.add_track({process(), kind, rank::kFrames, "Frames", name, 0, series});
    }
    return *known;
  };
  arguments_ = frame_arguments(frame);
  const std::string name = concat("Frame ", frame.number);
  sink_.add_frame(track(false), frame);
  sink_.add_slice(track(false), {name, category::kFrame}, {frame.cpu, arguments_});
  if (frame.gpu) sink_.add_slice(track(true), {name, category::kGpuFrame}, {*frame.gpu, arguments_});
}

void Interpreter::finish() {
  const meta::EndReason reason = end_ ? end_->reason : meta::END_UNKNOWN;
  for (auto& [id, finished] : devices_) {
    if (finished.frames) finished.frames->finish(reason == meta::END_PROGRAM_DONE);
  }
  const std::string program =
      concat(start_.program.empty() ? "a process" : start_.program, " (PID ", start_.pid, ")");
  if (!end_) {
    sink_.add_warning(concat("The capture of ", program,
                             " is cut short: it is still being written, the disk "
                             "filled up, or the file was truncated."));
  } else if (reason == meta::END_RECOVERED) {
    sink_.add_warning(concat(
        program,
        " was interrupted, crashed or was killed; the capture holds what it had recorded until then."));
  }
}

}  // namespace sightline
