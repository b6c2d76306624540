#include <csignal>
#include <filesystem>

#include "base/text.h"
#include "inspect/images/captured_images.h"
#include "launch/words.h"
#include "layer/rig.h"
#include "support/virtual_display.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr std::string_view kSmallCube = "vkcube --width 64 --height 64 --present_mode 0";

class Replay : public Rig {
 protected:
  Command command(std::string_view line) const {
    Words words = *split_words(line);
    words.insert(words.begin(), product_program("sightline"));
    return {words, environment, scratch().path()};
  }
  Outcome sightline(std::string_view line) const { return run(command(line)); }
  Outcome record_cube(int frames, std::string_view options = "--mode stream") const {
    return sightline(
        concat("record --replayable -o a.sltrace ", options, " -- ", kSmallCube, " --c ", frames));
  }
  Store replayed(const std::string& capture, uint64_t frame) const {
    EXPECT_TRUE(
        ran_cleanly(sightline(concat("replay '", capture, "' --frame ", frame, " -o frame.sltrace"))));
    return open_capture(scratch().file("frame.sltrace"));
  }
  Words recordings() const { return files_ending(scratch().path(), ".gfxr"); }
  // Nothing of a replay stays behind, and the output is as it was.
  void expect_refusal(const Outcome& outcome, std::string_view words) const {
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(words));
    EXPECT_THAT(files_ending(scratch().path(), ""), testing::Each(Not(HasSubstr("out.sltrace"))));
  }

  static Words presented_texels(const Store& store) {
    Words found;
    for (const CapturedImage& image : list_images(store)) {
      if (image.role != ImageRole::kPresented) continue;
      const Result<Pixels> pixels = decode_image(image);
      if (!pixels) throw std::runtime_error(pixels.error().message);
      found.emplace_back(pixels->texels().begin(), pixels->texels().end());
    }
    return found;
  }
  static std::vector<uint64_t> whole_frames_of(const Store& store) {
    std::vector<uint64_t> numbers;
    for (const Frame& frame : store.main_frames()->frames) {
      if (!frame.cut) numbers.push_back(frame.number);
    }
    return numbers;
  }
  static Words commands_of(const Store& store) {
    Words names = names_of(slices(store, category::kCommand));
    std::erase(names, "vkCmdPipelineBarrier");
    return names;
  }

  VirtualDisplay display;
  Environment environment = with(bare(), {{"DISPLAY", display.name()}});
};

TEST_F(Replay, GivesTheLiveFramesCommandsAndImageWithoutTheHud) {
  ASSERT_TRUE(ran_cleanly(
      sightline(concat("record --mode frame --skip-frames 6 -o live.sltrace -- ", kSmallCube, " --c 9"))));
  const Store live = open_capture(scratch().file("live.sltrace"));
  const Outcome recorded = record_cube(9, "--mode stream --hud full");
  ASSERT_TRUE(ran_cleanly(recorded));
  ASSERT_THAT(recordings(), SizeIs(1));
  EXPECT_THAT(recorded.err, HasSubstr(recordings()[0]));

  const Store frame = replayed("a.sltrace", 7);
  EXPECT_THAT(frame.fact("Replayed").value_or(""), StartsWith("frame 7 of a.sltrace"));
  EXPECT_THAT(frame.fact("Capture").value_or(""), StartsWith("frame"));
  EXPECT_THAT(whole_frames_of(frame), ElementsAre(7));
  // The replayer draws into an image of its own, and copies that.
  EXPECT_THAT(commands_of(frame),
              ElementsAre("vkCmdDraw", testing::AnyOf("vkCmdBlitImage", "vkCmdCopyImage")));
  ASSERT_THAT(presented_texels(live), SizeIs(1));
  EXPECT_TRUE(presented_texels(frame) == presented_texels(live));
  for (const auto& image : list_images(frame))
    EXPECT_EQ(image.missing, "") << "vkcube records only at its start.";
  // The cube turns with each frame, so the comparison would notice a wrong one.
  EXPECT_FALSE(presented_texels(replayed("a.sltrace", 8)) == presented_texels(live));
  expect_refusal(sightline("replay frame.sltrace --frame 8 -o out.sltrace"), "replayed frame itself");
}

