#include "findings/simulated_game.h"

#include <algorithm>
#include <cmath>

namespace sightline::test {
namespace {

int64_t simulated_ns(double ms) {
  return std::llround(ms * 1e6);
}

Frame fresh_frame(uint64_t number, int64_t start) {
  return {.number = number, .cpu = {start, start}, .cpu_busy = 0, .gpu_busy = 0, .sleep = 0};
}

}  // namespace

SimulatedGame::SimulatedGame() : frame_(fresh_frame(1, 0)) {
  const ProcessId process = builder_.add_process(1, "game");
  frames_ = builder_.add_track({process, TrackKind::kFrames, rank::kFrames, "Frames", "CPU", 0, 1});
  thread_ = builder_.add_track({process, TrackKind::kThread, rank::kThreads, "Threads", "main", kThread});
  worker_ =
      builder_.add_track({process, TrackKind::kThread, rank::kThreads, "Threads", "worker", kThread + 1});
  states_ =
      builder_.add_track({process, TrackKind::kThreadStates, rank::kThreads + 1, "States", "main", kThread});
  batches_ = builder_.add_track({process, TrackKind::kBatches, rank::kGpuQueues, "Queue", "Batches"});
  passes_ = builder_.add_track({process, TrackKind::kPasses, rank::kGpuQueues, "Queue", "Passes"});
}

Store SimulatedGame::of_frames(uint64_t count, const std::function<void(SimulatedGame&, uint64_t)>& play) {
  SimulatedGame game;
  for (uint64_t number = 1; number <= count; ++number) {
    play(game, number);
    game.present();
  }
  return std::move(game.builder_).finish();
}

void SimulatedGame::work(double ms) {
  now_ += simulated_ns(ms);
  *frame_.cpu_busy += simulated_ns(ms);
}

void SimulatedGame::sleep(double ms) {
  now_ += simulated_ns(ms);
  *frame_.sleep += simulated_ns(ms);
}

void SimulatedGame::lose_core(double ms, bool traced) {
  if (traced)
    builder_.add_slice(states_, {"Waiting for a core", "sched.state"}, {{now_, now_ + simulated_ns(ms)}});
  work(ms);
}

void SimulatedGame::call(std::string_view name, double ms, SliceName inner) {
  const Interval time{now_, now_ + simulated_ns(ms)};
  builder_.add_slice(thread_, {name, category::kApi}, {time});
  if (!inner.text.empty()) builder_.add_slice(thread_, inner, {time});
  work(ms);
}

void SimulatedGame::task(std::string_view name, const std::function<void()>& body) {
  const SliceHandle slice = builder_.begin_slice(thread_, {name, category::kTask}, {{now_, now_}});
  body();
  builder_.end_slice(slice, now_);
}

void SimulatedGame::on_worker(std::string_view name, std::string_view category, double ms) {
  builder_.add_slice(worker_, {name, category}, {{now_, now_ + simulated_ns(ms)}});
}

void SimulatedGame::submit(const Passes& passes) {
  const uint64_t id = gpu_ends_.size() + 1;
  const int64_t submitted = now_;
  work(0.01);
  builder_.add_slice(thread_, {"vkQueueSubmit", category::kApi}, {.time = {submitted, now_}, .flow_out = id});
  Interval batch{std::max(now_, gpu_ends_.empty() ? 0 : gpu_ends_.back()), 0};
  batch.end = batch.start;
  for (const auto& [name, ms] : passes) {
    builder_.add_slice(passes_, {name, category::kPass}, {{batch.end, batch.end + simulated_ns(ms)}});
    batch.end += simulated_ns(ms);
  }
  builder_.add_slice(batches_, {"Batch", category::kBatch}, {.time = batch, .flow_in = id});
  gpu_ends_.push_back(batch.end);
  if (frame_.submits++ == 0) frame_.gpu_latency = batch.start - submitted;
  frame_.gpu = {frame_.gpu.value_or(batch).start, batch.end};
  *frame_.gpu_busy += batch.duration();
}

void SimulatedGame::wait_for_gpu(size_t back, std::string_view name) {
  if (back < gpu_ends_.size())
    block_in(name, to_milliseconds(std::max<int64_t>(1000, gpu_ends_[gpu_ends_.size() - 1 - back] - now_)));
}

void SimulatedGame::block_in(std::string_view name, double ms) {
  builder_.add_slice(thread_, {name, category::kApi}, {{now_, now_ + simulated_ns(ms)}});
  now_ += simulated_ns(ms);
}

void SimulatedGame::present() {
  frame_.cpu.end = now_;
  builder_.add_frame(frames_, frame_);
  builder_.add_slice(frames_, {"Frame", category::kFrame}, {frame_.cpu});
  frame_ = fresh_frame(frame_.number + 1, now_);
  block_in("vkQueuePresentKHR", 0.01);
}

}  // namespace sightline::test
