#include <gmock/gmock.h>

#include "analysis/conclusions.h"
#include "base/text.h"
#include "findings/simulated_game.h"

namespace sightline::test {
namespace {

using Cause = HitchCause::Kind;
using testing::HasSubstr;

constexpr uint64_t kOddFrame = 20;

// Frames of 8 ms of CPU work beside 6 ms on the GPU.
void play_usual_frame(SimulatedGame& game, double shadows = 2) {
  game.task("Update", [&] { game.work(8); });
  game.submit({{"Shadows", shadows}, {"Main", 4}});
}

struct Explained {
  Store store;
  uint64_t frame = 0;
  HitchCause cause;

  std::string_view blamed() const {
    return cause.evidence.slice ? store.name(*cause.evidence.slice).text : "";
  }
};

Explained only_hitch_of(Store store) {
  const std::vector<Hitch> hitches = find_hitches(store);
  if (hitches.size() != 1) throw std::runtime_error(concat(hitches.size(), " hitches instead of one"));
  HitchCause cause = conclude(store, hitches).causes.at(0);
  return {std::move(store), hitches[0].frame, std::move(cause)};
}

Explained hitch_from(const std::function<void(SimulatedGame&)>& oddity) {
  return only_hitch_of(SimulatedGame::of_frames(40, [&](SimulatedGame& game, uint64_t number) {
    game.wait_for_gpu(1);
    if (number == kOddFrame) oddity(game);
    play_usual_frame(game);
  }));
}

TEST(HitchCause, IsTheNamedPipelineRatherThanTheTaskAroundIt) {
  const Explained hitch = hitch_from([](SimulatedGame& game) {
    game.task("Stream in", [&] {
      game.call("vkCreateGraphicsPipelines", 5, {"Sky", category::kCompile});
      game.call("vkCreateGraphicsPipelines", 45, {"Water", category::kCompile});
    });
  });
  EXPECT_EQ(hitch.frame, kOddFrame);
  EXPECT_EQ(hitch.cause.kind, Cause::kCompile);
  EXPECT_EQ(hitch.cause.sentence, "Compiling pipeline \"Water\" and 1 other pipeline took 50.0 ms");
  EXPECT_EQ(hitch.blamed(), "Water");
}

TEST(HitchCause, IsTheCallWhereNothingNamesThePipeline) {
  const Explained hitch = hitch_from([](SimulatedGame& game) { game.call("vkCreateComputePipelines", 30); });
  EXPECT_EQ(hitch.cause.kind, Cause::kCompile);
  EXPECT_EQ(hitch.blamed(), "vkCreateComputePipelines");
}

TEST(HitchCause, IsAnAllocation) {
  const Explained hitch = hitch_from([](SimulatedGame& game) {
    game.call("vkAllocateMemory", 30, {"Terrain", category::kAllocation});
  });
  EXPECT_EQ(hitch.cause.kind, Cause::kAllocation);
  EXPECT_EQ(hitch.cause.name, "Terrain");
  EXPECT_EQ(hitch.cause.ms, 30);
}

TEST(HitchCause, IsTheSlowPassThatALaterFrameWaitedFor) {
  for (const size_t back : {0, 1, 2}) {
    const Explained hitch =
        only_hitch_of(SimulatedGame::of_frames(40, [&](SimulatedGame& game, uint64_t number) {
          game.wait_for_gpu(back);
          play_usual_frame(game, number == kOddFrame ? 90 : 2);
        }));
    EXPECT_EQ(hitch.frame, kOddFrame + 1 + back);
    EXPECT_EQ(hitch.cause.kind, Cause::kGpuPass);
    EXPECT_EQ(
        hitch.cause.sentence,
        "GPU pass \"Shadows\" took 90.0 ms (usually 2.00 ms); frame 20 submitted it, and this one waited");
    EXPECT_EQ(hitch.store.time(*hitch.cause.evidence.slice).duration(), 90'000'000);
  }
}

TEST(HitchCause, IsTheGpuAsAWholeWhenEveryPassGrew) {
  const Explained hitch =
      only_hitch_of(SimulatedGame::of_frames(40, [](SimulatedGame& game, uint64_t number) {
        const double each = number == kOddFrame ? 20 : 2;
        game.submit({{"A", each}, {"B", each}, {"C", each}});
        game.wait_for_gpu();
      }));
  EXPECT_EQ(hitch.cause.kind, Cause::kGpuWork);
  EXPECT_EQ(hitch.cause.usual_ms, 6);
}

TEST(HitchCause, IsTheWaitItselfWhenItDrainsOrdinaryGpuWork) {
  const Explained hitch =
      only_hitch_of(SimulatedGame::of_frames(40, [](SimulatedGame& game, uint64_t number) {
        game.work(1);
        game.submit({{"Main", 10}});
        game.wait_for_gpu(3);
        if (number == kOddFrame) game.wait_for_gpu(0, "vkDeviceWaitIdle");
      }));
  EXPECT_EQ(hitch.cause.kind, Cause::kWait);
  EXPECT_EQ(hitch.blamed(), "vkDeviceWaitIdle");
}

TEST(HitchCause, IsTheInnermostTaskThatGrew) {
  const Explained hitch = hitch_from([](SimulatedGame& game) {
    game.task("World", [&] {
      game.work(1);
      game.task("Pathfinding", [&] { game.task("Pathfinding", [&] { game.work(40); }); });
    });
  });
  EXPECT_EQ(hitch.cause.kind, Cause::kTask);
  EXPECT_EQ(hitch.cause.sentence, "Task \"Pathfinding\" took 40.0 ms");
}

TEST(HitchCause, IsTheWorkerThatTheFrameSleptFor) {
  const Explained compile = hitch_from([](SimulatedGame& game) {
    game.on_worker("Fog", category::kCompile, 40);
    game.sleep(41);
  });
  EXPECT_EQ(compile.cause.kind, Cause::kCompile);
  EXPECT_THAT(compile.cause.sentence, HasSubstr("\"Fog\" took 40.0 ms on thread \"worker\""));
  const Explained task = hitch_from([](SimulatedGame& game) {
    game.on_worker("Decompress", category::kTask, 40);
    game.sleep(41);
  });
  EXPECT_EQ(task.blamed(), "Decompress");
}

TEST(HitchCause, IsNotABystanderOnAnotherThread) {
  const Explained busy = hitch_from([](SimulatedGame& game) {
    game.on_worker("Fog", category::kCompile, 40);
    game.work(41);
  });
  EXPECT_EQ(busy.cause.kind, Cause::kCpuWork);
  const Explained outlasting = hitch_from([](SimulatedGame& game) {
    game.on_worker("Fog", category::kCompile, 400);
    game.sleep(41);
  });
  EXPECT_EQ(outlasting.cause.kind, Cause::kSleep);
}

TEST(HitchCause, IsTheLackOfACoreOnlyIfTheWorkDidNotGrow) {
  const Explained starved =
      hitch_from([](SimulatedGame& game) { game.task("Audio", [&] { game.lose_core(40); }); });
  EXPECT_EQ(starved.cause.kind, Cause::kDescheduled);
  EXPECT_EQ(starved.blamed(), "Waiting for a core");
  const Explained crowded = hitch_from([](SimulatedGame& game) {
    game.task("Audio", [&] {
      game.work(30);
      game.lose_core(70);
    });
  });
  EXPECT_EQ(crowded.cause.kind, Cause::kTask);
  EXPECT_THAT(crowded.cause.sentence, HasSubstr("70.0 ms more than usual waiting for a core"));
}

TEST(HitchCause, IsTheLackOfACoreGoingBySamplesLongerThanTheFrame) {
  const Explained hitch =
      only_hitch_of(SimulatedGame::of_frames(60, [](SimulatedGame& game, uint64_t number) {
        if (number == kOddFrame) {
          const TrackId load = game.builder().add_track({.kind = TrackKind::kCounter,
                                                         .name = "main waiting for a core",
                                                         .thread = SimulatedGame::kThread,
                                                         .looks_back = true});
          for (int64_t i = 0; i < 6; ++i) game.builder().add_sample(load, i * 100'000'000, i == 2 ? 32 : 2);
          game.lose_core(30, false);
        }
        play_usual_frame(game);
      }));
  EXPECT_EQ(hitch.cause.kind, Cause::kDescheduled);
  EXPECT_THAT(hitch.cause.sentence, HasSubstr("30.0 ms, going by samples"));
}

TEST(HitchCause, IsOneSlowCallOrAWaitForTheDisplay) {
  EXPECT_EQ(hitch_from([](SimulatedGame& game) { game.call("vkCreateSwapchainKHR", 30); }).cause.kind,
            Cause::kCall);
  EXPECT_EQ(
      hitch_from([](SimulatedGame& game) { game.block_in("vkAcquireNextImageKHR", 30); }).cause.sentence,
      "Waiting in vkAcquireNextImageKHR took 30.0 ms");
}

TEST(HitchCause, IsNotGuessedAmongEqualParts) {
  const Explained hitch = hitch_from([](SimulatedGame& game) {
    game.call("vkCreateGraphicsPipelines", 20, {"Water", category::kCompile});
    game.work(20);
  });
  EXPECT_EQ(hitch.cause.kind, Cause::kSeveral);
  EXPECT_EQ(hitch.cause.sentence, "No single cause: compilation +20.0 ms, CPU work +20.0 ms");
}

Store log_of_frames(const std::function<void(Frame&, int64_t ns)>& fill) {
  StoreBuilder builder;
  const TrackId track =
      builder.add_track({.process = builder.add_process(1, "log"), .kind = TrackKind::kFrames});
  int64_t now = 0;
  for (uint64_t number = 1; number <= 40; ++number) {
    Frame frame{.number = number,
                .cpu = {now, now + (number == kOddFrame ? 50'000'000 : 10'000'000)},
                .logged = true};
    fill(frame, frame.cpu.duration());
    builder.add_frame(track, frame);
    builder.add_slice(track, {"Frame", category::kFrame}, {frame.cpu});
    now = frame.cpu.end;
  }
  return std::move(builder).finish();
}

TEST(HitchCause, OfALogGoesOnlyAsFarAsItsColumns) {
  EXPECT_EQ(only_hitch_of(log_of_frames([](Frame&, int64_t) {})).cause.kind, Cause::kNotMeasured);
  const Explained gpu = only_hitch_of(log_of_frames([](Frame& frame, int64_t ns) {
    frame.cpu_busy = 2'000'000;
    frame.gpu_busy = ns;
  }));
  EXPECT_EQ(gpu.cause.kind, Cause::kGpuWork);
  EXPECT_THAT(
      only_hitch_of(log_of_frames([](Frame& frame, int64_t ns) { frame.cpu_busy = ns; })).cause.sentence,
      testing::StartsWith("CPU work or sleep took 50.0 ms"));
}

TEST(Hitches, LeaveDisturbedFramesOutAsHitchesAndAsNeighbours) {
  const Explained hitch =
      only_hitch_of(SimulatedGame::of_frames(60, [](SimulatedGame& game, uint64_t number) {
        game.frame().disturbed = number != kOddFrame && number > kOddFrame - 7 && number < kOddFrame + 7;
        if (game.frame().disturbed || number == kOddFrame) game.call("vkAllocateMemory", 50);
        play_usual_frame(game);
      }));
  EXPECT_EQ(hitch.frame, kOddFrame);
  EXPECT_EQ(hitch.cause.kind, Cause::kAllocation);
  EXPECT_EQ(hitch.cause.usual_ms, 0);
}

}  // namespace
}  // namespace sightline::test
