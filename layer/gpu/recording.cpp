#include "layer/gpu/recording.h"

#include "layer/failure.h"

namespace sightline::layer {

using Priority = MemoryBudget::Priority;

Recording::~Recording() {
  source_.give_back(ranges_);
  g_budget.give_back(budget_taken_);
}

void Recording::clear() noexcept {
  // One frame at draw detail must not keep its memory for the rest of the program's life.
  if (actions_.capacity() > 1024 && actions_.size() < actions_.capacity() / 4 && !actions_.empty()) {
    const size_t bytes = actions_.capacity() * sizeof(Action);
    actions_ = std::vector<Action>();
    g_budget.give_back(bytes);
    budget_taken_ -= bytes;
  }
  source_.give_back(ranges_);
  ranges_.clear();
  actions_.clear();
  text_.clear();
  children_.clear();
  companions_.clear();
  slot_count_ = 0;
  facts = {};
}

template <class Item>
bool Recording::make_room(std::vector<Item>& items, size_t more, Priority priority) noexcept {
  if (items.size() + more <= items.capacity()) [[likely]]
    return true;
  const size_t capacity = std::max(items.capacity() + items.capacity() / 2, items.size() + more + 8);
  const size_t bytes = (capacity - items.capacity()) * sizeof(Item);
  if (!g_budget.try_take(bytes, priority)) return false;
  budget_taken_ += bytes;
  return guarded([&] { items.reserve(capacity); });
}

bool Recording::add(const Action& action, std::string_view text) noexcept {
  const bool is_command = action.kind == ActionKind::kCommand;
  const Priority priority = is_command ? Priority::kDetail : Priority::kStructure;
  const size_t wanted = is_command && actions_.size() > kKeptForStructure ? kKeptForStructure : 1;
  if (facts.unbalanced || !make_room(actions_, wanted, priority) ||
      !make_room(text_, text.size(), priority)) {
    const bool starts_slice = action.kind == ActionKind::kPassBegin || action.kind == ActionKind::kLabelBegin;
    facts.lost_events += is_command || starts_slice ? 1 : 0;
    facts.unbalanced = facts.unbalanced || !is_command;
    return false;
  }
  Action& added = actions_.emplace_back(action);
  if (!text.empty()) {
    added.arguments[Action::kTextStart] = static_cast<uint32_t>(text_.size());
    added.arguments[Action::kTextLength] = static_cast<uint32_t>(text.size());
    text_.insert(text_.end(), text.begin(), text.end());
  }
  return true;
}

bool Recording::add_child(const std::shared_ptr<Recording>& child) noexcept {
  // The child's queries need their reset whatever the budget says, so only its playback may be dropped.
  if (!guarded([&] { children_.push_back(child); })) return false;
  if (!add({ActionKind::kExecute})) facts.lost_events += static_cast<uint32_t>(child->actions().size());
  return true;
}

void Recording::add_companion(std::shared_ptr<Companion> companion, Slot slot) {
  companions_.push_back(std::move(companion));
  add({.kind = ActionKind::kCompanion,
       .slot = slot,
       .arguments = {static_cast<uint32_t>(companions_.size() - 1)}});
}

bool Recording::add_range(Priority priority) noexcept {
  // Most recordings need a few timestamps; one that needs more will need many.
  constexpr uint32_t kFirstRange = 32;
  std::optional<SlotRange> range;
  if (make_room(ranges_, 1, priority)) {
    guarded([&] { range = source_.take(ranges_.size() < 2 ? kFirstRange : UINT32_MAX, priority); });
  }
  if (range) ranges_.push_back(*range);
  return range.has_value();
}

}  // namespace sightline::layer
