#include "capture/perfetto/gpu_work.h"

#include <algorithm>

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// VkObjectType.
constexpr uint32_t kQueueObject = 4;
constexpr uint32_t kCommandBufferObject = 6;
constexpr uint32_t kRenderPassObject = 18;
constexpr uint32_t kFramebufferObject = 24;

// How many submits with a stage's submission id are tried, so that one id on all cannot take quadratic time.
constexpr ptrdiff_t kSubmitsTried = 256;

std::string name_by_index(const std::vector<std::string_view>* names, uint32_t index, std::string_view sort) {
  const bool is_named = names != nullptr && index < names->size() && !(*names)[index].empty();
  return is_named ? std::string((*names)[index]) : concat(sort, ' ', index);
}

std::string name_by_iid(const Sequence& sequence, uint64_t iid, std::string_view sort) {
  const std::string_view name = bytes_in(sequence.entry(interned::kGpuSpecifications, iid), interned::kValue);
  return name.empty() ? concat(sort, ' ', iid) : std::string(name);
}

std::optional<int64_t> end_after(std::optional<int64_t> start, uint64_t duration) {
  return start && duration < kLatestTime ? add_times(*start, static_cast<int64_t>(duration)) : std::nullopt;
}

}  // namespace

GpuWork::Specifications GpuWork::read_specifications(std::string_view message) {
  Specifications read;
  for (Field field(message); field.next();) {
    if (field.number() == render_stage::kSpecQueues)
      read.queues.push_back(bytes_in(field.bytes(), render_stage::kEntryName));
    if (field.number() == render_stage::kSpecStages)
      read.stages.push_back(bytes_in(field.bytes(), render_stage::kEntryName));
  }
  return read;
}

void GpuWork::learn_from_stage(std::string_view event) {
  const std::string_view message = bytes_in(event, render_stage::kSpecifications);
  if (const std::string_view owner = bytes_in(message, render_stage::kSpecContext); !owner.empty()) {
    context_pids_[uint_in(owner, render_stage::kContextId)] = uint32_in(owner, render_stage::kContextPid);
  }
  if (first_specifications_) return;
  if (Specifications read = read_specifications(message); !read.queues.empty() || !read.stages.empty()) {
    first_specifications_ = std::move(read);
  }
}

void GpuWork::learn_from_api_event(std::string_view event) {
  const std::string_view named = bytes_in(event, vulkan_api::kObjectName);
  if (named.empty()) return;
  object_names_[{uint32_in(named, vulkan_api::kNamedType), uint_in(named, vulkan_api::kNamedObject)}] =
      bytes_in(named, vulkan_api::kNamedText);
}

void GpuWork::add_stage(std::string_view event, std::optional<int64_t> time, const Sequence& sequence) {
  if (Specifications read = read_specifications(bytes_in(event, render_stage::kSpecifications));
      !read.queues.empty() || !read.stages.empty()) {
    specifications_by_sequence_[sequence.id] = std::move(read);
  }
  const auto own = specifications_by_sequence_.find(sequence.id);
  const Specifications* listed = own != specifications_by_sequence_.end() ? &own->second : nullptr;
  if (listed == nullptr && first_specifications_) listed = &*first_specifications_;

  Stage stage{.event = event,
              .name = name_by_index(listed != nullptr ? &listed->stages : nullptr,
                                    uint32_in(event, render_stage::kStageIndex), "Stage"),
              .queue = name_by_index(listed != nullptr ? &listed->queues : nullptr,
                                     uint32_in(event, render_stage::kQueueIndex), "Queue")};
  std::string_view own_name;
  bool is_work = false;
  for (Field field(event); field.next();) {
    const uint32_t number = field.number();
    if (number == render_stage::kExtraData) {
      stage.extra_data.push_back({bytes_in(field.bytes(), render_stage::kEntryName),
                                  bytes_in(field.bytes(), render_stage::kEntryValue)});
    }
    is_work |= number != render_stage::kSpecifications && number != render_stage::kGpuId;
    if (number == render_stage::kStageIid) stage.name = name_by_iid(sequence, field.uint(), "Stage");
    if (number == render_stage::kQueueIid) stage.queue = name_by_iid(sequence, field.uint(), "Queue");
    if (number == render_stage::kName) own_name = field.bytes();
    if (number == render_stage::kNameIid) own_name = sequence.text(interned::kEventNames, field.uint());
  }
  if (!is_work) return;
  const auto end = end_after(time, uint_in(event, render_stage::kDuration));
  if (!end) return context_.builder.add_skipped(kEventsWithoutTime);
  stage.time = {*time, *end};
  if (!own_name.empty()) stage.name = own_name;
  const uint64_t graphics_context = uint_in(event, render_stage::kContext);
  stage.pid =
      uint32_in(sequence.entry(interned::kGraphicsContexts, graphics_context), render_stage::kContextPid);
  if (stage.pid == 0 && context_pids_.contains(graphics_context))
    stage.pid = context_pids_.at(graphics_context);
  stage.awaited = varints_in(event, render_stage::kEventWaitIds);
  has_waits_ |= !stage.awaited.empty();
  stages_.push_back(std::move(stage));
}

void GpuWork::add_api_event(std::string_view event, std::optional<int64_t> time) {
  const std::string_view submit = bytes_in(event, vulkan_api::kQueueSubmit);
  if (submit.empty()) return;
  if (!end_after(time, uint_in(submit, vulkan_api::kDuration)))
    return context_.builder.add_skipped(kEventsWithoutTime);
  submits_.push_back(
      {*time, submit, uint32_in(submit, vulkan_api::kPid), varints_in(submit, vulkan_api::kCommandBuffers)});
}

