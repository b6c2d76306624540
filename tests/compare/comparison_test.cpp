#include "compare/comparison.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "compare/made_up_run.h"
#include "compare/wording.h"

namespace sightline::test {
namespace {

using diff::Comparison;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Passes = std::vector<MadeUpPass>;
using Lines = std::vector<std::string>;

constexpr const char* kLighting = "Scene / Lighting / Draws";

Comparison compared(const MadeUpRun& base, MadeUpRun changed) {
  changed.seed += 1000;
  Progress progress;
  return *diff::compare_captures(made_up(base), made_up(changed), progress);
}

const diff::Change& change_named(const Comparison& comparison, std::string_view title) {
  for (const diff::Change& change : comparison.changes) {
    if (change.title == title) return change;
  }
  throw std::runtime_error(concat("The comparison lacks ", title));
}

Lines regressions(const Comparison& comparison, double limit) {
  Lines titles;
  for (const diff::Change& change : comparison.changes) {
    if (diff::is_regression(change, limit)) titles.push_back(change.title);
  }
  return titles;
}

Lines matches(const Passes& base, const Passes& changed) {
  Lines lines;
  for (const diff::Change& change : compared({30, base}, {30, changed}).changes) {
    if (change.subject != diff::Subject::kPass) continue;
    lines.push_back(concat(change.title, ": ",
                           change.matched_by ? diff::match_text(change) : diff::outcome_text(change)));
  }
  return lines;
}

MadeUpRun with_lighting_times(double factor, MadeUpRun run = {}) {
  run.passes[1].ms *= factor;
  return run;
}

TEST(Estimate, StudentsBoundsAreThoseOfTheTables) {
  EXPECT_NEAR(diff::student_bound(0.05, 1), 12.706, 0.002);
  EXPECT_NEAR(diff::student_bound(0.05, 9), 2.262, 0.002);
  EXPECT_NEAR(diff::student_bound(0.01, 10), 3.169, 0.002);
  EXPECT_NEAR(diff::student_bound(0.001, 15), 4.073, 0.002);
}

TEST(Estimate, MoreComparisonsAndLingeringNoiseWidenTheInterval) {
  const std::vector<float> steady(200, 10);
  std::vector<float> lingering;
  std::vector<float> brief;
  for (int i = 0; i < 200; ++i) {
    lingering.push_back(i / 50 % 2 == 0 ? 9 : 11);
    brief.push_back(i / 10 % 2 == 0 ? 9 : 11);
  }
  const auto high = [&](const std::vector<float>& times, size_t comparisons) {
    return diff::estimate_change(steady, times, diff::Statistic::kTypical, {comparisons})->high_percent;
  };
  EXPECT_GT(high(brief, 100), high(brief, 1) + 2);
  EXPECT_GT(high(lingering, 1), high(brief, 1) + 2);
}

TEST(Comparison, NamesTheSlowedPassWithAnIntervalAroundTheTruth) {
  const Comparison comparison = compared({}, with_lighting_times(1.25));
  const diff::Estimate estimate = *change_named(comparison, kLighting).estimate;
  EXPECT_NEAR(estimate.base_ms, 4, 0.02);
  EXPECT_NEAR(estimate.changed_ms, 5, 0.02);
  EXPECT_THAT(estimate.low_percent, AllOf(testing::Gt(19), testing::Lt(25)));
  EXPECT_THAT(estimate.high_percent, AllOf(testing::Gt(25), testing::Lt(31)));
  EXPECT_THAT(regressions(comparison, 5), ElementsAre("Frame time", "GPU busy", kLighting));
  EXPECT_THAT(regressions(comparison, 15), ElementsAre(kLighting));
  EXPECT_TRUE(diff::passes_gate(comparison, 30));
  EXPECT_THAT(diff::headline(comparison), testing::StartsWith("\"Scene / Lighting / Draws\" is slower"));

  const Comparison backwards = compared(with_lighting_times(1.25), {});
  EXPECT_EQ(change_named(backwards, kLighting).outcome, diff::Outcome::kFaster);
  EXPECT_TRUE(diff::passes_gate(backwards, 0));
}

TEST(Comparison, NoiseOfEveryKindPassesNineteenTimesInTwentyAndHidesNoLargeChange) {
  constexpr uint32_t kPairs = 40;
  uint32_t passed = 0;
  uint32_t caught = 0;
  for (uint32_t seed = 1; seed <= kPairs; ++seed) {
    const MadeUpRun noisy{.jitter = 0.02, .wander = 0.05, .offset = 0.02, .seed = seed};
    passed += diff::passes_gate(compared(noisy, noisy), 5) ? 1 : 0;
    const Comparison slowed = compared(noisy, with_lighting_times(1.6, noisy));
    caught += diff::is_regression(change_named(slowed, kLighting), 5) ? 1 : 0;
  }
  EXPECT_GE(passed, kPairs * 19 / 20);
  EXPECT_GE(caught, kPairs * 19 / 20);
}

TEST(Comparison, AShiftOfAllPassesIsDriftOnlyOnANoisyMachine) {
  const auto all_slower = [](MadeUpRun run) {
    for (MadeUpPass& pass : run.passes) pass.ms *= 1.25;
    return run;
  };
  const MadeUpRun noisy{.frames = 600, .jitter = 0.04};
  EXPECT_THAT(regressions(compared(noisy, all_slower(noisy)), 5), testing::Not(Contains(kLighting)));
  EXPECT_THAT(regressions(compared(noisy, with_lighting_times(1.25, noisy)), 5), Contains(kLighting));
  EXPECT_THAT(regressions(compared({}, all_slower({})), 5), testing::SizeIs(5));
}

TEST(Comparison, WarmUpAndLoneSpikesAreNoRegression) {
  const Comparison comparison = compared({}, {.vary = [](size_t frame, Passes& passes) {
                                           if (frame < 30) passes[1].ms *= 3;
                                           if (frame == 77 || frame == 150) passes[1].ms *= 8;
                                         }});
  EXPECT_GE(comparison.changed_frames.warm_up, 30);
  EXPECT_EQ(comparison.base_frames.warm_up, comparison.changed_frames.warm_up);
  EXPECT_NEAR(change_named(comparison, kLighting).estimate->percent, 0, 0.5);
  EXPECT_TRUE(diff::passes_gate(comparison, 0));
}

TEST(Comparison, RegularSpikesAreARegression) {
  const Comparison comparison =
      compared({.frames = 600}, {.frames = 600, .vary = [](size_t frame, Passes& passes) {
                                   if (frame % 8 == 0) passes[1].ms *= 4;
                                 }});
  EXPECT_THAT(regressions(comparison, 10), Contains(kLighting));
  EXPECT_EQ(diff::outcome_text(change_named(comparison, kLighting)), "slower in spikes");
}

TEST(Comparison, ASceneThatVariesAlikeInBothRunsHidesNothing) {
  const MadeUpRun tour{
      .vary = [](size_t frame, Passes& passes) { passes[1].ms *= 1 + static_cast<double>(frame) / 100; }};
  EXPECT_THAT(regressions(compared(tour, with_lighting_times(1.15, tour)), 5), Contains(kLighting));
}

TEST(Comparison, ATinyPassFailsNoGateButAPacedFrameHidesNoOther) {
  MadeUpRun base{.least_frame_ms = 500};
  base.passes.push_back({{"Cursor"}, 0.02});
  MadeUpRun changed = with_lighting_times(1.2, base);
  changed.passes.back().ms = 0.04;
  const Comparison comparison = compared(base, changed);
  EXPECT_EQ(diff::outcome_text(change_named(comparison, "Cursor / Draws")), "slower, negligibly");
  EXPECT_THAT(regressions(comparison, 5), ElementsAre("GPU busy", kLighting));
}

TEST(Matching, GoesByLabelsThenShadersThenPosition) {
  EXPECT_THAT(matches({{{"A"}, 1, "Draws", "s1"},
                       {{"Old"}, 1, "Draws", "s2"},
                       {{"Gone"}, 1, "Copies"},
                       {{"Sky"}, 1, "Render pass 64×64", "s3"},
                       {{"Before"}, 1, "Dispatches"},
                       {{}, 1, "Present copy"}},
                      {{{"Renamed"}, 1, "Draws", "s2"},
                       {{"A"}, 1, "Draws", "s9"},
                       {{"Sky"}, 1, "Render pass 32×32", "s3"},
                       {{"After"}, 1, "Dispatches"},
                       {{}, 1, "Present copy"},
                       {{"Fresh"}, 1, "Draws", "s4"}}),
              ElementsAre("Renamed / Draws: shaders, was Old / Draws", "Gone / Copies: removed",
                          "A / Draws: label path, other shaders",
                          "Sky / Render pass 32×32: label path, was Sky / Render pass 64×64",
                          "After / Dispatches: position, was Before / Dispatches", "Present copy: name",
                          "Fresh / Draws: added"));
}

TEST(Matching, TellsNamesakesApart) {
  const auto unlabelled = [](const Lines& hashes) {
    Passes passes;
    for (const std::string& hash : hashes) passes.push_back({{}, 1, "Draws", hash});
    return passes;
  };
  EXPECT_THAT(matches(unlabelled({"a", "b"}), unlabelled({"new", "a", "b"})),
              ElementsAre("Draws (1): added", "Draws (2): shaders, was Draws (1)",
                          "Draws (3): shaders, was Draws (2)"));
  EXPECT_THAT(matches(unlabelled({"", ""}), unlabelled({"", ""})),
              ElementsAre("Draws (1): position", "Draws (2): position"));
  EXPECT_THAT(matches({{{"Fog"}, 1, "Draws", "a"}}, {{{"Water"}, 1, "Draws", "b"}}),
              ElementsAre("Fog / Draws: removed", "Water / Draws: added"));
}

TEST(Matching, IgnoresNumbersThatCountFramesAndKeepsLabelsWithinPasses) {
  const MadeUpRun run{
      30,
      {{{"", "Cascade 0"}}, {{"", "Cascade 1"}}, {.labels = {""}, .ms = 2, .inner_label = "Opaque"}},
      [](size_t frame, Passes& passes) {
        for (MadeUpPass& pass : passes) pass.labels[0] = concat("Frame ", frame);
      }};
  const Comparison comparison = compared(run, run);
  EXPECT_EQ(comparison.changes.size(), 3 + 4);
  EXPECT_EQ(change_named(comparison, "Frame # / Cascade 1 / Draws").outcome, diff::Outcome::kWithinNoise);
  EXPECT_NEAR(*change_named(comparison, "Frame # / Draws / Opaque").base.ms, 1, 0.02);
}

TEST(PassTimes, WorkOfOverlappingFramesGoesToTheFrameThatSubmittedIt) {
  StoreBuilder builder;
  const ProcessId process = builder.add_process(1, "game");
  const TrackId frames = builder.add_track({process, TrackKind::kFrames});
  const TrackId thread = builder.add_track({process, TrackKind::kThread, rank::kThreads});
  const TrackId batches = builder.add_track({process, TrackKind::kBatches, rank::kGpuQueues});
  const TrackId passes = builder.add_track({process, TrackKind::kPasses, rank::kGpuQueues});
  // Another queue keeps the first frame on the GPU until the second is done.
  builder.add_frame(frames, {.number = 2, .cpu = {0, 100}, .gpu = Interval{200, 900}});
  builder.add_frame(frames, {.number = 3, .cpu = {100, 200}, .gpu = Interval{400, 800}});
  builder.add_slice(thread, {"vkQueueSubmit", category::kApi}, {.time = {150, 160}, .flow_out = 1});
  builder.add_slice(batches, {"Batch", category::kBatch}, {.time = {400, 800}, .flow_in = 1});
  builder.add_slice(passes, {"Draws", category::kPass}, {{400, 700}});
  builder.add_slice(passes, {"Image copies", category::kOwnWork}, {{700, 800}});
  Progress progress;
  const std::vector<diff::PassSeries> found = *diff::pass_times(std::move(builder).finish(), progress);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].ms_in(0), std::nullopt);
  EXPECT_FLOAT_EQ(found[0].ms_in(1).value_or(0), 0.0003F);
}

