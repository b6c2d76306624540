// The small languages of the options: conditions, triggers and key bindings.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/condition.h"
#include "base/options.h"
#include "base/text.h"

namespace sightline {
namespace {

bool holds_for_sample(std::string_view text) {
  MetricValues values;
  values[Metric::kFrameTime] = 40;
  values[Metric::kDraws] = 200;
  const auto condition = Condition::parse(text);
  EXPECT_TRUE(condition) << text << ": " << condition.error().message;
  return condition && condition->holds(values, true);
}

TEST(Condition, FollowsTheUsualPrecedence) {
  for (const char* text :
       {"frame_ms > 33 && draws > 100", "FRAME_MS>=40", "1 + 2 * 3 == 7", "10 - 2 - 3 == 5",
        "draws / frame_ms / 5 == 1", "-frame_ms < -.5", "1 > 2 && 1 > 2 || hitch", "!(draws <= 100)",
        "min(draws, 50, frame_ms) == 40", "max(1, (2 + 1) * 2) != 5", "!!hitch"}) {
    EXPECT_TRUE(holds_for_sample(text)) << text;
  }
  for (const char* text : {"frame_ms > 40", "!hitch", "1 > 2 && (1 > 2 || hitch)", "draws < 1e2"})
    EXPECT_FALSE(holds_for_sample(text)) << text;
}

TEST(Condition, NeverHoldsByAValueThatWasNotMeasured) {
  for (const char* text : {"gpu_busy_ms < 1", "!(gpu_busy_ms > 1)", "gpu_busy_ms != 1",
                           "max(gpu_busy_ms, 5) > 1", "hitch && gpu_busy_ms < 1", "1 / 0 > 1"}) {
    EXPECT_FALSE(holds_for_sample(text)) << text;
  }
  EXPECT_TRUE(holds_for_sample("gpu_busy_ms > 1 || hitch"));
  EXPECT_TRUE(holds_for_sample("!(gpu_busy_ms > 1 && draws < 5)"));
}

TEST(Condition, NamesThePlaceAndCauseOfAMistake) {
  const std::pair<std::string, const char*> mistakes[] = {
      {"", "column 1: expected a metric"},
      {"frame_ms", "column 9: expected a comparison"},
      {"frame > 3", "column 1: there is no metric frame; use frame_ms"},
      {"frame_ms > 33ms", "column 14: write the number without a unit"},
      {"draws = 3", "column 7: write =="},
      {"draws && hitch", "column 7: && takes comparisons"},
      {"1 < draws < 3", "column 11: < takes numbers"},
      {"(hitch", "column 7: expected )"},
      {"min(1) > 0", "two or more"},
      {std::string(200, '(') + "hitch", "nested too deeply"},
      {std::string(2000, '1'), "1000 characters"}};
  for (const auto& [text, cause] : mistakes) {
    const auto condition = Condition::parse(text);
    ASSERT_FALSE(condition) << text;
    EXPECT_THAT(condition.error().message, testing::HasSubstr(cause));
  }
}

TEST(Condition, EvaluatesAsDeepAsItParses) {
  std::string sum = "1";
  int terms = 1;
  for (; Condition::parse(concat("min(99,1+", sum, ")>0")); ++terms) sum = concat("min(99,1+", sum, ")");
  EXPECT_GT(terms, 20);
  EXPECT_TRUE(holds_for_sample(concat(sum, "==", terms)));
}

TEST(Triggers, ComeBackFromTheirText) {
  const auto triggers =
      parse_triggers(" hitch ;max(fps, 1) < 30 THEN flight cooldown=0.5 limit=0; draws > 1 then quit;");
  ASSERT_TRUE(triggers) << triggers.error().message;
  EXPECT_THAT(*triggers, testing::ElementsAre(Trigger{"hitch"},
                                              Trigger{"max(fps, 1) < 30", TriggerAction::kFlight, 0.5, 0},
                                              Trigger{"draws > 1", TriggerAction::kTrace, 10, 1, true}));
  EXPECT_EQ(*parse_triggers(to_text(*triggers)), *triggers);
  EXPECT_THAT(parse_triggers("hitch then jump").error().message, testing::HasSubstr("\"jump\""));
  EXPECT_THAT(parse_triggers("hitch then cooldown=-1").error().message, testing::HasSubstr("seconds"));
}

TEST(KeyBindings, ComeBackFromTheirTextAndRefuseConflicts) {
  const auto bindings = parse_key_bindings("Trace = shift+ALT+f9, stream=, hud=ctrl+comma");
  ASSERT_TRUE(bindings) << bindings.error().message;
  EXPECT_EQ(to_text(*bindings), "trace=Alt+Shift+F9,stream=,hud=Ctrl+Comma");
  EXPECT_EQ(bindings->action_of({0xffc6, KeyChord::kAlt | KeyChord::kShift}), KeyAction::kTrace);
  EXPECT_EQ(bindings->action_of({'s', KeyChord::kControl | KeyChord::kShift}), std::nullopt);
  EXPECT_EQ(to_text(KeyBindings()), "");
  EXPECT_THAT(parse_key_bindings("hud=Ctrl+Shift+T").error().message,
              testing::HasSubstr("both trace and hud"));
  EXPECT_THAT(parse_key_bindings("trace=Ctrl+").error().message, testing::HasSubstr("known key"));
  EXPECT_THAT(parse_key_bindings("jump=F1").error().message, testing::HasSubstr("trace="));
}

}  // namespace
}  // namespace sightline
