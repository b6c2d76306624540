// Living in someone else's process.
#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "ipc/target_client.h"
#include "layer/expectations.h"

namespace sightline::test {
namespace {

using testing::AnyOf;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class Library : public Rig {
 protected:
  // The last word of each line that holds the mark, in a tool's output about the layer.
  std::vector<std::string> words_from(std::vector<std::string> tool, std::string_view mark = " ") const {
    tool.push_back(build_path("lib/libVkLayer_sightline.so"));
    const Outcome outcome = run({tool, bare()});
    EXPECT_EQ(outcome.status, 0) << outcome;
    std::vector<std::string> words;
    for (const std::string_view line : split(outcome.out, '\n')) {
      if (line.find(mark) != std::string_view::npos) words.emplace_back(line.substr(line.rfind(' ') + 1));
    }
    EXPECT_THAT(words, Not(IsEmpty()));
    return words;
  }
};

TEST_F(Library, ExportsOnlyItsEntryPoints) {
  EXPECT_THAT(words_from({"nm", "-D", "--defined-only"}),
              testing::UnorderedElementsAre("vkNegotiateLoaderLayerInterfaceVersion", "sightline_get_api",
                                            "__itt_api_init"));
}

TEST_F(Library, ImportsNoCppOrVulkanSymbol) {
  EXPECT_THAT(words_from({"nm", "-D", "--undefined-only"}),
              Each(Not(AnyOf(StartsWith("_Z"), StartsWith("vk"), HasSubstr("CXXABI"), HasSubstr("@GCC_")))));
}

TEST_F(Library, NeedsOnlyTheCLibrary) {
  EXPECT_THAT(
      words_from({"readelf", "-d"}, "(NEEDED)"),
      Each(testing::ContainsRegex(R"(^\[(libc|libm|libdl|libpthread|librt|ld-linux[-a-z0-9_]*)\.so)")));
}

// So that a build from Debian 12 loads on Ubuntu 22.04 and in containers of that age.
TEST_F(Library, NeedsNoCLibraryNewerThan235) {
  if (__GLIBC_MINOR__ > 36) GTEST_SKIP() << "A newer C library binds its own symbol versions.";
  EXPECT_THAT(words_from({"nm", "-D", "--undefined-only"}, "@GLIBC_"),
              Each(Not(testing::ContainsRegex(R"(@GLIBC_2\.(3[6-9]|[4-9][0-9]))"))));
}

TEST_F(Library, IsNeverUnloaded) {
  EXPECT_THAT(words_from({"readelf", "-d"}, "NODELETE"), testing::SizeIs(1));
}

TEST_F(Library, HasAManifestThatNamesItsArchitectureAndCanBeMoved) {
  const auto manifest =
      nlohmann::json::parse(contents_of(files_ending(layer_manifest_directory(), ".json").at(0)));
  EXPECT_EQ(manifest.at("file_format_version"), "1.2.1");
  EXPECT_EQ(manifest.at("layer").at("library_arch"), concat(8 * sizeof(void*)));
  EXPECT_THAT(manifest.at("layer").at("api_version").get<std::string>(), StartsWith("1.4."));
  EXPECT_THAT(manifest.at("layer").at("library_path").get<std::string>(), StartsWith("../"));
}

class Host : public PlatformRig {
 protected:
  TargetClient connect() const {
    Result<TargetClient> client = TargetClient::connect(find_targets(runtime_directory()).at(0));
    if (!client) throw std::runtime_error(client.error().message);
    return std::move(*client);
  }

  template <class Condition>
  static bool poll_until(TargetClient& client, Condition condition) {
    return wait_until([&] {
             client.poll();
             return condition() || !client.is_open();
           }) &&
           condition();
  }

