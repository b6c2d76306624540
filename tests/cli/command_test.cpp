// Variables, the choice of API, and launch commands, which a real shell runs.
#include "fixture.h"
#include "launch/environment.h"
#include "launch/launch_command.h"
#include "launch/words.h"

namespace sightline::test {
namespace {

class LaunchCommand : public CommandLine {
 protected:
  LaunchCommand() {
    EXPECT_TRUE(os::make_directories(scratch.file("it's here")));
    profile.program = scratch.write_script(
        "it's here/game",
        R"(printf '[%s]' "$@" "$PWD" "$GREETING" "$SIGHTLINE_TRIGGER" "$SIGHTLINE_CAPTURE_DIR" "$VK_INSTANCE_LAYERS")");
    profile.arguments = {"a b", "", "$HOME", "--mode", "größe;`id`"};
    profile.working_directory = scratch.file("it's here");
    profile.variables = *parse_variables(R"(GREETING="it's $5 & \"more\"")");
    profile.options.triggers = *parse_triggers("frame_ms > 33 && !hitch");
    profile.options.capture_directory = scratch.file("my shots");
    environment["VK_INSTANCE_LAYERS"] = "their layer";
  }

  std::string expected_output(const std::string& directory) const {
    return concat("[a b][][$HOME][--mode][größe;`id`][", directory, "][it's $5 & \"more\"][",
                  to_text(profile.options.triggers), "][", scratch.file("my shots"), "][", kLayerName,
                  ":their layer]");
  }

  // As Steam does it.
  Command steam_command(const std::string& program) const {
    const ScopedVariables variables(environment);
    std::string line = *steam_launch_options(profile);
    line.replace(line.find("%command%"), 9, quote_word(program));
    return {{"sh", "-c", line}, environment, scratch.path()};
  }

  LaunchProfile profile;
};

TEST_F(LaunchCommand, ForATerminalSurvivesTheShell) {
  const Outcome outcome = run({{"sh", "-c", *terminal_command(profile)}, environment, "/"});
  EXPECT_EQ(outcome.out, expected_output(profile.working_directory)) << outcome;
}

TEST_F(LaunchCommand, ForSteamSurvivesTheShellAndExtendsItsLayers) {
  const Outcome outcome = run(steam_command(profile.program));
  EXPECT_EQ(outcome.out, expected_output(scratch.path())) << outcome;
}

TEST_F(LaunchCommand, AProgramStartedBySteamIsFoundLater) {
  const VirtualDisplay display(320, 320);
  environment["DISPLAY"] = display.name();
  environment.erase("VK_INSTANCE_LAYERS");
  profile.arguments = {"--width", "64"};
  profile.options.mode = Mode::kStream;
  const Child cube(steam_command("vkcube"));
  EXPECT_EQ(wait_for_targets(1)[0]["mode"], "stream");
}

TEST_F(LaunchCommand, VariablesReplaceInheritedOnesAndLayersAreAddedToThem) {
  environment["A"] = "old";
  const Outcome outcome = sightline(
      "run --env A=new --env VK_INSTANCE_LAYERS=mine --env SIGHTLINE_HUD=FPS "
      "sh -c 'echo $A $VK_INSTANCE_LAYERS $SIGHTLINE_HUD'");
  EXPECT_EQ(outcome.out, concat("new ", kLayerName, ":mine fps\n")) << outcome;
}

TEST_F(LaunchCommand, AWindowsProgramGoesThroughWine) {
  scratch.write("My Game.exe", "MZ");
  environment["WINE"] =
      scratch.write_script("wine", R"(printf '[%s]' "$@" "$WINE_D3D_CONFIG" "$WINEDLLOVERRIDES")");
  environment["WINEDLLOVERRIDES"] = "dxgi=b";
  EXPECT_THAT(sightline("run --api d3d -- './My Game.exe' -w").out,
              testing::MatchesRegex("\\[/.*My Game.exe]\\[-w]\\[renderer=vulkan]\\[.*d3d11.*=n,b;dxgi=b]"));
  environment["WINE"] = scratch.file("missing");
  EXPECT_THAT(sightline("run -- './My Game.exe'").err, HasSubstr("install Wine"));
}

}  // namespace
}  // namespace sightline::test
