// In a Frame launch, follows one recording: it notes each command's arguments, state and pipeline, and puts a
// statistics query around each draw and dispatch. Afterwards it stays as the companion that knows which
// pipelines the recording uses.
#pragma once

#include "layer/pipelines/bound_state.h"
#include "layer/pipelines/pipelines_module.h"

namespace sightline::layer {

struct WorkCommand {
  const ValueType* arguments;
  // Nothing for a barrier or the like.
  std::optional<WorkKind> kind;
  command_text::Scope scope;
  Counted counted;
};

class CommandDescriber final : public Companion {
 public:
  // After the buffer's begin. `inherits_query`: a primary may run it within a statistics query of the
  // program's.
  static void follow_if_wanted(CommandBuffer& buffer, bool inherits_query);

  CommandDescriber(CommandBuffer& buffer, CommandNotes& notes, bool inherits_query);

  // The command goes between the two, through the table.
  const DeviceTable& begin_command(const WorkCommand& command, const void* arguments) noexcept;
  void end_command(Function function, ZoneArguments arguments) noexcept;
  void set_state(const StateCommand& command, const void* arguments) noexcept;
  // Secondaries leave the primary's state undefined, and so does its end.
  void forget_state() noexcept;
  void note_programs_query(VkQueryPool pool, bool begins);

  void submitted(const CompanionRun& run) override;
  void finished(const CompanionRun& run) override;

 private:
  struct BoundPipeline {
    BoundShaders::Binding binding;
    const PipelineRecord* record = nullptr;
  };

  void describe(const WorkCommand& command, const void* arguments);
  const PipelineRecord* bound_pipeline(command_text::Scope scope);
  PipelinePtr combine(const BoundShaders::ShaderObjects& objects) const;
  bool query_would_crash_driver() const;
  command_text::Absence begin_query(Counted counted) noexcept;

  // Only while it records.
  CommandBuffer& buffer_;
  CommandNotes& notes_;
  PipelinesModule& module_;
  ValueText value_text_;
  // Made when it is needed, and gone once the recording has ended.
  std::unique_ptr<BoundState> state_;
  std::array<BoundPipeline, kBindPoints> bound_;
  std::unordered_map<uint64_t, PipelinePtr> used_;
  bool in_programs_query_;
  bool may_have_graphics_state_;
  uint32_t noted_capture_ = 0;

  // Of the command that is being recorded.
  CommandNote note_;
  std::string text_;
  std::optional<CommandNotes::Query> query_;
};

// Wraps each command that does work or sets state, and each that destroys what may have a name.
void install_describing_hooks(DeviceTable& table);

}  // namespace sightline::layer
