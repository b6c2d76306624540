// The GPU's state and memory, in real programs.
#include <cstdio>

#include "analysis/allocations.h"
#include "analysis/gpu_clock.h"
#include "gpu_state/fixture.h"
#include "layer/directed_run.h"

namespace sightline::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

auto is_always(double value) {
  return AllOf(Not(IsEmpty()), Each(testing::DoubleEq(value)));
}

template <class Condition>
[[nodiscard]] bool wait_for_frame(DirectedRun& run, Condition condition) {
  return run.wait_until([&] { return !run.frames().empty() && condition(run.frames().back()); });
}

Store save_flight(DirectedRun& run) {
  const size_t earlier = run.captures().size();
  EXPECT_EQ(run.start_capture(pb::ipc::KIND_FLIGHT), "");
  EXPECT_TRUE(run.wait_for_captures(earlier + 1));
  return open_capture(run.captures().at(earlier).path());
}

class GpuState : public Rig {
 protected:
  GpuState() {
    write_tree(scratch(), "nvml/",
               {{"load", "87"},
                {"memory_load", "31"},
                {"graphics_clock", "1980"},
                {"memory_clock", "2619"},
                {"power", "312500"},
                {"temperature", "64"},
                {"memory_used", "0x80000000"},
                {"reasons", "0x3"}});
  }

  Environment on_card(const Environment& environment, const char* vendor,
                      const Environment& settings = {}) const {
    return with(with_fake_gpu(environment, {{"FAKE_GPU_VENDOR", vendor},
                                            {"LD_LIBRARY_PATH", test_program("fake_gpu")},
                                            {"FAKE_NVML_DIRECTORY", scratch().file("nvml")},
                                            {"SIGHTLINE_SYSTEM_ROOT", scratch().path()},
                                            {"SIGHTLINE_FLIGHT_SECONDS", "600"},
                                            {"SIGHTLINE_CAPTURE_DIR", scratch().path()}}),
                settings);
  }
  Environment on_nvidia(const Environment& environment, const Environment& settings = {}) const {
    return on_card(environment, "0x10de", settings);
  }
  // Saves the flight recorder until it tells where the state comes from.
  static std::string source_fact(DirectedRun& run) {
    std::string fact;
    EXPECT_TRUE(wait_until([&] {
      if (run.wait_for_frames(40)) fact = fact_of(save_flight(run), "GPU state");
      return !fact.empty() && fact.find("first reading") == std::string::npos;
    }));
    return fact;
  }
};

TEST_F(GpuState, NvmlFillsLiveMetricsAndTheFlightRecorder) {
  DirectedRun run(on_nvidia(validated(idle())));
  ASSERT_TRUE(wait_for_frame(run, [](const auto& frame) { return frame.has_gpu_clock_mhz(); }));
  const pb::ipc::FrameMetrics live = run.frames().back();
  EXPECT_EQ(live.gpu_load(), 87);
  EXPECT_EQ(live.gpu_clock_mhz(), 1980);
  EXPECT_EQ(live.gpu_vram_clock_mhz(), 2619);
  EXPECT_DOUBLE_EQ(live.gpu_power_w(), 312.5);
  EXPECT_EQ(live.gpu_temperature_c(), 64);
  EXPECT_TRUE(live.has_gpu_throttled() && live.gpu_throttled() == 0)
      << "Idling and a set clock are no throttling.";
  EXPECT_EQ(live.gpu_budget_mib(), 900);
  EXPECT_EQ(run.latest_metrics().heaps().at(0).budget_bytes(), 900U << 20);
  EXPECT_EQ(run.latest_metrics().heaps().at(0).used_bytes(), 300U << 20);
  run.program().write_input("a");
  run.mark();

  const Store store = save_flight(run);
  EXPECT_TRUE(ran_cleanly(run.program().wait()));
  EXPECT_THAT(samples_named(store, "GPU load", "%"), is_always(87));
  EXPECT_THAT(samples_named(store, "Memory bus load", "%"), is_always(31));
  EXPECT_THAT(samples_named(store, "GPU clock", "MHz"), is_always(1980));
  EXPECT_THAT(samples_named(store, "Memory clock", "MHz"), is_always(2619));
  EXPECT_THAT(samples_named(store, "GPU power", "W"), is_always(312.5));
  EXPECT_THAT(samples_named(store, "GPU temperature", "°C"), is_always(64));
  EXPECT_THAT(samples_named(store, "GPU memory in use", "MiB"), is_always(2048));
  EXPECT_THAT(samples_named(store, "Heap 0 (device) budget", "MiB"), is_always(900));
  EXPECT_THAT(samples_named(store, "Heap 0 (device) used", "MiB"), is_always(300));
  EXPECT_THAT(samples_named(store, "Power limit", "W"), IsEmpty());
  EXPECT_THAT(facts_named(store, "GPU state not read"),
              ElementsAre("Power limit: NVML says \"Not Supported\"."));
  EXPECT_THAT(fact_of(store, "GPU state"), testing::EndsWith(" at 0000:0a:00.0 through NVML"));
  EXPECT_EQ(slices(store, category::kAllocation).back().argument<int64_t>("bytes"), 32 << 20);
  EXPECT_FALSE(find_clock_movement(store));
}

