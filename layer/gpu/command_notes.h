// What a Frame launch keeps of one recording's commands, beyond their actions: their texts, and their queries
// of pipeline statistics.
#pragma once

#include <string>
#include <vector>

#include "capture/events/pipelines/command_text.h"
#include "layer/gpu/budget_share.h"
#include "layer/gpu/query_slots.h"

namespace sightline::layer {

struct CommandNote {
  uint64_t pipeline = 0;
  // In the notes' text.
  uint32_t text_start = 0;
  uint16_t text_length = 0;
  bool text_dropped = false;
  command_text::Scope scope = command_text::Scope::kNone;
  // Of its first query, among the values of the recording's statistics.
  uint32_t first_value = 0;
  // VkQueryPipelineStatisticFlags, or 0 if it has no query.
  uint16_t statistics = 0;
  // With multiview, a query takes one slot for each view.
  uint8_t views = 1;
  command_text::Absence absence = command_text::Absence::kNone;
};

class CommandNotes {
 public:
  // For a command whose note the budget had no room for.
  static constexpr uint32_t kDropped = UINT32_MAX;

  struct Range {
    SlotRange slots;
    QuerySlots* source;
    uint32_t first_value;
  };
  struct Query {
    VkQueryPool pool;
    uint32_t index;
    uint32_t first_value;
  };

  CommandNotes() = default;
  CommandNotes(const CommandNotes&) = delete;
  ~CommandNotes();

  // Returns its index. Its text is dropped first, as the budget runs out.
  uint32_t add(CommandNote note, std::string_view text) noexcept;
  bool has_text(uint32_t index) const { return index != kDropped && !notes_[index].text_dropped; }
  std::optional<Query> take_queries(QuerySlots& source, uint32_t count) noexcept;

  const std::vector<Range>& ranges() const { return ranges_; }
  uint32_t value_count() const { return value_count_; }
  // Gives the text of the command's zone. `values` are one execution's statistics, or null with the reason.
  void write(uint32_t index, const uint64_t* values, command_text::Absence absence, std::string& out) const;

 private:
  Range* add_range(QuerySlots& source) noexcept;

  std::vector<CommandNote> notes_;
  std::vector<char> text_;
  std::vector<Range> ranges_;
  uint32_t value_count_ = 0;
  BudgetShare budget_;
};

}  // namespace sightline::layer
