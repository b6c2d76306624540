#include "layer/gpu/recording.h"

#include "layer/failure.h"

namespace sightline::layer {

Recording::~Recording() {
  source_.give_back(ranges_);
}

void Recording::clear() noexcept {
  // One frame at draw detail must not keep its memory for the rest of the program's life.
  if (actions_.capacity() > 1024 && actions_.size() < actions_.capacity() / 4 && !actions_.empty())
    budget_.release(actions_);
  source_.give_back(ranges_);
  ranges_.clear();
  actions_.clear();
  text_.clear();
  shaders_.clear();
  notes.reset();
  children_.clear();
  companions_.clear();
  slot_count_ = 0;
  facts = {};
}

bool Recording::add(const Action& action, std::string_view text) noexcept {
  const bool is_command = action.kind == ActionKind::kCommand;
  const Priority priority = is_command ? Priority::kDetail : Priority::kStructure;
  const size_t wanted = is_command && actions_.size() > kKeptForStructure ? kKeptForStructure : 1;
  if (facts.unbalanced || !budget_.make_room(actions_, wanted, priority) ||
      !budget_.make_room(text_, text.size(), priority)) {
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

bool Recording::add_counts(uint32_t draws, uint32_t other_commands,
                           std::span<const uint64_t> shaders) noexcept {
  const auto start = static_cast<uint32_t>(shaders_.size());
  if (budget_.make_room(shaders_, shaders.size(), Priority::kStructure))
    shaders_.insert(shaders_.end(), shaders.begin(), shaders.end());
  return add({.kind = ActionKind::kCounts,
              .arguments = {draws, other_commands, start, static_cast<uint32_t>(shaders_.size()) - start}});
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
  std::optional<SlotRange> range;
  if (budget_.make_room(ranges_, 1, priority)) {
    guarded([&] { range = source_.take(QuerySlots::size_after(ranges_.size()), priority); });
  }
  if (range) ranges_.push_back(*range);
  return range.has_value();
}

}  // namespace sightline::layer
