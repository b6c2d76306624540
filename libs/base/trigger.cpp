#include "base/trigger.h"

#include <algorithm>
#include <array>

#include "base/condition.h"
#include "base/text.h"

namespace sightline {
namespace {

constexpr std::array<std::string_view, 4> kTriggerActions = {"trace", "flight", "frame", "stream"};
constexpr std::string_view kThen = " then ";
constexpr size_t kMostTriggers = 32;

uint32_t default_limit(const Trigger& trigger) {
  return trigger.quits ? 1 : Trigger().limit;
}

Status apply_trigger_words(std::string_view words, Trigger& trigger) {
  std::optional<uint32_t> limit;
  for (const std::string_view word : split(words, ' ')) {
    const std::string_view value = word.substr(word.find('=') + 1);
    if (const auto* action = std::find(kTriggerActions.begin(), kTriggerActions.end(), word);
        action != kTriggerActions.end()) {
      trigger.action = static_cast<TriggerAction>(action - kTriggerActions.begin());
    } else if (word == "quit") {
      trigger.quits = true;
    } else if (word.starts_with("cooldown=")) {
      const auto seconds = parse_number<double>(value);
      if (!seconds || !(*seconds >= 0 && *seconds <= 1e6))
        return Error{"cooldown= takes a number of seconds."};
      trigger.cooldown_seconds = *seconds;
    } else if (word.starts_with("limit=")) {
      limit = parse_number<uint32_t>(value);
      if (!limit) return Error{"limit= takes a number of files, or 0 for no limit."};
    } else if (!word.empty()) {
      return Error{concat("\"", word,
                          "\" cannot follow \"then\"; use trace, flight, frame, stream, cooldown=SECONDS, "
                          "limit=FILES or quit.")};
    }
  }
  trigger.limit = limit.value_or(default_limit(trigger));
  return {};
}

}  // namespace

std::span<const std::string_view> trigger_action_names() {
  return kTriggerActions;
}

Result<std::vector<Trigger>> parse_triggers(std::string_view text) {
  std::vector<Trigger> triggers;
  for (const std::string_view part : split(text, ';')) {
    const std::string_view one = trimmed(part);
    if (one.empty()) continue;
    if (triggers.size() == kMostTriggers)
      return Error{concat("There may be ", kMostTriggers, " triggers at most.")};
    const std::string lower = to_lower(one);
    const size_t then = lower.find(kThen);
    Trigger& trigger = triggers.emplace_back(Trigger{std::string(trimmed(one.substr(0, then)))});
    if (const auto condition = Condition::parse(trigger.expression); !condition) return condition.error();
    if (then == std::string::npos) continue;
    if (const Status applied =
            apply_trigger_words(std::string_view(lower).substr(then + kThen.size()), trigger);
        !applied)
      return applied.error();
  }
  return triggers;
}

std::string to_text(const Trigger& trigger) {
  const Trigger defaults;
  std::string words;
  if (trigger.action != defaults.action)
    words += concat(" ", kTriggerActions[static_cast<size_t>(trigger.action)]);
  if (trigger.cooldown_seconds != defaults.cooldown_seconds)
    words += " cooldown=" + shortest_decimal(trigger.cooldown_seconds);
  if (trigger.limit != default_limit(trigger)) words += concat(" limit=", trigger.limit);
  if (trigger.quits) words += " quit";
  return concat(trigger.expression, words.empty() ? "" : " then", words);
}

std::string to_text(std::span<const Trigger> triggers) {
  std::string text;
  for (const Trigger& trigger : triggers) text += concat(text.empty() ? "" : "; ", to_text(trigger));
  return text;
}

}  // namespace sightline
