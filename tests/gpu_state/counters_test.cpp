// Hardware counters, on a fake driver that enforces the extension's rules, below the validation layer.
#include "gpu_state/fixture.h"

namespace sightline::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class HardwareCounters : public PlatformRig {
 protected:
  Environment counting(const std::string& names, const Environment& settings = {}) const {
    return with(with_fake_gpu(validated(capturing()), {{"FAKE_GPU_COUNTERS", "on"},
                                                       {"SIGHTLINE_COUNTERS", names},
                                                       {"SIGHTLINE_SYSTEM_ROOT", scratch().path()}}),
                settings);
  }
  Store capture_of(const std::vector<std::string>& command, const Environment& environment) {
    ended = run({command, environment});
    // The validation layer takes a query for unsubmitted until it has itself seen the batch finish, which the
    // layer can see sooner. Debian 12's also finds a command after the last one, and the current one does
    // not. The fake checks both rules.
    const std::string printed = std::exchange(ended.out, {});
    for (const std::string_view line : split(printed, '\n')) {
      const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
      const bool is_false = has("queryType-03231") || has("queryType-09441") ||
                            (platform() == Platform::kSystem && has("vkCmdEndQuery-queryPool-03227"));
      if (!is_false) ended.out += concat(line, "\n");
    }
    EXPECT_TRUE(ran_cleanly(ended)) << command.back();
    return take_capture();
  }
  static std::vector<Slice> counted(const Store& store) { return slices(store, "gpu.counters"); }
  static std::vector<int64_t> values_of(const std::vector<Slice>& buffers, std::string_view counter) {
    std::vector<int64_t> values;
    values.reserve(buffers.size());
    for (const Slice& buffer : buffers) values.push_back(buffer.argument<int64_t>(counter).value_or(-1));
    return values;
  }

  Outcome ended;
};

TEST_P(HardwareCounters, BelongToEachCommandBuffer) {
  for (const std::string program : {"buffers", "classic_buffers"}) {
    const Store store = capture_of(gpu_state_program(program), counting("default"));
    const std::vector<Slice> buffers = counted(store);
    ASSERT_THAT(names_of(buffers), ElementsAre("Buffer 1", "Buffer 2", "Buffer 3"));
    EXPECT_THAT(values_of(buffers, "Dispatches"), ElementsAre(1, 2, 3));
    EXPECT_THAT(values_of(buffers, "Execution"), ElementsAre(1, 2, 3));
    EXPECT_EQ(buffers[0].argument<double>("GPU Busy"), 62.5);
    EXPECT_EQ(buffers[0].argument<double>("Bandwidth"), 1.5e9);
    EXPECT_FALSE(buffers[0].argument<int64_t>("Rival"));
    EXPECT_EQ(buffers[0].argument<int64_t>("Whole buffer"),
              program == "buffers" ? std::nullopt : std::optional(-7));
    EXPECT_EQ(buffers[0].track().info.kind, TrackKind::kHardwareCounters);
    const std::vector<Slice> dispatches = slices(store, category::kCommand, "vkCmdDispatch");
    ASSERT_EQ(dispatches.size(), 6U);
    EXPECT_EQ(buffers[2].track().info.group, dispatches[3].track().info.group);
    EXPECT_TRUE(dispatches[2].time.end <= buffers[2].time.start &&
                buffers[2].time.start <= dispatches[3].time.start);
    EXPECT_GE(buffers[2].time.end, dispatches[5].time.end);
    EXPECT_THAT(facts_named(store, "Hardware counters"),
                ElementsAre(HasSubstr("GPU Busy (%), Bandwidth (bytes/s)")));
    EXPECT_THAT(store.warnings(), Not(Contains(HasSubstr("counter"))));
  }
}

TEST_P(HardwareCounters, EachExecutionHasItsOwn) {
  const Store store = capture_of(gpu_state_program("long_buffer"), counting("draws, execution"));
  const std::vector<Slice> buffers = slices(store, "gpu.counters", "Long");
  EXPECT_THAT(values_of(buffers, "Execution"), ElementsAre(2, 3, 4, 5, 6));
  EXPECT_THAT(values_of(buffers, "Draws"), testing::Each(1200));
}

