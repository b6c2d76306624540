// A game that is played out on paper: one thread, one queue, and a clock that only the steps move.
#pragma once

#include <functional>

#include "capture/store/store_builder.h"

namespace sightline::test {

// Times are in milliseconds.
class SimulatedGame {
 public:
  using Passes = std::vector<std::pair<std::string, double>>;
  static constexpr uint32_t kThread = 7;

  SimulatedGame();

  // Calls `play` for each of frames 1 to `count`, and presents after it.
  static Store of_frames(uint64_t count,
                         const std::function<void(SimulatedGame& game, uint64_t number)>& play);

  void work(double ms);
  void sleep(double ms);
  // With `traced`, as perf tells it; else it passes unseen, like work.
  void lose_core(double ms, bool traced = true);
  // `inner` is a compile or allocation slice that fills the call.
  void call(std::string_view name, double ms, SliceName inner = {});
  void task(std::string_view name, const std::function<void()>& body);
  // From now on, without holding this thread up.
  void on_worker(std::string_view name, std::string_view category, double ms);
  void submit(const Passes& passes);
  // Until the submit `back` submits before the latest is done.
  void wait_for_gpu(size_t back = 0, std::string_view name = "vkWaitForFences");
  void block_in(std::string_view name, double ms);

  // Everything by the frame that is being played.
  Frame& frame() { return frame_; }
  StoreBuilder& builder() { return builder_; }
  int64_t now() const { return now_; }

 private:
  void present();

  StoreBuilder builder_;
  TrackId frames_, thread_, worker_, states_, batches_, passes_;
  int64_t now_ = 0;
  std::vector<int64_t> gpu_ends_;
  Frame frame_;
};

}  // namespace sightline::test