TEST_F(GpuState, AThrottledClockIsRecordedAndWarnedOf) {
  DirectedRun run(on_nvidia(capturing("pass"), {{"FAKE_GPU_NO_PCI", "1"}}));
  ASSERT_TRUE(wait_for_frame(run, [](const auto& frame) { return frame.gpu_clock_mhz() == 1980; }));
  // That reading may be older than the frames. This one is not.
  write_tree(scratch(), "nvml/", {{"temperature", "90"}});
  ASSERT_TRUE(wait_for_frame(run, [](const auto& frame) { return frame.gpu_temperature_c() == 90; }));
  write_tree(scratch(), "nvml/", {{"graphics_clock", "1500"}, {"reasons", "0x48"}});
  ASSERT_TRUE(wait_for_frame(
      run, [](const auto& frame) { return frame.gpu_clock_mhz() == 1500 && frame.gpu_throttled() == 1; }));
  std::filesystem::remove(scratch().file("nvml/power"));
  ASSERT_TRUE(wait_for_frame(
      run, [](const auto& frame) { return frame.has_gpu_load() && !frame.has_gpu_power_w(); }));
  const ScenarioRun ended(run.program().wait());
  EXPECT_TRUE(ran_cleanly(ended));
  EXPECT_EQ(ended.total("nvml_ends"), 1U);

  const Store store = take_capture();
  EXPECT_THAT(samples_named(store, "GPU throttled", ""), AllOf(Contains(0), Contains(1)));
  EXPECT_THAT(samples_named(store, "Throttled by heat", ""), is_always(1));
  EXPECT_THAT(samples_named(store, "Throttled by power", ""), IsEmpty());
  EXPECT_THAT(samples_named(store, "GPU power", "W"), is_always(312.5));
  const std::optional<ClockWarning> warning = find_clock_movement(store);
  ASSERT_TRUE(warning);
  EXPECT_THAT(warning->text, AllOf(HasSubstr("24.2%, between 1500 and 1980 MHz"), HasSubstr("throttled")));
  EXPECT_THAT(warning->advice, HasSubstr("`sudo nvidia-smi --lock-gpu-clocks=1500,1500`"));
}

TEST_F(GpuState, ACaptureOfOneFrameHasTheLatestState) {
  DirectedRun run(on_nvidia(idle()));
  ASSERT_TRUE(wait_for_frame(run, [](const auto& frame) { return frame.has_gpu_clock_mhz(); }));
  ASSERT_EQ(run.start_capture(pb::ipc::KIND_FRAME), "");
  ASSERT_TRUE(run.wait_for_captures(1));
  const Store store = open_capture(run.captures()[0].path());
  EXPECT_THAT(samples_named(store, "GPU clock", "MHz"), is_always(1980));
  EXPECT_THAT(fact_of(store, "GPU state"), HasSubstr("NVML"));
}

TEST_F(GpuState, AnNvmlThatHangsHoldsUpNothingButTheEnd) {
  write_tree(scratch(), "nvml/", {{"hang", ""}});
  DirectedRun run(on_nvidia(idle()));
  ASSERT_TRUE(run.program().wait_for_output("nvml_starts"));
  const uint64_t marked = run.mark();
  ASSERT_TRUE(wait_for_frame(run, [&](const auto& frame) { return frame.number() > marked; }));
  EXPECT_FALSE(run.frames().back().has_gpu_clock_mhz());
  Store store;
  ASSERT_TRUE(wait_until(
      [&] { return run.wait_for_frames(40) && !fact_of(store = save_flight(run), "GPU state").empty(); }));
  EXPECT_THAT(samples_named(store, "GPU clock", "MHz"), IsEmpty());
  EXPECT_THAT(fact_of(store, "GPU state"),
              HasSubstr("n/a, because the capture ended before the first reading"));
  EXPECT_TRUE(ran_cleanly(run.program().wait()));
}