TEST_P(HardwareCounters, CountAllWorkOrSayWhatTheyCannot) {
  const std::pair<const char*, const char*> cases[] = {{"render_pass", nullptr},
                                                       {"subpasses", "several subpasses"},
                                                       {"threads", nullptr},
                                                       {"submit_shapes", nullptr},
                                                       {"never_submitted", nullptr},
                                                       {"own_queries", nullptr},
                                                       {"suspend_and_resume", "suspend or resume a pass"},
                                                       {"suspend_in_secondaries", "secondary ones"},
                                                       {"secondaries", "secondary ones"},
                                                       {"label_across_subpasses", "secondary ones"},
                                                       {"simultaneous_primary", "simultaneous use"}};
  for (const auto& [scenario, reason] : cases) {
    SCOPED_TRACE(scenario);
    const Store store = capture_of(scenario_command({scenario}), counting("Draws"));
    const std::vector<Slice> draws = slices(store, category::kCommand, "vkCmdDraw");
    size_t total = 0;
    for (const int64_t count : values_of(counted(store), "Draws")) total += static_cast<size_t>(count);
    EXPECT_THAT(counted(store), Not(IsEmpty()));
    if (reason == nullptr) {
      EXPECT_EQ(total, draws.size());
      EXPECT_THAT(store.warnings(), Not(Contains(HasSubstr("counter"))));
    } else {
      EXPECT_THAT(store.warnings(), Contains(HasSubstr(reason)));
    }
  }
}

ON_PLATFORMS(HardwareCounters, lavapipe_platforms());

class CounterChoices : public HardwareCounters {};

TEST_P(CounterChoices, TakeOnePassAndSayWhatIsLeftOut) {
  const Store store = capture_of(gpu_state_program("buffers"),
                                 counting("rival,Draws,Two passes,Nonsense,Whole buffer,Rival"));
  EXPECT_THAT(values_of(counted(store), "Rival"), ElementsAre(11, 11, 11));
  EXPECT_THAT(facts_named(store, "Hardware counters"), ElementsAre("Rival"));
  for (const char* omission :
       {"\"Draws\" is left out: it cannot be read in one pass with those before it",
        "\"Two passes\" is left out: it cannot be read in one pass, and",
        "\"Nonsense\" is left out: the driver has none", "\"Whole buffer\" is left out: it must span"}) {
    EXPECT_THAT(store.warnings(), Contains(HasSubstr(omission)));
    EXPECT_THAT(ended.err, HasSubstr(omission));
  }
}

TEST_P(CounterChoices, CanBeListed) {
  EXPECT_THAT(counted(capture_of(gpu_state_program("buffers"), counting("list"))), IsEmpty());
  EXPECT_THAT(ended.err,
              AllOf(HasSubstr("8 hardware counters"), HasSubstr("GPU Busy (%): What the fake counts\n"),
                    HasSubstr("Two passes: What the fake counts [needs several passes]")));
}

TEST_P(CounterChoices, FollowVulkanProfilersVariable) {
  for (const std::string value : {"khr", "intel", "none"}) {
    const Store store = capture_of(gpu_state_program("buffers"),
                                   counting("", {{"VKPROF_enable_performance_query_ext", value}}));
    EXPECT_EQ(counted(store).size(), value == "none" ? 0U : 3U);
    EXPECT_EQ(ended.err.find("serves in place of VK_INTEL_performance_query") != std::string::npos,
              value == "intel");
  }
}

TEST_P(CounterChoices, AreAbsentWithAReason) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"own_lock", "on", "uses performance queries itself"},
      {"buffers", "", "does not offer VK_KHR_performance_query"},
      {"buffers", "locked", "Close any other profiler"},
      {"buffers", "late", "no hardware counters ready"}};
  for (const auto& [program, driver, reason] : cases) {
    const Store store =
        capture_of(gpu_state_program(program), counting("default", {{"FAKE_GPU_COUNTERS", driver}}));
    EXPECT_THAT(counted(store), IsEmpty());
    EXPECT_THAT(store.warnings(), Contains(HasSubstr(reason)));
    EXPECT_EQ(slices(store, category::kCommand, "vkCmdDispatch").size(), 6U);
  }
}

TEST_P(CounterChoices, NameTheOneCommandThatUnlocksAnIntelGpu) {
  const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
      {"i915", "1", "", "`sudo sysctl dev.i915.perf_stream_paranoid=0`"},
      {"xe", "1", "locked", "`sudo sysctl dev.xe.observation_paranoid=0`"},
      {"xe", "0", "locked", "Close any other profiler"}};
  for (const auto& [module, paranoid, driver, advice] : cases) {
    write_tree(scratch(), kFakePciDirectory, {{"uevent", concat("DRIVER=", module)}});
    write_tree(scratch(), "proc/sys/dev/",
               {{"i915/perf_stream_paranoid", "1"}, {"xe/observation_paranoid", paranoid}});
    capture_of(gpu_state_program("buffers"),
               counting("default", {{"FAKE_GPU_COUNTERS", driver}, {"FAKE_GPU_VENDOR", "0x8086"}}));
    EXPECT_THAT(ended.err, HasSubstr(advice));
    EXPECT_EQ(ended.err.find("sudo"), ended.err.rfind("sudo"));
  }
}

ON_PLATFORMS(CounterChoices, std::vector{Platform::kSystem});

}  // namespace
}  // namespace sightline::test
