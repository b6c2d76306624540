#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/text.h"
#include "capture/format/sltrace_encoder.h"
#include "launch/capture_parts.h"
#include "launch/checks.h"
#include "launch/environment.h"
#include "launch/installation.h"
#include "launch/os/child_process.h"
#include "launch/os/process_facts.h"
#include "launch/words.h"
#include "support/child.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

template <class Outcome>
std::string error_of(const Outcome& outcome) {
  return outcome ? "no error" : outcome.error().message;
}

TEST(Words, SplitFollowsPosixQuotingAndExpandsNothing) {
  EXPECT_THAT(*split_words(R"( "a b"  "" it\'s '$HOME' ~ * "x\"y\n"z\ w)"),
              ElementsAre("a b", "", "it's", "$HOME", "~", "*", "x\"y\\nz w"));
  EXPECT_THAT(*split_words(R"('a\' "it's")"), ElementsAre("a\\", "it's"));
  EXPECT_THAT(*split_words(" \t"), IsEmpty());
}

TEST(Words, AnOpenQuoteIsAnError) {
  EXPECT_THAT(error_of(split_words("it's")), HasSubstr("single quote"));
  EXPECT_THAT(error_of(split_words(R"("a\")")), HasSubstr("double quote"));
}

TEST(Words, JoinedWordsSurviveSplittingAndARealShell) {
  const std::vector<std::string> words{"--c=1", "a b", "", "it's", "$HOME", "\"\\", "größe", "x\ny"};
  EXPECT_EQ(*split_words(join_words(words)), words);
  const Outcome echoed = run({{"/bin/sh", "-c", "printf '[%s]' " + join_words(words)}});
  EXPECT_EQ(echoed.out, "[--c=1][a b][][it's][$HOME][\"\\][größe][x\ny]");
}

TEST(Checks, PathSearchSkipsAFileThatIsNotExecutable) {
  const ScratchDirectory first;
  const ScratchDirectory second;
  first.write("game", "data");
  const std::string program = second.write_script("game", "true");
  const ScopedVariables variables(Environment{{"PATH", first.path() + ":" + second.path()}});
  EXPECT_EQ(*check_program("game"), program);
}

TEST(Checks, SetUidMattersOnlyForAnotherUser) {
  const ScratchDirectory scratch;
  const std::string program = scratch.write("game", "\177ELF\002");
  chmod(program.c_str(), 04755);
  EXPECT_TRUE(check_program(program));
  if (chown(program.c_str(), getuid() + 1, getgid()) != 0) GTEST_SKIP() << "Only root can give a file away.";
  chmod(program.c_str(), 04755);
  EXPECT_THAT(error_of(check_program(program)), HasSubstr("set-uid"));
}

TEST(Installation, AnIncompleteTreeNamesWhatIsMissing) {
  const ScratchDirectory scratch;
  EXPECT_THAT(error_of(find_layer_directory(scratch.path())), HasSubstr(scratch.file("lib/libVkLayer")));
}

TEST(Installation, CapturesGoToTheUsersDataDirectory) {
  const ScopedVariables plain({{"SIGHTLINE_CAPTURE_DIR", ""}, {"XDG_DATA_HOME", ""}, {"HOME", "/home/a"}});
  EXPECT_EQ(default_capture_directory(), "/home/a/.local/share/sightline/captures");
  const ScopedVariables data(Environment{{"XDG_DATA_HOME", "/data"}});
  EXPECT_EQ(default_capture_directory(), "/data/sightline/captures");
}

TEST(ChildEnvironment, OurLayerLeadsTheUsersLists) {
  EXPECT_THAT(
      child_environment({"A=b=c", "VK_INSTANCE_LAYERS=theirs", "VK_ADD_LAYER_PATH=/a:/ours"}, {}, "/ours"),
      UnorderedElementsAre("A=b=c", concat("VK_INSTANCE_LAYERS=", kLayerName, ":theirs"),
                           "VK_ADD_LAYER_PATH=/ours:/a"));
  EXPECT_THAT(child_environment({"VK_LAYER_PATH=/a"}, {}, "/ours"), Contains("VK_LAYER_PATH=/ours:/a"));
}

TEST(ChildEnvironment, OptionsReplaceInheritedSettings) {
  const auto entries = child_environment(
      {"SIGHTLINE_OUTPUT=old", "SIGHTLINE_MODE=frame"},
      {.detail = Detail::kDraw, .capture_directory = "shots", .launch_token = "t"}, "/ours");
  EXPECT_THAT(entries, UnorderedElementsAre("SIGHTLINE_DETAIL=draw", "SIGHTLINE_LAUNCH_TOKEN=t",
                                            "SIGHTLINE_CAPTURE_DIR=" + os::absolute_path("shots"),
                                            StartsWith("VK_INSTANCE_LAYERS="), "VK_ADD_LAYER_PATH=/ours"));
}

TEST(ChildEnvironment, OnlyOpenGlGetsZink) {
  const std::string zink = "MESA_LOADER_DRIVER_OVERRIDE=zink";
  EXPECT_THAT(child_environment({}, {.api = Api::kOpenGl}, "/ours"), Contains(zink));
  EXPECT_THAT(child_environment({}, {}, "/ours"), Not(Contains(zink)));
}

Result<os::ChildProcess> start_shell(const std::string& script) {
  return os::ChildProcess::start({"/bin/sh", {"sh", "-c", script}, {"PATH=/usr/bin:/bin"}, "/"},
                                 os::ChildProcess::Output::kCollect);
}

TEST(ChildProcess, GivesStatusAndOutputOnce) {
  auto child = start_shell("pwd; echo oops >&2; exit 3");
  ASSERT_TRUE(wait_until([&] { return child->poll().has_value(); }));
  EXPECT_EQ(child->poll()->as_shell_status(), 3);
  EXPECT_EQ(child->read_output(), "/\noops\n");
  EXPECT_EQ(child->read_output(), "");
}

TEST(ChildProcess, AnUnreadFloodDoesNotStallTheProgram) {
  auto child = start_shell("seq 500000");
  ASSERT_TRUE(wait_until([&] { return child->poll().has_value(); }));
  const std::string output = child->read_output();
  EXPECT_TRUE(output.ends_with("\n500000\n"));
  EXPECT_EQ(output.size(), 256 * 1024);
}

TEST(ChildProcess, TerminateReachesWhatAScriptLeftBehind) {
  auto child = start_shell("(trap 'echo ended; exit' TERM; echo ready; sleep 100 & wait) &");
  std::string output;
  const auto has_printed = [&](std::string_view text) {
    return wait_until([&] { return (output += child->read_output()).find(text) != std::string::npos; });
  };
  ASSERT_TRUE(has_printed("ready"));
  ASSERT_TRUE(wait_until([&] { return child->poll().has_value(); }));
  child->terminate();
  EXPECT_TRUE(has_printed("ended"));
}

TEST(ChildProcess, TerminateReachesAStoppedOrphanInAnotherSession) {
  auto child = start_shell("env -i setsid sh -c 'echo $$; kill -STOP $$' &");
  std::string output;
  ASSERT_TRUE(wait_until([&] { return (output += child->read_output()).ends_with('\n') && child->poll(); }));
  const uint32_t orphan = parse_number<uint32_t>(trimmed(output)).value();
  ASSERT_TRUE(wait_until([&] { return os::read_process_facts(orphan).value().is_stopped; }));
  EXPECT_THAT(child->family(), ElementsAre(orphan));
  EXPECT_TRUE(child->has_family());
  child->terminate();
  EXPECT_TRUE(wait_until([&] { return child->poll() && !child->has_family(); }));
  EXPECT_FALSE(os::is_alive(orphan));
}

TEST(ChildProcess, AProgramPrintsOnAfterItsLaunchersDeathAndItsFileStaysSmall) {
  const ScratchDirectory scratch;
  const std::string pid_file = scratch.file("pid");
  const pid_t launcher = fork();
  if (launcher == 0) {
    const auto child = start_shell(concat("until [ -e ", scratch.file("go"), " ]; do sleep 0.05; done; ",
                                          "seq 2000000 && echo $$ > ", pid_file, "; exec sleep 100"));
    raise(SIGKILL);
  }
  waitpid(launcher, nullptr, 0);
  scratch.write("go", "");
  ASSERT_TRUE(wait_until([&] { return contents_of(pid_file).ends_with('\n'); }));
  const int program = parse_number<int>(trimmed(contents_of(pid_file))).value();
  EXPECT_TRUE(wait_until([&] {
    struct stat output {};
    return stat(concat("/proc/", program, "/fd/2").c_str(), &output) == 0 && output.st_size <= 1 << 20;
  }));
  kill(program, SIGKILL);
}

TEST(ChildProcess, TheProgramOutlivesItsKeeperAndCanStillBeStopped) {
  auto child = start_shell("echo $PPID; exec sleep 100");
  std::string output;
  ASSERT_TRUE(wait_until([&] { return (output += child->read_output()).ends_with('\n'); }));
  const uint32_t keeper = parse_number<uint32_t>(trimmed(output)).value();
  kill(static_cast<pid_t>(keeper), SIGKILL);
  ASSERT_TRUE(wait_until([&] { return !os::is_alive(keeper); }));
  EXPECT_FALSE(child->poll());
  child->terminate();
  ASSERT_TRUE(wait_until([&] { return child->poll().has_value(); }));
  EXPECT_EQ(child->poll()->describe(), "has ended");
}

class Parts : public testing::Test {
 protected:
  void add_part(const std::string& name, uint64_t stream) const {
    SltraceEncoder encoder(stream, false);
    encoder.add_metadata({.end = meta::End{.reason = meta::END_PROGRAM_DONE}, .warnings = {name}});
    auto file = os::File::open(parts.directory() + "/" + name, os::File::Access::kCreateNew);
    ASSERT_TRUE(file->write_at(0, encoder.pending()));
  }

  ScratchDirectory scratch;
  std::string output = scratch.write("out.sltrace", "the old capture");
  CaptureParts parts = *CaptureParts::create(output);
};

TEST_F(Parts, MergeIncludesAPartThatItsProcessStillHolds) {
  add_part("the larger part", 1);
  add_part("small", 2);
  auto held = os::File::open(parts.directory() + "/the larger part", os::File::Access::kUpdate);
  ASSERT_TRUE(held->try_lock());
  ASSERT_TRUE(parts.merge());
  ASSERT_TRUE(held->write_at(0, "what the process writes later"));
  EXPECT_THAT(open_capture(output).warnings(), UnorderedElementsAre("the larger part", "small"));
  EXPECT_THAT(files_ending(scratch.path(), ""), ElementsAre(output));
}

TEST_F(Parts, AFullDiskKeepsThePartsAndTheOldOutput) {
  add_part("one", 1);
  add_part("two", 2);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{contents_of(parts.directory() + "/one").size() + 1, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &full);
  const Status merged = parts.merge();
  setrlimit(RLIMIT_FSIZE, &before);

  EXPECT_THAT(error_of(merged), HasSubstr("kept in " + parts.directory()));
  EXPECT_EQ(contents_of(output), "the old capture");
  EXPECT_THAT(open_capture(parts.directory() + "/one").warnings(), ElementsAre("one"));
  EXPECT_THAT(open_capture(parts.directory() + "/two").warnings(), ElementsAre("two"));
}

}  // namespace
}  // namespace sightline::test
