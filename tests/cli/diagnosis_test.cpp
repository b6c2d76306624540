// Each cause of silence is brought about in a real process.
#include "launch/diagnosis.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "fixture.h"
#include "launch/diagnostics.h"
#include "launch/os/process_facts.h"

namespace sightline::test {
namespace {

using Cause = Diagnosis::Cause;

std::vector<uint32_t> family_of(const Child& child) {
  std::vector<uint32_t> family = os::live_descendants(static_cast<uint32_t>(child.pid()));
  family.insert(family.begin(), static_cast<uint32_t>(child.pid()));
  return family;
}

testing::AssertionResult is_diagnosed(const Child& child, Cause cause, std::string_view words) {
  Diagnosis last;
  const bool matched = wait_until([&] {
    last = diagnose_launch(family_of(child), Api::kAuto);
    return last.cause == cause && last.sentence.find(words) != std::string::npos;
  });
  return matched ? testing::AssertionSuccess() : testing::AssertionFailure() << last.sentence;
}

// The smallest i386 program that waits for ever.
std::string waiting_32_bit_program() {
  constexpr uint32_t kBase = 0x08048000;
  const std::string_view pause_in_a_loop("\xb8\x1d\x00\x00\x00\xcd\x80\xeb\xf7", 9);
  constexpr uint32_t kHeaders = sizeof(Elf32_Ehdr) + sizeof(Elf32_Phdr);
  const Elf32_Ehdr file{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                        .e_type = ET_EXEC,
                        .e_machine = EM_386,
                        .e_version = EV_CURRENT,
                        .e_entry = kBase + kHeaders,
                        .e_phoff = sizeof(Elf32_Ehdr),
                        .e_ehsize = sizeof(Elf32_Ehdr),
                        .e_phentsize = sizeof(Elf32_Phdr),
                        .e_phnum = 1};
  const Elf32_Phdr segment{PT_LOAD, 0, kBase, kBase, kHeaders + 9, kHeaders + 9, PF_R | PF_X, 0x1000};
  return concat(std::string_view(reinterpret_cast<const char*>(&file), sizeof file),
                std::string_view(reinterpret_cast<const char*>(&segment), sizeof segment), pause_in_a_loop);
}

class Silence : public CommandLine {
 protected:
  Command script(const std::string& commands) const {
    return command(scratch.write_script("game", commands));
  }
};

TEST_F(Silence, NoVulkanCallYet) {
  const Child child(script("sleep 600; true"));
  EXPECT_TRUE(
      is_diagnosed(child, Cause::kNoVulkanYet, "game has not used Vulkan yet; if it draws with OpenGL"));
}

TEST_F(Silence, AProgramThatHasEnded) {
  const Child child(script("true"));
  EXPECT_TRUE(is_diagnosed(child, Cause::kEnded, "ended"));
}

TEST_F(Silence, A32BitProgramBehindAScript) {
  chmod(scratch.write("old", waiting_32_bit_program()).c_str(), 0755);
  const Child child(script("./old; echo cannot run"));
  Diagnosis last;
  ASSERT_TRUE(wait_until([&] {
    last = diagnose_launch(family_of(child), Api::kAuto);
    return last.cause == Cause::k32Bit || !child.is_running();
  }));
  if (!child.is_running()) GTEST_SKIP() << "This kernel runs no 32-bit programs.";
  EXPECT_THAT(last.sentence, testing::ContainsRegex("old \\(PID [0-9]+\\) is a 32-bit program"));
}

TEST_F(Silence, ASetUidProgramBehindAScript) {
  for (const char* name : {"sleep", "id"}) {
    const std::string copy = scratch.write(name, contents_of(concat("/usr/bin/", name)));
    if (chown(copy.c_str(), getuid() + 1, getgid()) != 0) GTEST_SKIP() << "Only root can give a file away.";
    chmod(copy.c_str(), 04755);
  }
  if (run(command("./id -u")).out != concat(getuid() + 1, "\n"))
    GTEST_SKIP() << "Set-uid has no effect here.";
  const Child child(script("./sleep 600; true"));
  EXPECT_TRUE(is_diagnosed(child, Cause::kSetUid, "is set-uid"));
}

TEST_F(Silence, StoppedByASignal) {
  const Child child(script("kill -STOP $$"));
  EXPECT_TRUE(is_diagnosed(child, Cause::kStopped, concat("kill -CONT ", child.pid())));
}

TEST_F(Silence, StoppedByADebugger) {
  const Child child(script("echo ready; read line"));
  ASSERT_TRUE(child.wait_for_output("ready"));
  if (ptrace(PTRACE_ATTACH, child.pid(), nullptr, nullptr) != 0)
    GTEST_SKIP() << "Debugging is not allowed here.";
  waitpid(child.pid(), nullptr, 0);
  EXPECT_TRUE(is_diagnosed(child, Cause::kDebugger, concat("(PID ", getpid(), "); let it continue")));
  ptrace(PTRACE_DETACH, child.pid(), nullptr, nullptr);
}

TEST_F(Silence, ABriefProgramIsDiagnosedByItsEnvironmentDespiteBrokenManifests) {
  scratch.write("cut.json", R"({"layer": [)");
  scratch.write("odd.json", R"({"layer": 5, "layers": [{"name": 1, "blacklisted_layers": [2]}]})");
  mkfifo(scratch.file("pipe.json").c_str(), 0600);
  environment["VK_ADD_LAYER_PATH"] = scratch.path();
  const Outcome outcome = sightline("run --env VK_LOADER_LAYERS_DISABLE=~all~ -- true");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("true ran without Sightline's layer: VK_LOADER_LAYERS_DISABLE=~all~"));
}

class SilentCube : public CommandLineWithDisplay {
 protected:
  // `before` is what a launcher script puts before the program.
  Command cube_after(const std::string& before) const {
    const std::string script = scratch.write_script("game", before + " vkcube --width 64 --height 64");
    return {{script}, with(with_layer(environment), {{"SIGHTLINE_LAUNCH_TOKEN", "1"}}), scratch.path()};
  }
};

TEST_F(SilentCube, AScriptReplacesTheLoadersVariables) {
  EXPECT_TRUE(is_diagnosed(Child(cube_after("VK_INSTANCE_LAYERS=")), Cause::kLayerNotLoaded,
                           "replaced VK_INSTANCE_LAYERS"));
  EXPECT_TRUE(is_diagnosed(Child(cube_after("VK_LAYER_PATH=$PWD")), Cause::kLayerNotLoaded,
                           "replaced VK_LAYER_PATH"));
}

TEST_F(SilentCube, TheLoaderIsToldToLeaveLayersOut) {
  const Child child(cube_after("VK_LOADER_LAYERS_DISABLE='*sightline*'"));
  EXPECT_TRUE(
      is_diagnosed(child, Cause::kLayerNotLoaded, "VK_LOADER_LAYERS_DISABLE=*sightline* turns it off"));
}

TEST_F(SilentCube, AnOverrideLayerShutsOursOut) {
  ASSERT_TRUE(os::make_directories(scratch.file("data/vulkan/implicit_layer.d")));
  const Json layer{{"name", "VK_LAYER_LUNARG_override"},
                   {"type", "GLOBAL"},
                   {"api_version", "1.3.0"},
                   {"implementation_version", "1"},
                   {"description", "Override"},
                   {"component_layers", Json::array()},
                   {"blacklisted_layers", Json::array({std::string(kLayerName)})},
                   {"disable_environment", {{"NO_OVERRIDE", "1"}}}};
  const std::string manifest = scratch.write("data/vulkan/implicit_layer.d/override.json",
                                             Json{{"file_format_version", "1.2.0"}, {"layer", layer}}.dump());
  EXPECT_TRUE(is_diagnosed(Child(cube_after("XDG_DATA_HOME=$PWD/data")), Cause::kConflictingLayer, manifest));
}

TEST_F(SilentCube, AnotherRuntimeDirectory) {
  const Child child(cube_after("SIGHTLINE_RUNTIME_DIR=$PWD/elsewhere"));
  EXPECT_TRUE(is_diagnosed(child, Cause::kUnreachable, "the same SIGHTLINE_RUNTIME_DIR"));
}

TEST_F(SilentCube, ATargetsOtherLayersAreNamed) {
  const Child child({{"vkcube"}, with_validation(with_layer(environment))});
  wait_for_targets(1);
  EXPECT_THAT(diagnose_target(static_cast<uint32_t>(child.pid())).sentence,
              HasSubstr(concat("try it without ", kValidationLayerName, ".")));
}

TEST_F(SilentCube, RunSaysThatTheEnvironmentWasCleared) {
  scratch.write_script("game",
                       "exec env -i DISPLAY=$DISPLAY VK_DRIVER_FILES=$VK_DRIVER_FILES HOME=$HOME vkcube");
  Child launcher(sightline_command("run -- ./game"));
  ASSERT_TRUE(launcher.wait_for_output("its environment was cleared"));
  launcher.send_signal(SIGTERM);
  EXPECT_THAT(launcher.wait().err, Not(HasSubstr("never used Vulkan")));
}

TEST_F(SilentCube, DiagnosticsDescribeTheSystemAndTargetsWithoutSecrets) {
  environment["SERVICE_TOKEN"] = "inherited-secret";
  environment["PET"] = "private-name";
  const Child child({{"vkcube"}, with_layer(environment)});
  wait_for_targets(1);
  ASSERT_EQ(sightline("diagnostics -o facts.txt").status, 0);
  const std::string facts = contents_of(scratch.file("facts.txt"));
  for (const std::string& wanted : Words{"Kernel: Linux", "VK_DRIVER_FILES=", "libvulkan_lvp.so",
                                         concat("Process ", child.pid(), ", vkcube")}) {
    EXPECT_THAT(facts, HasSubstr(wanted));
  }
  EXPECT_THAT(facts, Not(testing::ContainsRegex("inherited-secret|private-name")));

  const ScopedVariables variables(environment);
  const LaunchProfile launch{
      "game", {"--login=launch-secret"}, "", {}, {"API_KEY=launch-secret", "MODE=private-mode"}};
  ASSERT_TRUE(
      save_diagnostics(scratch.file("facts.txt"), {{{"Output", "sent inherited-secret\033[2J"}}, {launch}}));
  const std::string with_logs = contents_of(scratch.file("facts.txt"));
  EXPECT_THAT(with_logs, HasSubstr("== Output ==\nsent (withheld)"));
  EXPECT_THAT(with_logs, HasSubstr("MODE=(withheld)"));
  EXPECT_THAT(with_logs, Not(testing::ContainsRegex("-secret|private-|\033")));
}

}  // namespace
}  // namespace sightline::test