TEST_F(Replay, ReachesTheFirstAndLastFramesAfterBothFilesAreMoved) {
  ASSERT_TRUE(ran_cleanly(record_cube(5)));
  const std::string recording = recordings().at(0);
  std::filesystem::create_directory(scratch().file("else where"));
  std::filesystem::rename(scratch().file("a.sltrace"), scratch().file("else where/b.sltrace"));
  const std::string moved = scratch().file(concat("else where/", os::file_name(recording)));
  std::filesystem::rename(recording, moved);
  EXPECT_THAT(whole_frames_of(replayed("else where/b.sltrace", 1)), ElementsAre(1));
  EXPECT_THAT(whole_frames_of(replayed("else where/b.sltrace", 5)), ElementsAre(5));

  expect_refusal(sightline("replay 'else where/b.sltrace' --frame 9 -o out.sltrace"),
                 "has no frame 9; choose one from 1 to 5");
  expect_refusal(sightline("replay 'else where/b.sltrace' --frame 2 -o 'else where/b.sltrace'"),
                 "the replay reads it");
  environment.erase("DISPLAY");
  expect_refusal(sightline("replay 'else where/b.sltrace' --frame 2 -o out.sltrace"), "needs a display");
  environment["PATH"] = scratch().path();
  expect_refusal(sightline("replay 'else where/b.sltrace' --frame 2 -o out.sltrace"),
                 "apt install gfxreconstruct");
  std::filesystem::remove(moved);
  expect_refusal(sightline("replay 'else where/b.sltrace' --frame 2 -o out.sltrace"), ".gfxr is missing");
}

TEST_F(Replay, EachProcessHasARecordingOfItsOwn) {
  scratch().write_script("both",
                         concat("vkcube --width 32 --height 32 --c 3 & ", kSmallCube, " --c 8; wait"));
  ASSERT_TRUE(ran_cleanly(sightline("record --replayable -o a.sltrace -- ./both")));
  EXPECT_THAT(recordings(), SizeIs(2));
  EXPECT_EQ(slices(replayed("a.sltrace", 2), category::kPass).at(0).argument<int64_t>("width"), 64);
}

TEST_F(Replay, CountsTheFramesOfTheCapturesMainWindow) {
  ASSERT_TRUE(
      ran_cleanly(sightline(concat("record --replayable -o a.sltrace -- ", test_program("sightline-window"),
                                   " windows=2 uneven=1 frames=8 width=32 height=32"))));
  const Store frame = replayed("a.sltrace", 6);
  EXPECT_THAT(whole_frames_of(frame), ElementsAre(6));
  EXPECT_EQ(frame.main_frames()->info.series,
            open_capture(scratch().file("a.sltrace")).main_frames()->info.series);
}

TEST_F(Replay, AStreamAndTheFlightRecorderReplayAfterACrash) {
  Child launcher(command(
      concat("run --replayable --mode stream --skip-frames 2 --flight-seconds 600 --capture-dir . -- ",
             kSmallCube)));
  ASSERT_TRUE(wait_until([&] {
    const Words captures = capture_files();
    if (captures.empty() || contents_of(captures[0]).size() < 1000) return false;
    const Store so_far = open_capture(captures[0]);
    return so_far.main_frames() != nullptr && so_far.main_frames()->frames.size() > 5;
  }));
  // GFXReconstruct's own buffer dies with the program.
  const uintmax_t size = std::filesystem::file_size(recordings().at(0));
  ASSERT_TRUE(wait_until([&] { return std::filesystem::file_size(recordings().at(0)) > size; }));
  const Store before = open_capture(capture_files()[0]);
  kill(static_cast<pid_t>(before.processes().at(before.main_frames()->info.process).pid), SIGKILL);
  launcher.wait();
  const Words captures = capture_files();
  ASSERT_THAT(captures, SizeIs(2));
  for (const std::string& capture : captures)
    EXPECT_THAT(whole_frames_of(replayed(capture, 5)), ElementsAre(5)) << capture;
}

