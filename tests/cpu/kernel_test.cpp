// The layer's CPU sampler against the real kernel.
#include <sys/resource.h>

#include "analysis/flame_graph.h"
#include "base/os/process.h"
#include "base/text.h"
#include "capture/export.h"
#include "cpu/track_figures.h"
#include "ipc/target_client.h"
#include "layer/cpu/os/perf_ring.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

using testing::HasSubstr;

// What each of the program's busy threads spends on a core.
constexpr int64_t kPlantedWork = 200 * os::kMillisecond;

class CpuRig : public Rig {
 protected:
  void launch(const Environment& environment, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), test_program("cpu-threads"));
    program.emplace(Command{arguments, environment, scratch().path()});
    if (!program->wait_for_output("waiting")) throw std::runtime_error(program->err());
    client.emplace(std::move(*TargetClient::connect(find_targets(runtime_directory()).at(0))));
    // The service thread answers once a round, and the sampler has begun by the end of its first.
    for (int round = 0; round < 3; ++round) {
      const uint64_t request = client->configure({});
      EXPECT_TRUE(await([&](const pb::ipc::Event& event) { return event.reply().request_id() == request; }));
    }
  }

  [[nodiscard]] bool await(const std::function<bool(const pb::ipc::Event&)>& is_wanted) {
    return wait_until([&] {
      const std::vector<pb::ipc::Event> events = client->poll();
      return std::any_of(events.begin(), events.end(), is_wanted);
    });
  }

  ScenarioRun finish() {
    ScenarioRun outcome(program->wait());
    EXPECT_TRUE(ran_cleanly(outcome));
    return outcome;
  }

  Store capture(pb::ipc::CaptureKind kind, uint64_t frames = 0) {
    pb::ipc::StartCapture request;
    request.set_kind(kind);
    request.set_frames(frames);
    client->start_capture(request);
    std::string path;
    EXPECT_TRUE(await([&](const pb::ipc::Event& event) {
      if (event.capture().state() == pb::ipc::STATE_SAVED) path = event.capture().path();
      return !path.empty();
    }));
    return open_capture(path);
  }

  [[nodiscard]] bool await_frame(const std::function<bool(const pb::ipc::FrameMetrics&)>& is_wanted) {
    client->subscribe();
    return await([&](const pb::ipc::Event& event) {
      return std::any_of(event.metrics().frames().begin(), event.metrics().frames().end(), is_wanted);
    });
  }

  std::optional<Child> program;
  std::optional<TargetClient> client;
};

class CpuPerf : public CpuRig {
 protected:
  void SetUp() override {
    const auto ring = os::PerfRing::open(os::thread_id(), 4096, 0);
    if (!ring) GTEST_SKIP() << "This machine gives no perf events. " << ring.error().message;
  }
};

void expect_loads(const Store& store, const ScenarioRun& run) {
  double waited = 0;
  for (const char* name : {"early", "late"}) {
    const std::string title = concat(name, " ", run.total(name));
    EXPECT_NEAR(loaded_ns(store, title + " running"), kPlantedWork, kPlantedWork / 4.0) << name;
    waited += loaded_ns(store, title + " waiting for a core");
  }
  EXPECT_GT(waited, kPlantedWork / 2);
  EXPECT_LT(loaded_ns(store, concat("sleeper ", run.total("sleeper"), " running")), kPlantedWork / 4);
  EXPECT_GT(loaded_ns(store, concat("CPU ", run.total("core"), " load")), kPlantedWork);
  for (const Track& track : store.tracks())
    EXPECT_THAT(track.info.name, testing::Not(HasSubstr("sightline")));
}

void expect_turns(const Store& store, const ScenarioRun& run) {
  int64_t waited = 0;
  for (const char* name : {"early", "late"}) {
    int64_t on_its_core = 0;
    for (const Slice& turn : slices(store, "sched", name)) {
      EXPECT_EQ(turn.argument<int64_t>("tid"), run.total(name));
      if (turn.track().info.name == concat("CPU ", run.total("core"))) on_its_core += turn.time.duration();
    }
    EXPECT_GT(on_its_core, kPlantedWork * 9 / 10) << name;
    EXPECT_GE(sliced_ns(store, run.total(name), "Running"), on_its_core) << name;
    waited += sliced_ns(store, run.total(name), "Waiting for a core");
  }
  EXPECT_GT(waited, kPlantedWork / 4);
  // A sleep is neither.
  const uint64_t sleeper = run.total("sleeper");
  const Interval sleep{run.series("sleep_began").at(0), run.series("sleep_ended").at(0)};
  EXPECT_GT(sliced_ns(store, sleeper, "Running"), 0);
  int64_t stateless = sleep.duration();
  for (const Slice& state : slices(store, "sched.state")) {
    if (state.track().info.thread != sleeper) continue;
    stateless -=
        std::max<int64_t>(0, std::min(state.time.end, sleep.end) - std::max(state.time.start, sleep.start));
  }
  EXPECT_GT(stateless, kPlantedWork / 4);
}