TEST_F(GpuState, LeavesNoThreadAndSurvivesForkAndExit) {
  Child program({gpu_state_program("rounds"), on_nvidia(idle())});
  const auto seen = [&](std::string_view name) {
    return ScenarioRun(Outcome{.out = program.out()}).total(name);
  };
  // Whether or not the first, short-lived device got as far as NVML.
  const auto has_started_in = [&](std::string_view round) {
    const std::string out = program.out();
    return out.find("nvml_starts", out.find(round)) != std::string::npos;
  };
  ASSERT_TRUE(wait_until([&] { return has_started_in("round 1"); }));
  program.write_input("n");
  ASSERT_TRUE(wait_until([&] { return has_started_in("round 2"); }));
  EXPECT_EQ(seen("nvml_ends"), seen("nvml_starts") - 1);
  program.write_input("fx");
  const ScenarioRun ended(program.wait());
  EXPECT_TRUE(ran_cleanly(ended));
  EXPECT_THAT(ended.series("child_status"), ElementsAre(0));
  ASSERT_EQ(ended.series("descriptors").size(), 2U);
  EXPECT_EQ(ended.series("descriptors")[1], ended.series("descriptors")[0]);
  EXPECT_THAT(ended.series("probe_threads"), ElementsAre(0, 0));
}

TEST_F(GpuState, SaysWhyNothingCanBeRead) {
  write_tree(scratch(), "nvml/", {{"mismatch", ""}});
  write_tree(scratch(), kFakePciDirectory, {{"uevent", "DRIVER=panthor"}});
  const std::pair<Environment, const char*> cases[] = {{on_nvidia(idle()), "version mismatch"},
                                                       {on_card(idle(), "0x13b5"), "not of panthor"},
                                                       {on_card(idle(), ""), "runs on the CPU"}};
  for (const auto& [environment, reason] : cases) {
    DirectedRun run(environment);
    EXPECT_THAT(source_fact(run), AllOf(HasSubstr("n/a"), HasSubstr(reason)));
    EXPECT_FALSE(run.frames().back().has_gpu_load() || run.frames().back().has_gpu_throttled());
    EXPECT_TRUE(ran_cleanly(run.program().wait()));
  }
}

TEST_F(GpuState, FindsACardInSysfs) {
  write_tree(scratch(), kFakePciDirectory,
             {{"uevent", "DRIVER=amdgpu"},
              {"gpu_busy_percent", "42"},
              {"hwmon/hwmon3/name", "amdgpu"},
              {"hwmon/hwmon3/freq1_input", "2400000000"}});
  DirectedRun run(on_card(idle(), "0x1002"));
  ASSERT_TRUE(wait_for_frame(run, [](const auto& frame) { return frame.has_gpu_load(); }));
  EXPECT_EQ(run.frames().back().gpu_load(), 42);
  EXPECT_FALSE(run.frames().back().has_gpu_temperature_c());
  const Store store = save_flight(run);
  EXPECT_THAT(samples_named(store, "GPU clock", "MHz"), is_always(2400));
  EXPECT_THAT(facts_named(store, "GPU state not read"),
              Contains(HasSubstr("GPU temperature: the driver has no temp1_input")));
}

TEST_F(GpuState, CanBeTurnedOff) {
  const ScenarioRun ended(
      run({gpu_state_program("memory"), on_nvidia(capturing(), {{"SIGHTLINE_GPU_STATE", "off"}})}));
  ASSERT_TRUE(ran_cleanly(ended));
  const Store store = take_capture();
  EXPECT_THAT(slices(store, category::kApi, "vkAllocateMemory"), Not(IsEmpty()));
  for (const Track& track : store.tracks()) EXPECT_THAT(track.info.group, Not(HasSubstr("GPU state")));
}

class Allocations : public PlatformRig {
 protected:
  static std::vector<std::string> listed(const Store& store) {
    std::vector<std::string> lines;
    for (const NamedAllocation& one : largest_allocations(store))
      lines.push_back(concat(one.count, " ", one.name, " ", one.kind, " ", one.bytes >> 20));
    return lines;
  }
};

TEST_P(Allocations, AreSlicesUnderTheNamesThatTheyGetLater) {
  ASSERT_TRUE(ran_cleanly(run({gpu_state_program("memory"), validated(capturing())})));
  const Store store = take_capture();
  const std::vector<Slice> allocations = slices(store, category::kAllocation);
  const std::vector<Slice> calls = slices(store, category::kApi, "vkAllocateMemory");
  ASSERT_THAT(names_of(allocations),
              ElementsAre("Block", "Shadow map", "Shadow map", "Unnamed memory", "Late"));
  ASSERT_EQ(calls.size(), allocations.size());
  EXPECT_EQ(allocations[0].argument<int64_t>("bytes"), 64 << 20);
  for (size_t i = 0; i < calls.size(); ++i) {
    EXPECT_EQ(allocations[i].ref.track, calls[i].ref.track);
    EXPECT_TRUE(allocations[i].time.start >= calls[i].time.start &&
                allocations[i].time.end <= calls[i].time.end);
  }
  EXPECT_THAT(listed(store), ElementsAre("1 Block memory 64", "1 Gone buffer 30", "1 Terrain buffer 24",
                                         "1 Late memory 8", "2 Shadow map image 4"));
}

