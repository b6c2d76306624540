#include "layer/gpu/playback.h"

namespace sightline::layer {
namespace {

// A program that begins labels and never ends them must not grow our memory.
constexpr size_t kDeepestLabels = 256;

}  // namespace

void Playback::play(const Batch& batch, std::optional<BatchTicks> ticks) {
  batch_ = &batch;
  ticks_ = ticks;
  const Point begin = ticks ? Point{ticks->begin} : Point{batch.submit_ticks, Zone::kAtSubmit};
  latest_ = begin;
  if (batch.capture != capture_) capture_start_ = begin;
  capture_ = batch.capture;
  for (; unstarted_queue_labels_ != 0; --unstarted_queue_labels_) {
    OpenZone& label = queue_labels_[queue_labels_.size() - unstarted_queue_labels_];
    label.begin = begin;
    label.capture = capture_;
  }
  for (next_execution_ = 0; next_execution_ < batch.executions.size();) play_next_execution();
  // A pass cannot outlast its batch, so this one's end was dropped.
  if (pass_) close(*std::exchange(pass_, std::nullopt), std::nullopt);
  reach(ticks ? Point{ticks->end} : begin);

  OpenZone whole{ZoneKind::kBatch, batch.name.empty() ? "Batch" : batch.name, begin, {}, capture_};
  if (batch.coarse) whole.begin.flags |= Zone::kCoarse;
  for (const Execution& execution : batch.executions) {
    whole.arguments[kBatchDraws] += execution.recording->facts.draws;
    whole.arguments[kBatchDispatches] += execution.recording->facts.dispatches;
  }
  whole.arguments[kBatchBuffers] = static_cast<uint32_t>(batch.primaries.size());
  whole.arguments[kSubmissionLow] = static_cast<uint32_t>(batch.submission);
  whole.arguments[kSubmissionHigh] = static_cast<uint32_t>(batch.submission >> 32);
  send(whole, latest_);
}

void Playback::play_next_execution() {
  const Execution& execution = batch_->executions[next_execution_++];
  const Recording& recording = *execution.recording;
  size_t unplayed_children = recording.children().size();
  for (const Action& action : recording.actions()) {
    if (action.kind == ActionKind::kCommand) {
      if (capture_ != 0) play_command(action, execution);
    } else if (action.kind == ActionKind::kExecute) {
      --unplayed_children;
      play_next_execution();
    } else {
      play_action(action, execution);
    }
  }
  for (; unplayed_children != 0; --unplayed_children) skip_next_execution();
  if (recording.facts.unbalanced) labels_.clear();
}

void Playback::skip_next_execution() {
  const size_t children = batch_->executions[next_execution_++].recording->children().size();
  for (size_t i = 0; i < children; ++i) skip_next_execution();
}

std::optional<Playback::Point> Playback::read(const Execution& execution, Slot slot) {
  if (slot == kNoSlot || !execution.timed || !ticks_) return std::nullopt;
  const uint64_t* values = batch_->results.values();
  const uint64_t raw = values[execution.first_result + slot * execution.recording->values_per_slot()];
  const uint64_t offset = clock_.distance(values[Batch::kBegin], raw);
  if (raw == 0 || offset > ticks_->end - ticks_->begin) return std::nullopt;
  // A driver may write two timestamps slightly out of order; zones must still nest.
  reach({std::max(ticks_->begin + offset, latest_.ticks)});
  return latest_;
}

void Playback::reach(Point point) {
  latest_ = point;
  if (ending_.empty()) return;
  for (const OpenZone& zone : ending_) send(zone, borrowed_point());
  ending_.clear();
}

void Playback::play_command(const Action& action, const Execution& execution) {
  const std::optional<Point> begin = read(execution, action.slot);
  const Point start = latest_;
  const std::optional<Point> end = read(execution, action.end_slot);
  const bool timed = begin && end;
  const auto flags = static_cast<uint8_t>(start.flags | (timed ? 0 : Zone::kUntimed));
  receiver_.add_zone({start.ticks, timed ? end->ticks : start.ticks, queue_, action.function,
                      ZoneKind::kCommand, flags, action.arguments},
                     {});
}

void Playback::play_action(const Action& action, const Execution& execution) {
  const std::optional<Point> point = read(execution, action.slot);
  const auto open = [&](ZoneKind kind) {
    return OpenZone{kind,
                    std::string(execution.recording->text_of(action)),
                    point.value_or(borrowed_point()),
                    {},
                    capture_};
  };
  if (action.kind == ActionKind::kPassBegin) {
    if (pass_) close(std::move(*pass_), std::nullopt);
    pass_ = open(ZoneKind::kPass);
    pass_->arguments[kPassWidth] = action.arguments[kPassWidth];
    pass_->arguments[kPassHeight] = action.arguments[kPassHeight];
  } else if (action.kind == ActionKind::kCounts && pass_) {
    pass_->arguments[kPassDraws] += action.arguments[kPassDraws];
    pass_->arguments[kPassOtherCommands] += action.arguments[kPassOtherCommands];
  } else if (action.kind == ActionKind::kPassEnd && pass_) {
    // Borrowing both ends would make up a length.
    if (!point && (pass_->begin.flags & Zone::kCoarse) != 0) pass_->begin.flags |= Zone::kUntimed;
    close(*std::exchange(pass_, std::nullopt), point);
  } else if (action.kind == ActionKind::kCompanion) {
    execution.recording->companions()[action.arguments[0]]->finished(
        {capture_, queue_, batch_->submission, true, ticks_ ? ticks_->begin : 0, ticks_ ? latest_.ticks : 0});
  } else if (action.kind == ActionKind::kLabelBegin) {
    labels_.push_back(open(ZoneKind::kLabel));
    if (labels_.size() > kDeepestLabels) labels_.pop_front();
  } else if (action.kind == ActionKind::kLabelEnd && !labels_.empty()) {
    close(std::move(labels_.back()), point);
    labels_.pop_back();
  }
}

void Playback::close(OpenZone zone, std::optional<Point> end) {
  if (end || (zone.begin.flags & Zone::kUntimed) != 0) return send(zone, end.value_or(zone.begin));
  ending_.push_back(std::move(zone));
}

void Playback::send(const OpenZone& zone, Point end) {
  Point begin = zone.begin;
  if (zone.capture != capture_)
    begin = {capture_start_.ticks, static_cast<uint8_t>(capture_start_.flags | Zone::kCoarse)};
  const auto flags = static_cast<uint8_t>(begin.flags | end.flags);
  // One end is on the CPU's clock, so the zone has a place and no length.
  if ((flags & Zone::kAtSubmit) != 0) begin = end = (begin.flags & Zone::kAtSubmit) != 0 ? begin : end;
  receiver_.add_zone(
      {begin.ticks, std::max(begin.ticks, end.ticks), queue_, 0, zone.kind, flags, zone.arguments},
      zone.name);
}

void Playback::change_queue_label(const QueueLabelChange& change) {
  if (change.begins) {
    queue_labels_.push_back({ZoneKind::kQueueLabel, change.text});
    if (queue_labels_.size() > kDeepestLabels) queue_labels_.pop_front();
    unstarted_queue_labels_ = std::min(unstarted_queue_labels_ + 1, queue_labels_.size());
  } else if (!queue_labels_.empty()) {
    // A label around no batch has no time on the GPU.
    if (unstarted_queue_labels_ != 0) {
      --unstarted_queue_labels_;
    } else {
      send(queue_labels_.back(), latest_);
    }
    queue_labels_.pop_back();
  }
}

}  // namespace sightline::layer