TEST_F(Replay, ShowsProgressAndCanBeCancelled) {
  ASSERT_TRUE(ran_cleanly(record_cube(20)));
  const std::string pid_file = scratch().file("pid");
  // A replayer that presents for ever, and whose frame is never captured.
  std::filesystem::create_directory(scratch().file("bin"));
  scratch().write_script(
      "bin/gfxrecon-replay",
      concat("echo $$ > ", pid_file, "; unset SIGHTLINE_OUTPUT SIGHTLINE_SKIP_FRAMES; exec ", kSmallCube));
  environment["PATH"] = concat(scratch().file("bin"), ":", environment["PATH"]);

  Child replay(command("replay a.sltrace --frame 20 -o out.sltrace"));
  const auto has_progress = [&] {
    return testing::Value(replay.err(), testing::ContainsRegex("frame 20: [1-9][0-9]%"));
  };
  ASSERT_TRUE(wait_until([&] { return has_progress() || !replay.is_running(); }));
  EXPECT_TRUE(has_progress()) << replay.err();
  replay.send_signal(SIGINT);
  EXPECT_EQ(replay.wait().status, 128 + SIGINT);
  EXPECT_NE(kill(parse_number<pid_t>(trimmed(contents_of(pid_file))).value(), 0), 0);
  EXPECT_THAT(files_ending(scratch().path(), ""), testing::Each(Not(HasSubstr("out.sltrace"))));
  EXPECT_THAT(files_ending(runtime_directory(), ""), IsEmpty());
}

TEST_F(Replay, RefusesWhatWasNotRecordedOrNeverPresented) {
  ASSERT_TRUE(ran_cleanly(sightline(concat("record -o a.sltrace -- ", kSmallCube, " --c 3"))));
  expect_refusal(sightline("replay a.sltrace --frame 2 -o out.sltrace"), "--replayable");
  EXPECT_THAT(recordings(), IsEmpty());

  ASSERT_TRUE(ran_cleanly(
      sightline(concat("record --replayable -o a.sltrace -- ", test_program("sightline-task-client"),
                       " 'vulkan, submit, submit, no_vulkan, vulkan, submit, no_vulkan'"))));
  EXPECT_THAT(recordings(), SizeIs(2));
  expect_refusal(sightline("replay a.sltrace --frame 2 -o out.sltrace"), "finds frames only at presents");
}

TEST_F(Replay, TheRecorderIsAboveOurLayerAndTheUsersLayersBelow) {
  environment["VK_LOADER_DEBUG"] = "layer";
  environment["VK_INSTANCE_LAYERS"] = kValidationLayerName;
  const auto expect_order = [](const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0);
    const size_t chain = outcome.err.find("vkCreateDevice layer callstack");
    const size_t ours = outcome.err.find(kLayerName, chain);
    const size_t theirs = outcome.err.find(kValidationLayerName, chain);
    EXPECT_LT(outcome.err.find("VK_LAYER_LUNARG_gfxreconstruct", chain), ours);
    EXPECT_LT(ours, theirs);
    EXPECT_NE(theirs, std::string::npos);
  };
  expect_order(record_cube(2));
  environment["VK_INSTANCE_LAYERS"] += ":VK_LAYER_LUNARG_gfxreconstruct";
  expect_order(sightline(concat("record -o b.sltrace -- ", kSmallCube, " --c 2")));
}

TEST_F(Replay, ALaunchWithoutGfxreconstructSaysWhatToInstall) {
  environment["VK_LAYER_PATH"] = scratch().path();
  expect_refusal(sightline("record --replayable -o out.sltrace -- true"), "apt install gfxreconstruct");
}

}  // namespace
}  // namespace sightline::test
