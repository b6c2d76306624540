// Watching, flight saves and triggers from a terminal, and clients that misbehave.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/metrics.h"
#include "fixture.h"
#include "ipc/target_client.h"

namespace sightline::test {
namespace {

using testing::ContainsRegex;

class Live : public LaunchedCube {
 protected:
  // Runs `watch` until its output holds `awaited`, and then presses Ctrl+C.
  std::string watch_until(std::string_view options, std::string_view awaited) const {
    Child watcher(sightline_command(concat("watch ", pid, " ", options)));
    EXPECT_TRUE(watcher.wait_for_output(awaited)) << watcher.out();
    watcher.send_signal(SIGINT);
    const Outcome outcome = watcher.wait();
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.out;
  }

  std::string socket_path() const {
    return files_ending(environment.at("SIGHTLINE_RUNTIME_DIR"), ".sock").at(0);
  }

  void expect_a_healthy_program() const {
    // Past its start-up, in which frames are not yet presents.
    watch_until("--json", "frame_ms");
    ASSERT_EQ(sightline(concat("capture ", pid, " --frames 3 -o healthy.sltrace")).status, 0);
    EXPECT_THAT(whole_frames(capture("healthy.sltrace")), SizeIs(3));
  }
};

TEST_F(Live, WatchGivesEveryMetricHeapsAndPassesAsJson) {
  start("");
  Child watcher(sightline_command(concat("watch --json --heaps --passes ", pid)));
  Json line;
  const auto is_whole = [&] {
    const std::string out = watcher.out();
    const auto lines = split(out, '\n');
    if (lines.size() < 2) return false;
    line = Json::parse(lines[lines.size() - 2]);
    return line["window"] != 0 && !line["passes"].empty() &&
           std::all_of(metric_specs().begin(), metric_specs().end(), [&](const MetricSpec& spec) {
             const Json& value = line.at(std::string(spec.name));
             // Lavapipe has no sensors, and Xvfb no refresh rate.
             return value.is_number() || (value.is_null() && (spec.metric == Metric::kRefreshRate ||
                                                              spec.metric >= Metric::kGpuLoad));
           });
  };
  ASSERT_TRUE(wait_until(is_whole)) << line;
  EXPECT_TRUE(line["draws"].is_number_integer());
  EXPECT_EQ(line["passes"][0]["name"], "Render pass 100×100");
  EXPECT_GT(line["heaps"][0]["allocated_mib"], 0);
  EXPECT_GT(line["heaps"][0]["size_mib"], line["heaps"][0]["allocated_mib"]);
}

TEST_F(Live, WatchPrintsAChoiceOfMetricsAsCsvOrText) {
  start("");
  EXPECT_THAT(
      watch_until("--csv --window 1 --metrics draws,dispatches --heaps", ",1,0,"),
      ContainsRegex(
          "^frame,device,window,time_s,draws,dispatches,heap0_mib\n[0-9]+,[0-9]+,1,[0-9.]+,1,0,[0-9.]+\n"));
  const std::string text = watch_until("--window 1 --metrics Submits --heaps --passes", "Render pass");
  EXPECT_THAT(text,
              ContainsRegex("frame [0-9]+  Submits 1(  [-A-Za-z]+)?\n +Heap 0 \\(device\\) [0-9.]+ MiB of"));
  EXPECT_THAT(text, ContainsRegex("99th percentile +[0-9.]+ ms"));
  EXPECT_EQ(sightline(concat("watch --json --window 99 --duration 0.2 ", pid)).out, "");
}

TEST_F(Live, TheFlightRecorderIsSavedWhileAStreamRuns) {
  start("--mode stream --flight-seconds 7");
  EXPECT_EQ(wait_for_targets(1)[0]["flight_seconds"], 7);
  Child streamer(sightline_command(concat("capture ", pid)));
  wait_for_capture_to_hold_a_frame();
  const Outcome saved = sightline(concat("capture --mode flight -o past.sltrace ", pid));
  EXPECT_EQ(saved.out, scratch.file("past.sltrace") + "\n") << saved;
  EXPECT_THAT(slices(capture("past.sltrace"), category::kFrame), Not(IsEmpty()));
  EXPECT_EQ(wait_for_targets(1)[0]["capturing"], true);
  streamer.send_signal(SIGINT);
  EXPECT_EQ(streamer.wait().out, captures().at(0) + "\n");
}

TEST_F(Live, RepeatedTriggersAllCount) {
  start("--trigger 'draws == 3 then flight' --trigger 'draws > 5'");
  EXPECT_THAT(wait_for_targets(1)[0]["triggers"].get<std::string>(),
              ContainsRegex("draws == 3.*;.*draws > 5"));
}

TEST_F(Live, RunSavesTheLastSecondsOfACrash) {
  start("");
  watch_until("--json", "\"draws\":1");
  kill(pid, SIGKILL);
  const Outcome outcome = launcher->wait();
  EXPECT_EQ(outcome.status, 128 + SIGKILL);
  ASSERT_THAT(captures(), ElementsAre(testing::EndsWith("_crash.sltrace")));
  EXPECT_THAT(outcome.err,
              HasSubstr(concat("Saved ", captures()[0], "\nsightline: vkcube crashed or was killed.")));
}

TEST_F(Live, CtrlCIsNoCrash) {
  start("");
  launcher->signal_group(SIGINT);
  EXPECT_EQ(launcher->wait().status, 128 + SIGINT);
  EXPECT_THAT(captures(), IsEmpty());
}

TEST_F(Live, AStoppedTargetIsDiagnosedAndBlocksNoCommand) {
  start("");
  kill(pid, SIGSTOP);
  ASSERT_TRUE(wait_until(
      [&] { return contents_of(concat("/proc/", pid, "/status")).find("stopped") != std::string::npos; }));
  for (const std::string& line : Words{"list", concat("capture ", pid)}) {
    EXPECT_THAT(sightline(line).err, HasSubstr(concat("kill -CONT ", pid))) << line;
  }
  kill(pid, SIGCONT);
  expect_a_healthy_program();
}

TEST_F(Live, ARunningTargetTakesANewTriggerAndRunSaysWhatFired) {
  start("");
  expect_a_healthy_program();
  ASSERT_TRUE(launcher->wait_for_output("Saved " + scratch.file("healthy.sltrace")));
  auto client = TargetClient::connect({socket_path(), static_cast<uint32_t>(pid)});
  pb::ipc::Configure changes;
  pb::ipc::Setting& setting = *changes.add_settings();
  setting.set_variable("SIGHTLINE_TRIGGER");
  setting.set_value("draws == 1 then flight limit=1");
  client->configure(changes);
  EXPECT_TRUE(wait_until([&] {
    client->poll();
    return client->target_status().triggers().starts_with("draws == 1");
  }));
  ASSERT_TRUE(launcher->wait_for_output("Saved " + scratch.file("shots/")));
  EXPECT_TRUE(launcher->wait_for_output("draws == 1"));
  EXPECT_THAT(captures(), ElementsAre(testing::EndsWith("_trigger.sltrace")));
}

TEST_F(Live, AClientThatNeverReadsIsDroppedAndCostsTheProgramNothing) {
  start("");
  auto socket = os::LocalSocket::connect(socket_path());
  pb::ipc::Request request;
  request.mutable_subscribe()->set_metrics(true);
  // Each of these is answered with an error, and the answers pile up.
  request.mutable_configure()->add_settings()->set_variable(std::string(2000, 'x'));
  const std::string body = request.SerializeAsString();
  const auto length = static_cast<uint32_t>(body.size());
  std::string unsent;
  EXPECT_TRUE(wait_until([&] {
    while (unsent.size() < 200'000)
      unsent.append(reinterpret_cast<const char*>(&length), sizeof length).append(body);
    const std::optional<size_t> sent = socket->send(unsent);
    unsent.erase(0, sent.value_or(0));
    return !sent;
  }));
  expect_a_healthy_program();
}

TEST_F(Live, AStalledSubscriberAndHalfAMessageHoldNothingUp) {
  start("");
  auto stalled = TargetClient::connect({socket_path(), static_cast<uint32_t>(pid)});
  stalled->subscribe();
  const auto half = os::LocalSocket::connect(socket_path());
  ASSERT_EQ(half->send(std::string_view("\x40\0\0\0abc", 7)), 7);
  EXPECT_THAT(watch_until("--json", "\"draws\":1"), HasSubstr("frame_ms"));
  expect_a_healthy_program();
}

TEST_F(Live, NonsenseEndsOnlyItsOwnConnection) {
  start("");
  for (const std::string& bytes : Words{"GET / HTTP/1.1\r\n\r\n", std::string("\x03\0\0\0\xff\xff\xff", 7)}) {
    auto socket = os::LocalSocket::connect(socket_path());
    ASSERT_EQ(socket->send(bytes), bytes.size());
    Connection connection(std::move(*socket));
    EXPECT_TRUE(wait_until([&] {
      connection.receive();
      return !connection.is_open();
    }));
  }
  expect_a_healthy_program();
}

TEST_F(Live, AnotherUsersConnectionIsRefused) {
  if (geteuid() != 0) GTEST_SKIP() << "Only root can become another user.";
  start("");
  enum Fate : uint8_t { kKeptOut, kDropped, kServed, kNoSuchUser };
  const std::string path = socket_path();
  const auto connect_as_nobody = [&] {
    const pid_t stranger = fork();
    if (stranger == 0) {
      if (setuid(65534) != 0) _exit(kNoSuchUser);
      auto socket = os::LocalSocket::connect(path);
      if (!socket) _exit(kKeptOut);
      char byte = 0;
      std::optional<size_t> count;
      static_cast<void>(wait_until([&] { return (count = socket->receive(&byte, 1)) != 0; }));
      _exit(count ? kServed : kDropped);
    }
    int status = 0;
    waitpid(stranger, &status, 0);
    return WEXITSTATUS(status);
  };
  chmod(scratch.path().c_str(), 0711);
  const int first = connect_as_nobody();
  if (first == kNoSuchUser) GTEST_SKIP() << "There is no other user here.";
  EXPECT_EQ(first, kKeptOut);

  // Even if the files' permissions let it through.
  const std::string runtime = environment.at("SIGHTLINE_RUNTIME_DIR");
  chmod(runtime.c_str(), 0711);
  chmod(path.c_str(), 0666);
  EXPECT_EQ(connect_as_nobody(), kDropped);
  chmod(runtime.c_str(), 0700);
  expect_a_healthy_program();
}

}  // namespace
}  // namespace sightline::test