TEST_P(Allocations, FromBeforeTheCaptureAreListed) {
  // Without validation, as users run it.
  const Environment late = with(idle(), {{"SIGHTLINE_SKIP_FRAMES", "5"}, {"SIGHTLINE_OUTPUT", output()}});
  ASSERT_TRUE(ran_cleanly(run({gpu_state_program("memory"), late})));
  const Store store = take_capture();
  EXPECT_THAT(names_of(slices(store, category::kAllocation)), ElementsAre("Late"));
  EXPECT_THAT(listed(store), ElementsAre("1 Block memory 64", "1 Terrain buffer 24", "1 Late memory 8",
                                         "2 Shadow map image 4"));
  // Which heap has the buffers' memory depends on the driver.
  double peak_mib = 0;
  for (const Track& track : store.tracks()) {
    if (track.info.name.ends_with(" allocated"))
      peak_mib = std::max(peak_mib, track.counter.range(0, track.counter.size()).max);
  }
  EXPECT_THAT(peak_mib, AllOf(testing::Ge(74), testing::Le(84)));
}

ON_PLATFORMS(Allocations, all_platforms());

class RealGpu : public Rig {
 protected:
  Platform platform() const override { return Platform::kHardware; }
  void SetUp() override {
    if (all_platforms().back() != Platform::kHardware) GTEST_SKIP() << "SIGHTLINE_TEST_HARDWARE is not set.";
  }
};

TEST_F(RealGpu, HasPlausibleState) {
  DirectedRun run(capturing("pass"));
  const int64_t deadline = os::monotonic_ns() + 8 * os::kSecond;
  ASSERT_TRUE(wait_for_frame(
      run, [&](const auto& frame) { return frame.has_gpu_clock_mhz() || os::monotonic_ns() > deadline; }));
  ASSERT_TRUE(run.wait_for_frames(1000));
  const pb::ipc::FrameMetrics live = run.frames().back();
  EXPECT_TRUE(ran_cleanly(run.program().wait()));
  const Store store = take_capture();
  for (const auto& [key, value] : store.processes().at(0).facts)
    std::printf("%s: %s\n", key.c_str(), value.c_str());
  for (const Track& track : store.tracks()) {
    if (!track.info.group.starts_with("GPU state") || track.counter.empty()) continue;
    const ValueRange range = track.counter.range(0, track.counter.size());
    std::printf("%-28s %4zu samples, %.1f to %.1f %s\n", track.info.name.c_str(), track.counter.size(),
                range.min, range.max, track.info.unit.c_str());
  }
  if (const auto warning = find_clock_movement(store))
    std::printf("%s %s\n", warning->text.c_str(), warning->advice.c_str());
  ASSERT_TRUE(live.has_gpu_clock_mhz());
  EXPECT_THAT(samples_named(store, "GPU clock", "MHz"),
              AllOf(Not(IsEmpty()), Each(AllOf(testing::Ge(100), testing::Le(5000)))));
  EXPECT_THAT(samples_named(store, "GPU power", "W"), Each(AllOf(testing::Gt(0), testing::Le(2000))));
  EXPECT_THAT(samples_named(store, "GPU temperature", "°C"), Each(AllOf(testing::Gt(0), testing::Le(120))));
  EXPECT_GT(live.gpu_budget_mib(), 0);
}

TEST_F(RealGpu, PilesUpNothingFromInstanceToInstance) {
  Child program({gpu_state_program("rounds"), idle()});
  for (const char* round : {"round 1", "round 2"}) {
    ASSERT_TRUE(program.wait_for_output(round));
    // Long enough for NVML to start. If it has not, this only tests less.
    os::sleep_ns(3 * os::kSecond);
    program.write_input("n");
  }
  const ScenarioRun ended(program.wait());
  std::printf("After a short-lived instance and two that were read:\n%s", ended.out.c_str());
  ASSERT_TRUE(ran_cleanly(ended));
  EXPECT_THAT(ended.series("probe_threads"), ElementsAre(0, 0, 0));
  EXPECT_LE(ended.series("threads").at(2), ended.series("threads").at(1));
  EXPECT_LE(ended.series("descriptors").at(2), ended.series("descriptors").at(1));
}

}  // namespace
}  // namespace sightline::test
