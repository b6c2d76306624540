#include "layer/pipelines/command_describer.h"

#include "layer/failure.h"
#include "layer/hooks/newer_vulkan.h"

namespace sightline::layer {
namespace {

constexpr size_t kMostArgumentElements = 32;
// Above every counted id, and still exact in JSON.
constexpr uint64_t kFirstCombinedId = uint64_t{1} << 52;

}  // namespace

void CommandDescriber::follow_if_wanted(CommandBuffer& buffer, bool inherits_query) {
  if (!buffer.lists_commands() || !pipelines_of(buffer.device()).describes_commands()) return;
  Recording& recording = *buffer.recording();
  auto notes = std::make_unique<CommandNotes>();
  const auto describer = std::make_shared<CommandDescriber>(buffer, *notes, inherits_query);
  recording.add_companion(describer, kNoSlot);
  recording.notes = std::move(notes);
  buffer.describer = describer.get();
}

CommandDescriber::CommandDescriber(CommandBuffer& buffer, CommandNotes& notes, bool inherits_query)
    : buffer_(buffer),
      notes_(notes),
      module_(pipelines_of(buffer.device())),
      value_text_(buffer.device().objects, Pointer::kValid),
      in_programs_query_(inherits_query),
      may_have_graphics_state_(buffer.is_secondary()) {}

const DeviceTable& CommandDescriber::begin_command(const WorkCommand& command,
                                                   const void* arguments) noexcept {
  note_ = {.scope = command.scope};
  note_.text_dropped = !guarded([&] { describe(command, arguments); });
  if (command.kind) {
    buffer_.begin_work(*command.kind);
  } else {
    buffer_.begin_aside();
  }
  note_.absence = begin_query(command.counted);
  return buffer_.next();
}

void CommandDescriber::end_command(Function function, ZoneArguments arguments) noexcept {
  if (query_) buffer_.next().vkCmdEndQuery(buffer_.handle(), query_->pool, query_->index);
  const uint32_t note = arguments[Action::kNote] = notes_.add(note_, text_);
  if (!buffer_.end_work(function, arguments) || !notes_.has_text(note)) return;
  guarded([&] { state_->confirm_changes(note_.scope); });
}

void CommandDescriber::describe(const WorkCommand& command, const void* arguments) {
  using command_text::Line;
  text_.clear();
  value_text_.list_fields(Value{command.arguments, arguments}.unwrapped(), kMostArgumentElements,
                          [this](std::string_view key, std::string_view value, bool is_integer) {
                            command_text::add_line(text_, is_integer ? Line::kInteger : Line::kText, key,
                                                   value);
                          });
  const PipelineRecord* pipeline = bound_pipeline(command.scope);
  if (pipeline != nullptr) note_.pipeline = pipeline->id;
  if (!state_) state_ = std::make_unique<BoundState>();
  state_->write_changes(command.scope, pipeline, text_);
}

const PipelineRecord* CommandDescriber::bound_pipeline(command_text::Scope scope) {
  if (scope == command_text::Scope::kNone) return nullptr;
  const size_t point = static_cast<size_t>(scope) - 1;
  const BoundShaders::Binding& binding = buffer_.bound().at(static_cast<BindPoint>(point));
  if (binding == bound_[point].binding) return bound_[point].record;
  const PipelinePtr found = binding.has_objects
                                ? combine(binding.objects)
                                : module_.catalog().find(VK_OBJECT_TYPE_PIPELINE, binding.pipeline);
  bound_[point] = {binding, found ? used_.try_emplace(found->id, found).first->second.get() : nullptr};
  return bound_[point].record;
}

// Its id comes from theirs, so that every recording gives the same.
PipelinePtr CommandDescriber::combine(const BoundShaders::ShaderObjects& objects) const {
  auto combined = std::make_shared<PipelineRecord>();
  combined->kind = "shader objects";
  combined->is_all_dynamic = true;
  combined->notes = {"Shader objects have no statistics from the driver, and commands set all their state."};
  for (const uint64_t handle : objects) {
    const PipelinePtr object =
        handle != 0 ? module_.catalog().find(VK_OBJECT_TYPE_SHADER_EXT, handle) : nullptr;
    if (!object) continue;
    combined->add_part(object);
    combined->id = hash_of_bytes(bytes_of(object->id), combined->id);
  }
  combined->id = kFirstCombinedId + combined->id % kFirstCombinedId;
  return combined->parts.empty() ? nullptr : combined;
}

// Lavapipe 22.3 applies graphics state when any query begins, and crashes if no graphics pipeline goes with
// it. Push constants for all stages, before a dispatch, are enough. Which release mended that is not known.
bool CommandDescriber::query_would_crash_driver() const {
  const DeviceCapabilities& capabilities = buffer_.device().capabilities;
  return may_have_graphics_state_ && buffer_.bound().at(BindPoint::kGraphics) == BoundShaders::Binding() &&
         (capabilities.driver.starts_with("llvmpipe Mesa 22.") ||
          capabilities.driver.starts_with("llvmpipe Mesa 23."));
}

command_text::Absence CommandDescriber::begin_query(Counted counted) noexcept {
  using command_text::Absence;
  query_.reset();
  if (counted == Counted::kNothing) return Absence::kNone;
  if (counted == Counted::kUncountable) return Absence::kKindOfCommand;
  QuerySlots* slots = module_.statistics_slots(counted);
  if (!buffer_.pool().timed) return Absence::kUntimedBuffer;
  if (slots == nullptr || query_would_crash_driver()) return Absence::kNoFeature;
  if (!buffer_.may_query()) return Absence::kSimultaneous;
  if (in_programs_query_) return Absence::kProgramsQuery;
  query_ = notes_.take_queries(*slots, buffer_.view_count());
  if (!query_) return Absence::kNoMemory;
  buffer_.next().vkCmdBeginQuery(buffer_.handle(), query_->pool, query_->index, 0);
  note_.first_value = query_->first_value;
  note_.statistics = static_cast<uint16_t>(slots->statistics());
  note_.views = static_cast<uint8_t>(buffer_.view_count());
  return Absence::kNone;
}

void CommandDescriber::set_state(const StateCommand& command, const void* arguments) noexcept {
  const bool followed = guarded([&] {
    if (!state_) state_ = std::make_unique<BoundState>();
    const Value values = Value{command.arguments, arguments}.unwrapped();
    StateCommand aimed = command;
    if (const auto handle = values.bits_of("descriptorUpdateTemplate"))
      aimed.scopes = scope_set_of(module_.bind_point_of_template(*handle));
    if ((state_->set(aimed, values, value_text_) & kGraphicsScope) != 0) may_have_graphics_state_ = true;
  });
  // Rather none than what has been replaced.
  if (!followed) forget_state();
}

void CommandDescriber::forget_state() noexcept {
  state_.reset();
  may_have_graphics_state_ = true;
}

void CommandDescriber::note_programs_query(VkQueryPool pool, bool begins) {
  if (module_.counts_statistics(pool)) in_programs_query_ = begins;
}

void CommandDescriber::submitted(const CompanionRun& run) {
  if (run.capture == 0 || run.capture != g_hot.collecting ||
      std::exchange(noted_capture_, run.capture) == run.capture)
    return;
  for (const auto& [id, pipeline] : used_) module_.blobs().note_use(run.capture, pipeline);
}

// A triggered capture takes over batches that were submitted before it.
void CommandDescriber::finished(const CompanionRun& run) {
  submitted(run);
}

}  // namespace sightline::layer
