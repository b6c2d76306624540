// Real, unmodified programs, with the validation layer below ours.
#include <csignal>
#include <set>

#include "base/text.h"
#include "layer/expectations.h"
#include "support/virtual_display.h"

namespace sightline::test {
namespace {

// The VUID and SYNC-HAZARD names in the validation layer's messages.
std::set<std::string> complaints_in(const Outcome& outcome) {
  std::set<std::string> names;
  const std::string messages = validation_messages(outcome.out + outcome.err);
  for (const std::string_view line : split(messages, '\n')) {
    const size_t open = line.find(": [ ");
    if (open != std::string_view::npos) names.emplace(line.substr(open, line.find(" ]", open) - open));
  }
  return names;
}

class Program : public PlatformRig {
 protected:
  // Some of these programs break rules by themselves, so the layer must add no complaint to those.
  template <class Runner>
  Store capture_with(Runner run_under, const Environment& settings) {
    const Outcome baseline = run_under(with(validated(bare()), settings));
    const Outcome outcome = run_under(with(validated(capturing()), settings));
    EXPECT_EQ(outcome.status, baseline.status) << outcome.err;
    EXPECT_THAT(complaints_in(outcome), testing::IsSubsetOf(complaints_in(baseline)));
    Store store = take_capture();
    EXPECT_EQ(store.lost_events(), 0U);
    expect_work_in_order(store);
    return store;
  }

  Store capture_of(const std::vector<std::string>& command, const Environment& settings = {}) {
    return capture_with(
        [&](const Environment& environment) {
          Outcome outcome = run({command, environment, scratch().path()});
          EXPECT_EQ(outcome.status, 0) << outcome.err;
          return outcome;
        },
        settings);
  }

  static size_t draws_in(const Store& store) {
    std::vector<Slice> commands = slices(store, category::kCommand);
    std::erase_if(commands, [](const Slice& command) { return !command.name.starts_with("vkCmdDraw"); });
    EXPECT_EQ(marked(commands, "untimed").size(), 0U);
    return commands.size();
  }

  static void expect_cube_frames(const Store& store, size_t frames) {
    EXPECT_EQ(slices(store, category::kApi, "vkQueuePresentKHR").size(), frames);
    EXPECT_EQ(slices(store, category::kFrame).size(), frames);
    EXPECT_EQ(render_passes(store).size(), frames);
    EXPECT_EQ(draws_in(store), frames);
    EXPECT_THAT(store.warnings(), testing::IsEmpty());
  }
};

TEST_P(Program, VkcubeWithBuffersRecordedOnce) {
  const VirtualDisplay display;
  expect_cube_frames(capture_of({"vkcube", "--c", "100"}, {{"DISPLAY", display.name()}}), 100);
}

TEST_P(Program, VkcubeOnWayland) {
  const Outcome driver = run({{"vulkaninfo", "--summary"}, bare()});
  ASSERT_EQ(driver.status, 0) << driver;
  if (driver.out.find("VK_KHR_wayland_surface") == std::string::npos) {
    GTEST_SKIP() << "This driver was built without Wayland.";
  }
  const Environment session = clean_environment(scratch());
  const Child compositor(
      {{"weston", "--backend=headless-backend.so", "--socket=wayland", "--idle-time=0", "--no-config"},
       session});
  ASSERT_TRUE(wait_until([&] { return os::exists(session.at("XDG_RUNTIME_DIR") + "/wayland"); }))
      << compositor.err();
  expect_cube_frames(capture_of({"vkcube-wayland", "--c", "30"}, {{"WAYLAND_DISPLAY", "wayland"}}), 30);
}

// It runs until it is stopped.
TEST_P(Program, Direct3D12ThroughVkd3d) {
  const VirtualDisplay display;
  const auto run_a_while = [&](Environment environment) {
    environment["VKD3D_DEBUG"] = "trace";
    Child gears({{"vkd3d-gears"}, environment, scratch().path()});
    EXPECT_TRUE(wait_until([&] {
      const std::string log = gears.err();
      size_t frames = 0;
      for (const std::string_view line : split(log, '\n')) {
        frames += line.find("ExecuteCommandLists") != std::string_view::npos ? 1 : 0;
      }
      return frames > 20 || !gears.is_running();
    }));
    gears.send_signal(SIGTERM);
    return gears.wait();
  };
  const Store store = capture_with(run_a_while, {{"DISPLAY", display.name()}});
  EXPECT_GE(slices(store, category::kFrame).size(), 10U);
  EXPECT_GE(render_passes(store).size(), 10U);
  EXPECT_EQ(draws_in(store), sum_of(render_passes(store), "draws"));
  EXPECT_GE(draws_in(store), 30U);
}

// It is stopped in a scene without draws. Left to end by itself, it destroys its window while the driver may
// still be presenting to it, and then dies of an X error, with or without a profiler.
TEST_P(Program, OpenGlThroughZink) {
  const VirtualDisplay display;
  const auto run_two_scenes = [&](const Environment& environment) {
    Child glmark({{"glmark2", "-s", "320x240", "--reuse-context", "-b", "build:nframes=30", "-b",
                   "clear:nframes=10", "-b", "clear:duration=1000"},
                  environment,
                  scratch().path()});
    EXPECT_TRUE(glmark.wait_for_output("duration=1000")) << glmark.err();
    glmark.send_signal(SIGTERM);
    return glmark.wait();
  };
  const Store store =
      capture_with(run_two_scenes, {{"DISPLAY", display.name()}, {"MESA_LOADER_DRIVER_OVERRIDE", "zink"}});
  EXPECT_GE(slices(store, category::kFrame).size(), 30U);
  EXPECT_EQ(draws_in(store), 30U);
}

TEST_P(Program, FfmpegFiltersGiveDispatchesAndTheSamePictures) {
  // FFmpeg 5 asks for a kind of semaphore export that the current lavapipe refuses, with or without a
  // profiler.
  const Environment no_export{{"SHIM_HIDDEN_EXTENSION", "VK_KHR_external_semaphore_fd"}};
  std::set<std::string> pictures;
  const auto convert = [&](const Environment& environment) {
    const std::string path = scratch().file("pictures.md5");
    Outcome outcome =
        run({{"ffmpeg", "-nostdin", "-y", "-init_hw_device", "vulkan=vk:0", "-filter_hw_device", "vk", "-f",
              "lavfi", "-i", "testsrc2=size=320x240:rate=30:duration=1", "-vf",
              "format=yuv420p,hwupload,scale_vulkan=w=160:h=120,hflip_vulkan,hwdownload,format=yuv420p", "-f",
              "framemd5", path},
             platform() == Platform::kSystem ? environment : with_shim(environment, no_export)});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    pictures.insert(contents_of(path));
    return outcome;
  };
  const Store store = capture_with(convert, {});
  EXPECT_THAT(pictures, testing::ElementsAre(testing::Not(testing::IsEmpty())));
  EXPECT_EQ(slices(store, category::kCommand, "vkCmdDispatch").size(), 60U);
  EXPECT_EQ(slices(store, category::kApi, "vkCmdDispatch").size(), 60U);
}

ON_PLATFORMS(Program, lavapipe_platforms());

}  // namespace
}  // namespace sightline::test
