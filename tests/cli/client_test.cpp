#include <gmock/gmock.h>
#include <unistd.h>

#include "base/os/runtime_directory.h"
#include "ipc/target_client.h"
#include "launch/launch_watcher.h"
#include "support/environment.h"

namespace sightline::test {
namespace {

using pb::ipc::Event;

// The test plays the profiled process, over a real socket.
class Client : public testing::Test {
 protected:
  std::string socket_path(const std::string& name) const { return *os::runtime_directory() + "/" + name; }
  os::LocalListener listen(const std::string& name) const {
    return std::move(*os::LocalListener::listen(socket_path(name)));
  }

  static Connection greet(const os::LocalListener& listener, uint32_t version,
                          const std::string& token = "") {
    Connection connection(listener.accept().value());
    Event event;
    event.mutable_hello()->set_protocol_version(version);
    event.mutable_hello()->set_launch_token(token);
    connection.send(event.SerializeAsString());
    return connection;
  }

  ScratchDirectory scratch;
  ScopedVariables variables{Environment{{"SIGHTLINE_RUNTIME_DIR", scratch.file("runtime")}}};
};

TEST_F(Client, DiscoverySortsLiveSocketsAndRemovesStaleOnes) {
  const auto later = listen("100-a.sock");
  const auto earlier = listen("20-a.sock");
  {
    const auto dying = listen("unlisted");
    ASSERT_EQ(link(socket_path("unlisted").c_str(), socket_path("30-a.sock").c_str()), 0);
  }
  const std::string pool = scratch.write("runtime/30-a.pool", "events");

  const auto targets = find_targets();
  ASSERT_EQ(targets->size(), 2);
  EXPECT_EQ(targets->at(0).pid, 20);
  EXPECT_EQ(targets->at(1).socket_path, socket_path("100-a.sock"));
  EXPECT_FALSE(os::exists(socket_path("30-a.sock")));
  EXPECT_TRUE(os::exists(pool));
}

TEST_F(Client, RequestsArriveWithTheirIds) {
  const auto listener = listen("7-a.sock");
  auto client = TargetClient::connect({socket_path("7-a.sock"), 7});
  Connection target = greet(listener, kProtocolVersion);
  pb::ipc::StartCapture start;
  start.set_frames(3);
  const uint64_t start_id = client->start_capture(start);
  const uint64_t stop_id = client->stop_capture();
  EXPECT_NE(start_id, stop_id);

  const std::vector<std::string> messages = target.receive();
  ASSERT_EQ(messages.size(), 2);
  pb::ipc::Request request;
  ASSERT_TRUE(request.ParseFromString(messages[0]));
  EXPECT_EQ(request.id(), start_id);
  EXPECT_EQ(request.start_capture().frames(), 3);
  ASSERT_TRUE(request.ParseFromString(messages[1]));
  EXPECT_TRUE(request.has_stop_capture());
}

TEST_F(Client, TheLastWordsOfAProcessAreDelivered) {
  const auto listener = listen("7-a.sock");
  auto client = TargetClient::connect({socket_path("7-a.sock"), 7});
  Event saved;
  saved.mutable_capture()->set_path("last.sltrace");
  greet(listener, kProtocolVersion).send(saved.SerializeAsString());
  EXPECT_EQ(client->poll().size(), 2);
  EXPECT_EQ(client->capture_status().path(), "last.sltrace");
  EXPECT_FALSE(client->is_open());
  EXPECT_FALSE(client->failure());
}

TEST_F(Client, AnotherProtocolVersionIsRefused) {
  const auto listener = listen("7-a.sock");
  auto client = TargetClient::connect({socket_path("7-a.sock"), 7});
  const Connection target = greet(listener, kProtocolVersion + 1);
  EXPECT_TRUE(client->poll().empty());
  EXPECT_FALSE(client->is_open());
  ASSERT_TRUE(client->failure());
  EXPECT_THAT(client->failure()->message, testing::HasSubstr("protocol version"));
}

TEST_F(Client, WatcherIgnoresOtherLaunches) {
  const auto older = listen("6-a.sock");
  LaunchWatcher watcher("ours");
  const auto other = listen("7-a.sock");
  watcher.poll();
  const Connection theirs = greet(other, kProtocolVersion, "theirs");
  watcher.poll();
  EXPECT_TRUE(watcher.never_used_vulkan());

  const auto own = listen("8-a.sock");
  watcher.poll();
  const Connection ours = greet(own, kProtocolVersion, "ours");
  watcher.poll();
  EXPECT_THAT(watcher.pids(), testing::ElementsAre(8));
}

TEST_F(Client, WatcherNoticesAProcessThatCameAndWentBetweenPolls) {
  LaunchWatcher watcher("ours");
  listen("7-a.sock");
  watcher.poll();
  EXPECT_FALSE(watcher.never_used_vulkan());
}

}  // namespace
}  // namespace sightline::test