void expect_stacks(const Store& store) {
  Progress progress;
  const SampledFunctions hottest = *hottest_functions(store, {}, 100, progress);
  ASSERT_FALSE(hottest.functions.empty());
  EXPECT_EQ(hottest.functions[0].name, "planted::hot_loop(int)");
  EXPECT_EQ(hottest.functions[0].module, "cpu-threads");
  EXPECT_GT(hottest.functions[0].self_ns, kPlantedWork);
  std::map<std::string_view, SampledFunction> by_name;
  for (const SampledFunction& function : hottest.functions) by_name[function.name] = function;
  EXPECT_GT(by_name["planted::simulate()"].total_ns, kPlantedWork);
  EXPECT_LT(by_name["planted::simulate()"].self_ns, kPlantedWork / 2);
  // Both were unloaded before the capture ended.
  EXPECT_EQ(by_name["first_plugin_loop()"].module, "libcpu-first.so");
  EXPECT_EQ(by_name["second_plugin_loop()"].module, "libcpu-second.so");
  for (const Track& track : store.tracks()) {
    if (track.info.kind != TrackKind::kStackSamples) continue;
    EXPECT_EQ(track.rows.back().lane(), 0U) << "Samples overlap on " << track.info.name;
  }
}

void expect_everything(const Store& store, const ScenarioRun& run) {
  EXPECT_EQ(store.fact("CPU scheduling"), "perf events, with call stacks at 250 Hz");
  EXPECT_EQ(store.fact("CPU data missing"), std::nullopt);
  EXPECT_FALSE(slices(store, "sched.sightline", "Sightline (profiler)").empty());
  expect_turns(store, run);
  expect_stacks(store);
  expect_loads(store, run);
}

TEST_F(CpuPerf, GivesAnOrdinaryUserCoresStatesAndStacksThatSurviveExport) {
  const auto paranoid = parse_number<int>(trimmed(*os::read_file("/proc/sys/kernel/perf_event_paranoid")));
  // Above 2, only the privileges that let SetUp pass will do.
  launch(capturing(), {"perf", paranoid <= 2 ? "unprivileged" : ""});
  const ScenarioRun run = finish();
  EXPECT_GE(run.total("rings"), 4U);
  EXPECT_THAT(run.series("rings_in_child"), testing::ElementsAre(0));
  EXPECT_THAT(run.series("rings_left"), testing::ElementsAre(0));
  EXPECT_THAT(run.series("descriptors_left"), testing::ElementsAre(testing::Le(1)))
      << "A paused capture keeps its file.";
  const Store store = take_capture();
  expect_everything(store, run);
  for (const char* name : {"export.json", "export.pftrace"}) {
    SCOPED_TRACE(name);
    ASSERT_TRUE(export_capture(store, scratch().file(name)));
    const Store exported = open_capture(scratch().file(name));
    EXPECT_EQ(describe_tracks(exported), describe_tracks(store));
    expect_stacks(exported);
  }
}

TEST_F(CpuPerf, StreamsJsonUnderAFilterThatAllowsPerf) {
  const std::string path = scratch().file("stream.json");
  launch(with(capturing(), {{"SIGHTLINE_OUTPUT", path}}), {"perf", "allowing-filter"});
  const ScenarioRun run = finish();
  expect_everything(open_capture(path), run);
}

TEST_F(CpuPerf, TakesNoStacksAtRateZero) {
  launch(with(capturing(), {{"SIGHTLINE_STACK_RATE", "0"}}), {"perf"});
  const ScenarioRun run = finish();
  const Store store = take_capture();
  expect_turns(store, run);
  EXPECT_THAT(slices(store, "sample"), testing::IsEmpty());
}

TEST_F(CpuPerf, WatchesAHundredThreadsOnlyWhileACaptureRuns) {
  launch(idle(), {"spinner"});
  const auto maps = [&] { return *os::read_file(concat("/proc/", program->pid(), "/maps")); };
  EXPECT_THAT(maps(), testing::Not(HasSubstr("perf_event")));
  for (int round = 0; round < 2; ++round) {
    const Store store = capture(pb::ipc::KIND_TRACE, 10);
    const std::vector<Slice> turns = slices(store, "sched", "spinner");
    ASSERT_FALSE(turns.empty());
    // They lie among the frames, though the kernel was listened to for longer.
    const std::vector<Frame>& frames = store.main_frames()->frames;
    EXPECT_GT(turns.front().time.start, frames.front().cpu.start - os::kMillisecond);
    EXPECT_THAT(maps(), testing::Not(HasSubstr("perf_event")));
  }
  finish();
}