TEST(Gate, FailsWhereDataIsMissing) {
  const auto missing = [](const MadeUpRun& base, const MadeUpRun& changed) {
    const Comparison comparison = compared(base, changed);
    EXPECT_EQ(diff::passes_gate(comparison, 1000), comparison.missing.empty());
    return comparison.missing;
  };
  EXPECT_THAT(missing({}, {.frames = 20}), IsEmpty());
  EXPECT_THAT(missing({}, {.frames = 19}), ElementsAre(HasSubstr("The new capture has 19 whole frames")));
  EXPECT_THAT(missing({.frames = 0}, {}), ElementsAre(HasSubstr("The base capture has 0 whole frames")));
  EXPECT_THAT(missing({.has_gpu_times = false}, {.has_gpu_times = false}),
              ElementsAre("The base capture has no GPU times.", "The new capture has no GPU times."));
  EXPECT_THAT(missing({}, {.passes = {}}), ElementsAre(HasSubstr("no times of passes")));
  EXPECT_THAT(missing({}, {.add_more = [](StoreBuilder& builder, ProcessId) { builder.add_lost_events(3); }}),
              ElementsAre(HasSubstr("lost 3 events")));
  MadeUpRun untimed;
  untimed.passes[1].untimed = true;
  EXPECT_THAT(missing({}, untimed), ElementsAre(HasSubstr("no time for \"Scene / Lighting / Draws\"")));
  EXPECT_THAT(missing(untimed, untimed), IsEmpty());
  const MadeUpRun with_rare_pass{.vary = [](size_t frame, Passes& passes) {
    if (frame == 100) passes.push_back({{"Upload"}});
  }};
  EXPECT_THAT(missing(with_rare_pass, with_rare_pass), IsEmpty());
}