void GpuWork::add_handle(std::string_view key, uint32_t object_type, uint64_t handle) {
  if (handle == 0) return;
  ArgumentList& arguments = context_.arguments;
  arguments.add_address(key, handle);
  const auto named = object_names_.find({object_type, handle});
  if (named != object_names_.end()) arguments.add(arguments.keep(concat(key, "_name")), named->second);
}

void GpuWork::add_stage_argument(const Field& field) {
  switch (field.number()) {
    case render_stage::kSubmissionId:
      return context_.arguments.add("submission", field.integer());
    case render_stage::kContext:
      return context_.arguments.add_unsigned("context", field.uint());
    case render_stage::kRenderTarget:
      return add_handle("render_target", kFramebufferObject, field.uint());
    case render_stage::kRenderPass:
      return add_handle("render_pass", kRenderPassObject, field.uint());
    case render_stage::kCommandBuffer:
      return add_handle("command_buffer", kCommandBufferObject, field.uint());
    default:
      return;
  }
}

// The latest submit with the stage's id that is not after it. Clocks of GPUs can be slightly off, so failing
// that, the first.
std::optional<size_t> GpuWork::submit_of(const Stage& stage) const {
  const auto found = submits_by_id_.find(uint32_in(stage.event, render_stage::kSubmissionId));
  if (found == submits_by_id_.end()) return std::nullopt;
  const std::vector<size_t>& candidates = found->second;
  const auto after = std::partition_point(candidates.begin(), candidates.end(), [&](size_t submit) {
    return submits_[submit].time <= stage.time.start;
  });
  const auto fits = [&](size_t submit) { return stage.pid == 0 || submits_[submit].pid == stage.pid; };
  for (auto before = after; before != candidates.begin() && after - before < kSubmitsTried;) {
    if (fits(*--before)) return *before;
  }
  constexpr int64_t kClockTolerance = 5'000'000;
  if (after == candidates.end() || !fits(*after) ||
      submits_[*after].time - stage.time.start > kClockTolerance)
    return std::nullopt;
  return *after;
}

void GpuWork::log_stage(const Stage& stage, std::vector<Submit>& submits) {
  uint32_t pid = stage.pid;
  std::vector<FlowStep> flows;
  if (const auto submit = submit_of(stage)) {
    pid = submits_[*submit].pid;
    submits[*submit].stages.push_back(stage.time);
    flows.push_back({id_in(IdSpace::kSubmission, *submit), FlowPhase::kBranch});
  }
  context_.arguments.clear();
  for (Field field(stage.event); field.next();) {
    add_stage_argument(field);
    if (field.number() == render_stage::kEventId && has_waits_)
      flows.push_back({id_in(IdSpace::kGpuEvent, field.uint()), FlowPhase::kBegin});
  }
  for (const Argument& extra : stage.extra_data) context_.arguments.add(extra.key, extra.value);
  for (const uint64_t id : stage.awaited)
    flows.push_back({id_in(IdSpace::kGpuEvent, id), FlowPhase::kBranch});
  const uint32_t gpu = uint32_in(stage.event, render_stage::kGpuId);
  const StackId stack = context_.log.stack(id_in(IdSpace::kGpuQueue, pid, gpu, stage.queue), [&] {
    return Destination{TrackKind::kGpuQueue,
                       {pid, 0},
                       rank::kGpuQueues + gpu,
                       concat(gpu_title(gpu), " queues"),
                       stage.queue};
  });
  context_.log.add(stack, {Event::Type::kWhole, stage.time.start, stage.name, "gpu.stage",
                           context_.arguments.all(), flows, stage.time.duration()});
}

Submit GpuWork::log_submit(size_t index) {
  const PendingSubmit& submit = submits_[index];
  ArgumentList& arguments = context_.arguments;
  arguments.clear();
  for (Field field(submit.event); field.next();) {
    if (field.number() == vulkan_api::kQueue) add_handle("queue", kQueueObject, field.uint());
    if (field.number() != vulkan_api::kSubmissionId) continue;
    arguments.add("submission", field.integer());
    // Stages that came from no submit have no id, which reads as 0.
    if (field.uint32() != 0) submits_by_id_[field.uint32()].push_back(index);
  }
  for (size_t i = 0; i < submit.command_buffers.size(); ++i) {
    add_handle(arguments.keep(concat("command_buffers[", i, ']')), kCommandBufferObject,
               submit.command_buffers[i]);
  }
  const Thread thread{submit.pid, uint32_in(submit.event, vulkan_api::kTid)};
  context_.roster.suggest_process_of(thread.tid, thread.pid);
  const auto duration = static_cast<int64_t>(uint_in(submit.event, vulkan_api::kDuration));
  const FlowStep step{id_in(IdSpace::kSubmission, index), FlowPhase::kBegin};
  const StackId stack = context_.log.stack(id_in(IdSpace::kSubmitThread, thread.pid, thread.tid),
                                           [&] { return Destination::of_thread(thread); });
  context_.log.add(stack, {Event::Type::kWhole,
                           submit.time,
                           "vkQueueSubmit",
                           category::kApi,
                           arguments.all(),
                           {&step, 1},
                           duration});
  return {thread, submit.time, {}};
}

std::vector<Submit> GpuWork::finish() {
  std::stable_sort(submits_.begin(), submits_.end(),
                   [](const PendingSubmit& a, const PendingSubmit& b) { return a.time < b.time; });
  std::vector<Submit> submits;
  submits.reserve(submits_.size());
  for (size_t i = 0; i < submits_.size(); ++i) submits.push_back(log_submit(i));
  for (const Stage& stage : stages_) log_stage(stage, submits);
  return submits;
}

}  // namespace sightline::perfetto
