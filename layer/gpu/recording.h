// What one recording of a command buffer holds, as a list that is played against each execution's results.
// It does not change after vkEndCommandBuffer, and it lives on for as long as a batch or a primary needs it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "capture/records.h"
#include "layer/gpu/command_notes.h"
#include "layer/gpu/companion.h"
#include "layer/gpu/query_slots.h"

namespace sightline::layer {

using Priority = MemoryBudget::Priority;

// Counts a recording's timestamps from 0, across its ranges.
using Slot = uint32_t;
constexpr Slot kNoSlot = UINT32_MAX;

enum class ActionKind : uint8_t {
  kPassBegin,
  kPassEnd,
  kLabelBegin,
  kLabelEnd,
  kCommand,
  kCounts,
  kExecute,
  kCompanion,
  kOwnWorkBegin,
  kOwnWorkEnd
};

struct Action {
  // Places in `arguments`, after those of PassArgument.
  static constexpr size_t kTextStart = 4;
  static constexpr size_t kTextLength = 5;
  // kCounts: the hashes of the shaders that its commands used.
  static constexpr size_t kShadersStart = 2;
  static constexpr size_t kShadersCount = 3;
  // kCommand, in a recording with notes.
  static constexpr size_t kNote = command_text::kSequence;

  ActionKind kind = ActionKind::kCommand;
  uint16_t function = 0;
  Slot slot = kNoSlot;
  // Only for kCommand.
  Slot end_slot = kNoSlot;
  // kCounts: the commands since the previous kCounts, by PassArgument.
  ZoneArguments arguments{};
};

class Recording {
 public:
  explicit Recording(QuerySlots& source) : source_(source) {}
  Recording(const Recording&) = delete;
  ~Recording();

  // Keeps the memory for the next recording.
  void clear() noexcept;

  // Each fails, and counts the loss, once the budget is spent.
  bool add(const Action& action, std::string_view text = {}) noexcept;
  // For the caller to fill in.
  Action* add_command() noexcept {
    if (actions_.size() + kKeptForStructure <= actions_.capacity() && !facts.unbalanced)
      return &actions_.emplace_back();
    return add({}) ? &actions_.back() : nullptr;
  }
  bool add_counts(uint32_t draws, uint32_t other_commands, std::span<const uint64_t> shaders) noexcept;
  bool add_child(const std::shared_ptr<Recording>& child) noexcept;
  // Its action has its index as the first argument.
  void add_companion(std::shared_ptr<Companion> companion, Slot slot);
  // Reserves `count` consecutive queries and returns where the first is.
  struct Query {
    Slot slot;
    VkQueryPool pool;
    uint32_t index;
  };
  std::optional<Query> take_queries(uint32_t count, MemoryBudget::Priority priority) noexcept {
    const bool fits = !ranges_.empty() && ranges_.back().used + count <= ranges_.back().capacity;
    if (!fits && !add_range(priority)) return std::nullopt;
    SlotRange& range = ranges_.back();
    const Query query{slot_count_, range.pool, range.first + range.used};
    range.used += count;
    slot_count_ += count;
    if (count > 1) facts.multiview = true;
    return query;
  }

  void set_slot(size_t action, Slot slot) { actions_[action].slot = slot; }
  const std::vector<Action>& actions() const { return actions_; }
  std::string_view text_of(const Action& action) const {
    return {text_.data() + action.arguments[Action::kTextStart], action.arguments[Action::kTextLength]};
  }
  std::span<const uint64_t> shaders_of(const Action& counts) const {
    return std::span(shaders_).subspan(counts.arguments[Action::kShadersStart],
                                       counts.arguments[Action::kShadersCount]);
  }
  // One for each kExecute, in order.
  const std::vector<std::shared_ptr<Recording>>& children() const { return children_; }
  const std::vector<std::shared_ptr<Companion>>& companions() const { return companions_; }
  const std::vector<SlotRange>& ranges() const { return ranges_; }
  std::span<const CommandNotes::Range> statistics_ranges() const {
    return notes ? notes->ranges() : std::span<const CommandNotes::Range>();
  }
  uint32_t slot_count() const { return slot_count_; }
  // It can be pending twice, and both runs then write the same queries.
  bool shares_slots_between_runs() const {
    return facts.simultaneous && (slot_count_ != 0 || !statistics_ranges().empty());
  }

  // Validation layers count only the first query of a multiview timestamp as written, and object to copying
  // the others unless each result comes with its availability.
  uint32_t values_per_slot() const { return facts.multiview ? 2 : 1; }

  struct Facts {
    bool simultaneous = false;
    bool one_time = false;
    bool multiview = false;
    bool has_work = false;
    bool has_own_work = false;
    // Nothing may be put before a buffer that resumes a pass, or after one that suspends it.
    bool resumes = false;
    bool suspends = false;
    // A pass or label was dropped, so begins and ends may not pair up.
    bool unbalanced = false;
    uint32_t draws = 0;
    uint32_t dispatches = 0;
    uint32_t lost_events = 0;
  };
  Facts facts;
  // Only in a Frame launch, and then each of its commands has one.
  std::unique_ptr<CommandNotes> notes;

 private:
  // Commands leave this much room, so that a pass can end even where the list cannot grow.
  static constexpr size_t kKeptForStructure = 256;

  bool add_range(MemoryBudget::Priority priority) noexcept;

  QuerySlots& source_;
  std::vector<Action> actions_;
  std::vector<char> text_;
  std::vector<uint64_t> shaders_;
  std::vector<std::shared_ptr<Recording>> children_;
  std::vector<std::shared_ptr<Companion>> companions_;
  std::vector<SlotRange> ranges_;
  uint32_t slot_count_ = 0;
  BudgetShare budget_;
};

}  // namespace sightline::layer