TEST(Comparison, WarnsOfAnotherGpuOrDetail) {
  EXPECT_THAT(compared({}, {}).warnings, IsEmpty());
  EXPECT_THAT(compared({.facts = {{"GPU", "Acme, 1.0"}, {"Capture", "trace, pass detail"}}},
                       {.facts = {{"GPU", "Acme, 2.0"}, {"Capture", "trace, draw detail"}}})
                  .warnings,
              ElementsAre(AllOf(HasSubstr("Acme, 1.0"), HasSubstr("Acme, 2.0")), HasSubstr("draw detail")));
}

TEST(Comparison, WarnsOfAnotherGpuClock) {
  const auto clocked_at = [](double megahertz) {
    return MadeUpRun{.add_more = [megahertz](StoreBuilder& builder, ProcessId process) {
      const TrackId clock = builder.add_track({.process = process,
                                               .kind = TrackKind::kCounter,
                                               .group_rank = rank::kGpuState,
                                               .name = "GPU clock",
                                               .unit = "MHz"});
      for (int64_t time = 0; time < 1'500'000'000; time += 100'000'000)
        builder.add_sample(clock, time, megahertz);
    }};
  };
  EXPECT_THAT(compared(clocked_at(900), clocked_at(910)).warnings, IsEmpty());
  EXPECT_THAT(compared(clocked_at(900), clocked_at(700)).warnings,
              ElementsAre(AllOf(HasSubstr("900"), HasSubstr("700"))));
}

TEST(Comparison, CanBeCancelled) {
  const Store store = made_up({});
  Progress progress;
  progress.cancelled = true;
  EXPECT_FALSE(diff::compare_captures(store, store, progress).has_value());
}

}  // namespace
}  // namespace sightline::test
