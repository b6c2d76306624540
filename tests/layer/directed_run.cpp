#include "layer/directed_run.h"

#include <stdexcept>

#include "base/text.h"
#include "layer/expectations.h"

namespace sightline::test {

DirectedRun::DirectedRun(const Environment& environment)
    : program_({scenario_command({"directed"}), environment}) {
  if (!program_.wait_for_output("running")) throw std::runtime_error(program_.err());
  const std::vector<TargetAddress> targets = find_targets(environment.at("SIGHTLINE_RUNTIME_DIR"));
  auto client = targets.empty() ? Error{"The program has no socket."} : TargetClient::connect(targets.back());
  if (!client) throw std::runtime_error(client.error().message);
  client_.emplace(std::move(*client)).subscribe();
}

bool DirectedRun::wait_until(const std::function<bool()>& done) {
  return test::wait_until([&] {
    for (const pb::ipc::Event& event : client_->poll()) {
      if (event.has_reply()) replies_[event.reply().request_id()] = event.reply().error();
      if (event.capture().state() >= pb::ipc::STATE_SAVED) captures_.push_back(event.capture());
      if (event.has_metrics()) latest_metrics_ = event.metrics();
      frames_.insert(frames_.end(), event.metrics().frames().begin(), event.metrics().frames().end());
    }
    return done();
  });
}

bool DirectedRun::wait_for_frames(size_t count) {
  const size_t wanted = frames_.size() + count;
  return wait_until([&] { return frames_.size() >= wanted; });
}

bool DirectedRun::wait_for_captures(size_t total) {
  return wait_until([&] { return captures_.size() >= total; });
}

uint64_t DirectedRun::mark(std::string_view order) {
  program_.write_input(order);
  std::vector<int64_t> marked;
  const bool made = wait_until([&] {
    marked = ScenarioRun(Outcome{.out = program_.out()}).series("marked");
    return marked.size() > marks_;
  });
  if (!made) throw std::runtime_error("The program did not make the frame: " + program_.err());
  return static_cast<uint64_t>(marked[marks_++]);
}

std::string DirectedRun::reply_to(uint64_t request) {
  return wait_until([&] { return replies_.contains(request); }) ? replies_[request] : "no reply";
}

std::string DirectedRun::start_capture(pb::ipc::CaptureKind kind) {
  pb::ipc::StartCapture request;
  request.set_kind(kind);
  return reply_to(client_->start_capture(request));
}

std::string DirectedRun::configure(const Environment& settings) {
  pb::ipc::Configure request;
  for (const auto& [variable, value] : settings) {
    pb::ipc::Setting& setting = *request.add_settings();
    setting.set_variable(variable);
    setting.set_value(value);
  }
  return reply_to(client_->configure(request));
}

void expect_unbroken(const Store& store) {
  ASSERT_NE(store.main_frames(), nullptr);
  const std::vector<Frame>& frames = store.main_frames()->frames;
  for (size_t i = 1; i < frames.size(); ++i) {
    ASSERT_EQ(frames[i].number, frames[i - 1].number + 1);
    // The last two can still be in flight.
    if (i + 2 < frames.size()) {
      ASSERT_TRUE(frames[i].gpu_busy.has_value()) << "Frame " << frames[i].number;
    }
  }
  const auto near_frame_count = testing::AllOf(testing::Le(frames.size()), testing::Ge(frames.size() - 3));
  EXPECT_THAT(submit_calls(store).size(), near_frame_count);
  EXPECT_THAT(slices(store, category::kBatch).size(), near_frame_count);
  EXPECT_THAT(slices(store, category::kPass).size(), near_frame_count);
  EXPECT_EQ(slices(store, category::kLabel).size(), render_passes(store).size());
  EXPECT_EQ(store.lost_events(), 0U);
}

std::string fact_of(const Store& store, std::string_view key) {
  for (const Process& process : store.processes()) {
    for (const auto& [name, value] : process.facts) {
      if (name == key) return value;
    }
  }
  return {};
}

}  // namespace sightline::test