TEST_F(CpuPerf, CountsWhatAFullRingDropped) {
  struct Counts final : os::PerfListener {
    void on_switch(int64_t /*time*/, uint32_t /*core*/, Switch /*change*/) override { ++switches; }
    void on_sample(int64_t /*time*/, uint32_t /*core*/, std::span<const uint64_t> /*stack*/) override {}
    void on_loss(int64_t /*time*/, uint64_t records) override { lost += records; }
    void on_new_thread() override {}
    void on_name(uint32_t /*thread*/, std::string_view /*name*/) override {}
    void on_code(int64_t /*time*/, os::CodeMapping /*mapping*/) override {}
    uint64_t switches = 0;
    uint64_t lost = 0;
  } counts;
  const auto count_sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
  };
  const auto sleep_often = [&](int64_t times) {
    for (const int64_t end = count_sleeps() + times; count_sleeps() < end;) os::sleep_ns(50'000);
  };
  const auto ring = os::PerfRing::open(os::thread_id(), 4096, 0);
  // Each sleep makes two records of 24 bytes.
  const auto sleeps = static_cast<int64_t>(os::PerfRing::locked_bytes(4096) / 48);
  sleep_often(sleeps);
  (*ring)->read(counts);
  EXPECT_TRUE((*ring)->may_have_lost());
  sleep_often(1);
  (*ring)->read(counts);
  EXPECT_GT(counts.lost, 0U);
  EXPECT_GE(counts.switches + counts.lost, static_cast<uint64_t>(2 * sleeps));
}

class CpuProc : public CpuRig {
 protected:
  void expect_loads_alone(const Environment& environment, const char* restriction, std::string_view advice) {
    launch(environment, {"proc", restriction});
    const ScenarioRun run = finish();
    const Store store = take_capture();
    expect_loads(store, run);
    EXPECT_THAT(slices(store, "sched"), testing::IsEmpty());
    EXPECT_THAT(std::string(store.fact("CPU scheduling").value_or("")), HasSubstr(advice));
    EXPECT_THAT(run.series("rings"), testing::ElementsAre(0));
  }
};

TEST_F(CpuProc, ServesOnRequest) {
  expect_loads_alone(with(capturing(), {{"SIGHTLINE_CPU", "proc"}}), "", "without --cpu proc");
}

TEST_F(CpuProc, ServesWhereAFilterRefusesPerf) {
  expect_loads_alone(capturing(), "refusing-filter", "--cap-add PERFMON");
}

TEST_F(CpuProc, SparesAProgramWhoseFilterKillsForPerf) {
  expect_loads_alone(capturing(), "killing-filter", "seccomp");
}

TEST_F(CpuProc, FeedsLiveMetricsAndTheFlightRecorder) {
  launch(idle(), {"spinner"});
  ASSERT_TRUE(
      await_frame([](const auto& frame) { return frame.busiest_thread() > 90 && frame.system_cpu() > 0; }));
  const Store store = capture(pb::ipc::KIND_FLIGHT);
  const std::string title = concat("spinner ", finish().total("spinner"));
  EXPECT_GT(loaded_ns(store, title + " running"), 0);
  EXPECT_THAT(describe_tracks(store), testing::Contains(HasSubstr("Core load")));
}

TEST_F(CpuProc, TakesARasterizerForNoBusyThread) {
  launch(idle(), {"llvmpipe-7"});
  int frames_in_a_row = 0;
  // More than one sample's worth, since the first can be from before it spun.
  EXPECT_TRUE(await_frame([&](const auto& frame) {
    frames_in_a_row = frame.has_busiest_thread() && frame.busiest_thread() < 90 ? frames_in_a_row + 1 : 0;
    return frames_in_a_row > 25;
  }));
  finish();
}

TEST_F(CpuProc, RecordsNothingWhenOff) {
  launch(with(capturing(), {{"SIGHTLINE_CPU", "off"}}), {"spinner"});
  EXPECT_TRUE(await_frame([](const auto& frame) { return !frame.has_system_cpu(); }));
  finish();
  const Store store = take_capture();
  EXPECT_EQ(store.fact("CPU scheduling"), std::nullopt);
  EXPECT_THAT(describe_tracks(store), testing::Each(testing::Not(HasSubstr("spinner"))));
}

}  // namespace
}  // namespace sightline::test
