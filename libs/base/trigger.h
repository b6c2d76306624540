// A capture that a frame's metrics set off. As text:
//
//   EXPRESSION [then [trace|flight|frame|stream] [cooldown=SECONDS] [limit=FILES] [quit]]
//
// with `;` between several.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace sightline {

enum class TriggerAction : uint8_t { kTrace, kFlight, kFrame, kStream };

// In the order of the enum.
std::span<const std::string_view> trigger_action_names();

struct Trigger {
  // For Condition::parse.
  std::string expression;
  TriggerAction action = TriggerAction::kTrace;
  // From the end of its capture until it may fire again.
  double cooldown_seconds = 10;
  // The most files that it makes in one process; 0 for no limit.
  uint32_t limit = 5;
  // Ends the program once its last file is saved: the first, where there is no limit.
  bool quits = false;

  bool operator==(const Trigger&) const = default;
};

// Checks the expressions too. With `quit`, the limit is 1 unless the text gives another.
Result<std::vector<Trigger>> parse_triggers(std::string_view text);
std::string to_text(const Trigger& trigger);
std::string to_text(std::span<const Trigger> triggers);

}  // namespace sightline