  // Puts words before the scenario's command.
  ScenarioRun run_through(std::vector<std::string> launcher, const Environment& environment) const {
    for (const std::string& word : scenario_command({"render_pass"})) launcher.push_back(word);
    return ScenarioRun(run({launcher, environment, scratch().path()}));
  }
};

TEST_P(Host, MayExportItsOwnCppLibrary) {
  const ScenarioRun run(test::run({{test_program("sightline-scenarios-exporting"), "threads"}, capturing()}));
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

TEST_P(Host, SeesTheSameEntryPoints) {
  const ScenarioRun baseline = run_scenario(bare(), {"entry_points"});
  ASSERT_GT(baseline.total("device:vkCmdDraw"), 0U);
  for (const Environment& environment : {idle(), with(capturing(), {{"SIGHTLINE_CALLS", "all"}})}) {
    const ScenarioRun run = run_scenario(environment, {"entry_points"});
    std::vector<std::pair<std::string, uint64_t>> differences;
    std::set_symmetric_difference(run.values.begin(), run.values.end(), baseline.values.begin(),
                                  baseline.values.end(), std::back_inserter(differences));
    EXPECT_THAT(differences, IsEmpty());
  }
}

TEST_P(Host, PassesNoDescriptorOfOursToItsChildren) {
  const ScenarioRun baseline = run_scenario(bare(), {"inherited_descriptors"});
  ASSERT_THAT(baseline.out, HasSubstr(" 1 -> "));
  const ScenarioRun run = run_scenario(capturing(), {"inherited_descriptors"});
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_EQ(split(run.out, '\n').size(), split(baseline.out, '\n').size()) << run.out << baseline.out;
}

TEST_P(Host, GetsNoSignalsOnOurThreads) {
  Child program({scenario_command({"frames_until_input"}), capturing()});
  ASSERT_TRUE(program.wait_for_output("running")) << program.err();
  std::vector<uint64_t> blocked;
  for (const std::string& task : files_ending(concat("/proc/", program.pid(), "/task"), "")) {
    std::ifstream file(task + "/status");
    const std::string status(std::istreambuf_iterator<char>(file), {});
    // The driver's threads inherit the program's name, which begins like ours.
    if (!status.starts_with("Name:\tsightline") || status.starts_with("Name:\tsightline-sc")) continue;
    blocked.push_back(std::stoull(status.substr(status.find("SigBlk:") + 7), nullptr, 16));
  }
  ASSERT_THAT(blocked, Not(IsEmpty()));
  for (const uint64_t mask : blocked) {
    for (const int signal : {SIGINT, SIGTERM, SIGPIPE, SIGALRM, SIGUSR1, SIGCHLD}) {
      EXPECT_NE(mask >> (signal - 1) & 1, 0U) << signal;
    }
    EXPECT_EQ(mask >> (SIGSEGV - 1) & 1, 0U) << "A layer below ours may guard the memory that we read.";
  }
}

TEST_P(Host, DoesNotUseUpAShortCaptureWithAProbeInstance) {
  ASSERT_TRUE(ran_cleanly(run_scenario(with(capturing(), {{"SIGHTLINE_FRAMES", "3"}}), {"several_devices"})));
  const Store store = take_capture();
  EXPECT_THAT(slices(store, category::kBatch).size(), testing::AllOf(testing::Gt(0U), testing::Lt(20U)));
}

TEST_P(Host, DoesNotUseUpAShortCaptureWithUploadsBeforeItsSwapchain) {
  const ScenarioRun run = run_scenario(with(capturing(), {{"SIGHTLINE_FRAMES", "3"}}), {"headless_surface"});
  if (run.was_skipped()) GTEST_SKIP() << run.err;
  ASSERT_TRUE(ran_cleanly(run));
  const Store store = take_capture();
  ASSERT_NE(store.main_frames(), nullptr);
  EXPECT_NE(store.main_frames()->info.series, 0U) << "Submits delimit the frames.";
  EXPECT_THAT(store.main_frames()->frames, testing::SizeIs(3));
}

TEST_P(Host, MayCreateAnInstanceInAnExitHandler) {
  if (platform() != Platform::kSystem)
    GTEST_SKIP() << "Newer lavapipe fails this by itself, and only at times.";
  ASSERT_TRUE(ran_cleanly(run_scenario(capturing(), {"create_at_exit"})));
  const Store store = take_capture();
  EXPECT_THAT(slices(store, category::kBatch), testing::SizeIs(2));
  EXPECT_THAT(store.warnings(), IsEmpty());
  EXPECT_THAT(files_ending(runtime_directory(), ""), IsEmpty());
}

TEST_P(Host, KeepsItsSocketAndCaptureWhenAForkedChildExits) {
  if (const auto reason = reason_to_skip(run_scenario(bare(), {"fork"}))) GTEST_SKIP() << *reason;
  Child program({scenario_command({"fork", "pause"}), capturing()});
  ASSERT_TRUE(program.wait_for_output("child_ended")) << program.err();
  TargetClient client = connect();
  ASSERT_TRUE(poll_until(client, [&] { return client.is_capturing(); }));
  EXPECT_EQ(client.hello().pid(), program.pid());
  EXPECT_EQ(files_ending(runtime_directory(), ".pool").size(), 1U);
  const ScenarioRun run(program.wait());
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

TEST_P(Host, OutlivesClientsThatVanishMidStream) {
  Child program({scenario_command({"frames_until_input"}), capturing()});
  ASSERT_TRUE(program.wait_for_output("running")) << program.err();
  for (int round = 0; round < 3; ++round) {
    TargetClient client = connect();
    client.subscribe();
    ASSERT_TRUE(wait_until([&] {
      const auto events = client.poll();
      return std::any_of(events.begin(), events.end(), [](const auto& event) { return event.has_metrics(); });
    }));
    // Its reply finds the socket closed.
    client.start_capture();
  }
  const ScenarioRun run(program.wait());
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

TEST_P(Host, MayHoldWorkBackWhileACaptureStartsAndStops) {
  Child program({scenario_command({"held_until_input"}), validated(idle()), scratch().path()});
  ASSERT_TRUE(program.wait_for_output("held")) << program.err();
  TargetClient client = connect();
  pb::ipc::StartCapture stream;
  stream.set_kind(pb::ipc::KIND_STREAM);
  client.start_capture(stream);
  ASSERT_TRUE(poll_until(client, [&] { return client.is_capturing(); }));
  const auto state_at_start = client.capture_status().state();
  client.stop_capture();
  ASSERT_TRUE(poll_until(client, [&] { return client.capture_status().state() != state_at_start; }));
  EXPECT_TRUE(ran_cleanly(program.wait()));
}

TEST_P(Host, MayBeStartedTwiceByAScriptThatEndsFirst) {
  // The pipe stays open until both programs have ended.
  const ScenarioRun run = run_through({"sh", "-c", R"(("$@" & "$@" &) | cat)", "sh"}, capturing());
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_EQ(capture_files().size(), 2U);
  const Store store = take_capture();
  EXPECT_EQ(store.processes().size(), 2U);
  expect_complete(store, run);
}

TEST_P(Host, IsNamedAfterItsWindowsProgramUnderWine) {
  const std::string preloader = scratch().file("wine64-preloader");
  std::filesystem::copy_file(test_program("sightline-scenarios"), preloader);
  ASSERT_TRUE(ran_cleanly(
      run({{"bash", "-c", R"(exec -a 'Z:\My Games\A.exe' "$0" render_pass)", preloader}, capturing()})));
  EXPECT_EQ(take_capture().processes().at(0).name, "A.exe");
}

TEST_P(Host, MayRunInASandbox) {
  const std::vector<std::string> sandbox = {
      "bwrap",        "--unshare-pid", "--unshare-net",  "--ro-bind",     "/",         "/",
      "--dev",        "/dev",          "--tmpfs",        "/tmp",          "--ro-bind", build_path(""),
      build_path(""), "--bind",        scratch().path(), scratch().path()};
  if (run_through(sandbox, bare()).status != 0) GTEST_SKIP() << "bwrap cannot make a sandbox here.";
  Environment environment = capturing();
  environment.erase("SIGHTLINE_RUNTIME_DIR");
  environment.erase("XDG_RUNTIME_DIR");
  const ScenarioRun run = run_through(sandbox, environment);
  ASSERT_TRUE(ran_cleanly(run));
  expect_complete(take_capture(), run);
}

TEST_P(Host, MayUseDecimalCommas) {
  const Outcome built =
      run({{"localedef", "-i", "de_DE", "-f", "ISO-8859-1", scratch().file("de_DE")}, bare()});
  if (built.status != 0) GTEST_SKIP() << "The locales package is missing: " << built.err;
  const std::string path = scratch().file("capture.json");
  const ScenarioRun run = run_scenario(with(capturing(), {{"LOCPATH", scratch().path()},
                                                          {"LC_ALL", "de_DE"},
                                                          {"SIGHTLINE_OUTPUT", path},
                                                          {"SIGHTLINE_DURATION", "100.5"}}),
                                       {"host_locale"});
  ASSERT_TRUE(ran_cleanly(run));
  EXPECT_THAT(run.err, Not(HasSubstr("SIGHTLINE_DURATION")));
  const auto trace = nlohmann::json::parse(contents_of(path));
  uint64_t draws = 0;
  for (const auto& event : trace.at("traceEvents")) {
    if (event.value("cat", "") == "gpu.command" && event.at("name") == "vkCmdDraw") ++draws;
  }
  EXPECT_EQ(draws, run.total("vkCmdDraw"));
}

ON_PLATFORMS(Host, all_platforms());

class RestlessHost : public PlatformRig {};

TEST_P(RestlessHost, GainsNoThreadsOrDescriptorsFromTwoHundredInstances) {
  const std::vector<std::string> scenario = {"create_and_destroy", "200"};
  if (platform() == Platform::kHardware) {
    if (const auto reason = reason_to_skip(run_scenario(bare(), scenario))) GTEST_SKIP() << *reason;
  }
  const ScenarioRun run = run_scenario(capturing(), scenario);
  ASSERT_TRUE(ran_cleanly(run));
  for (const char* resource : {"threads", "open_descriptors"}) {
    const std::vector<int64_t> counts = run.series(resource);
    EXPECT_LE(counts.at(1), counts.at(0)) << resource;
  }
  EXPECT_THAT(files_ending(runtime_directory(), ""), IsEmpty());
  expect_complete(take_capture(), run);
}

ON_PLATFORMS(RestlessHost, platforms_for_slow_tests());

}  // namespace
}  // namespace sightline::test
