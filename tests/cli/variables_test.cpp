// The layer with no launcher: SIGHTLINE_* variables, and those of the VulkanProfiler layer.
#include <csignal>

#include "fixture.h"

namespace sightline::test {
namespace {

using Variables = CommandLineWithDisplay;

TEST_F(Variables, ASecondProcessAddsItsPid) {
  environment =
      with(with_layer(environment), {{"SIGHTLINE_OUTPUT", "a.sltrace"}, {"SIGHTLINE_DETAIL", "draw"}});
  ASSERT_EQ(run(command("vkcube --c 5")).status, 0);
  Child second(command("vkcube --c 7"));
  const std::string second_name = concat("a.", second.pid(), ".sltrace");
  EXPECT_THAT(second.wait().err, HasSubstr(second_name));
  EXPECT_THAT(slices(capture("a.sltrace"), category::kCommand, "vkCmdDraw"), SizeIs(5));
  EXPECT_THAT(slices(capture(second_name), category::kCommand, "vkCmdDraw"), SizeIs(7));
}

TEST_F(Variables, TheNextCommandCompletesAKilledProgramsCapture) {
  environment = with(with_layer(environment), {{"SIGHTLINE_OUTPUT", "a.sltrace"}});
  Child cube(command("vkcube"));
  wait_for_targets(1);
  const Child watcher(sightline_command(concat("watch ", cube.pid())));
  ASSERT_TRUE(watcher.wait_for_output("FPS"));
  cube.send_signal(SIGKILL);
  cube.wait();
  const Outcome outcome = sightline("report --json a.sltrace");
  EXPECT_THAT(outcome.err, HasSubstr("Completed " + scratch.file("a.sltrace")));
  EXPECT_GT(Json::parse(outcome.out)["frames"]["count"], 0);
}

class VkProf : public CommandLineWithDisplay {
 protected:
  VkProf() {
    environment = with(environment, {{"VK_ADD_LAYER_PATH", layer_manifest_directory()},
                                     {"VK_LOADER_LAYERS_ENABLE", "*profiler_unified"},
                                     {"VKPROF_output", "trace"}});
  }

  // Returns the path of the trace of ten frames of vkcube.
  std::string trace(const Environment& settings) {
    std::string path = scratch.file(concat("trace", ++traces, ".json"));
    Command cube = command("vkcube --c 10");
    cube.environment = with(with(environment, settings), {{"VKPROF_output_trace_file", path}});
    outcome = run(cube);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return path;
  }

  int traces = 0;
  Outcome outcome;
};

TEST_F(VkProf, TheRecipeWritesChromeJsonAtDrawDetail) {
  environment = with(environment, {{"VKPROF_enable_threading", "false"},
                                   {"VKPROF_frame_delimiter", "submit"},
                                   {"VKPROF_frame_count", "0"}});
  Child ffmpeg(command(kFfmpeg));
  const std::string stem = concat("ffmpeg_", ffmpeg.pid(), "_");
  outcome = ffmpeg.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, Not(HasSubstr("sightline: warning")));

  const Words files = files_ending(scratch.path(), ".json");
  ASSERT_THAT(files, ElementsAre(HasSubstr(stem)));
  EXPECT_THAT(chrome_slices(files[0], category::kCommand), Contains("vkCmdDispatch").Times(testing::Ge(20)));
  EXPECT_THAT(chrome_slices(files[0], category::kFrame), SizeIs(testing::Ge(20)));
}

TEST_F(VkProf, FrameCountDefaultsToOne) {
  EXPECT_THAT(chrome_slices(trace({}), category::kCommand), Contains("vkCmdDraw").Times(1));
}

TEST_F(VkProf, SkipAndCountChooseTheFrames) {
  const std::string path = trace({{"VKPROF_frame_skip_count", "4"}, {"VKPROF_frame_count", "2"}});
  EXPECT_THAT(chrome_slices(path, category::kFrame), ElementsAre("Frame 5", "Frame 6"));
}

TEST_F(VkProf, SubmitsCanDelimitAWindowsFrames) {
  const std::string path = trace({{"VKPROF_frame_delimiter", "Submit"}, {"VKPROF_frame_count", "0"}});
  const Words calls = chrome_slices(path, category::kApi);
  const auto submits = std::count(calls.begin(), calls.end(), "vkQueueSubmit");
  EXPECT_GT(submits, 10) << "vkcube submits once more than it presents.";
  EXPECT_THAT(chrome_slices(path, category::kFrame), SizeIs(submits));
}

TEST_F(VkProf, SamplingModesMapToDetailInAnyLetterCase) {
  for (const auto& [mode, draws] : std::map<std::string, size_t>{
           {"DrawCall", 10}, {"PIPELINE", 10}, {"renderpass", 0}, {"CommandBuffer", 0}}) {
    SCOPED_TRACE(mode);
    const std::string path =
        trace({{"VKPROF_output", "TRACE"}, {"VKPROF_sampling_mode", mode}, {"VKPROF_frame_count", "0"}});
    EXPECT_THAT(chrome_slices(path, category::kCommand), Contains("vkCmdDraw").Times(draws));
    EXPECT_THAT(chrome_slices(path, category::kPass), SizeIs(testing::Ge(10)));
    EXPECT_THAT(outcome.err, Not(HasSubstr("sightline: warning")));
  }
}

TEST_F(VkProf, ASettingThatWeLackGetsOneWarning) {
  const std::string path = trace({{"VKPROF_enable_memory_profiling", "true"}});
  EXPECT_THAT(split(outcome.err, '\n'), Contains(HasSubstr("VKPROF_enable_memory_profiling")).Times(1));
  EXPECT_THAT(chrome_slices(path, category::kPass), Not(IsEmpty()));
}

}  // namespace
}  // namespace sightline::test
