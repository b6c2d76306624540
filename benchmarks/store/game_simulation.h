// A made-up game at about 60 frames a second, as the layer would record it in draw detail: a render thread
// and three workers, a graphics and a compute queue, a view that wanders through the scene, and some hitches.
#pragma once

#include <array>
#include <random>
#include <string>
#include <vector>

#include "capture/records.h"

namespace sightline::benchmark {

class GameSimulation {
 public:
  GameSimulation(RecordSink& sink, uint64_t seed);

  void play_frame();
  void quit();

  uint64_t frames() const { return frames_; }
  // What a reader will make of the records so far.
  uint64_t slices() const { return slices_; }

 private:
  // All times here are nanoseconds. They become ticks as they are recorded.
  struct Thread {
    uint64_t time = 0;
    std::vector<Call> calls;
  };
  struct Mesh {
    ZoneArguments arguments;
    uint32_t gpu_cost;
  };
  struct Command {
    uint16_t function;
    ZoneArguments arguments;
    uint64_t gpu_cost;
    // The material whose label it lies in, or 0.
    uint32_t material;
  };
  struct Pass {
    std::string_view name;
    std::vector<Command> commands;
  };
  struct Finished {
    uint64_t submission = 0;
    uint64_t time = 0;
  };

  uint64_t below(uint64_t limit) { return (random_() >> 32) * limit >> 32; }
  // From half the time to one and a half times it, and now and then far more.
  uint64_t jitter(uint64_t time);
  void call(Thread& thread, uint16_t function, uint64_t duration, uint64_t submission = 0);
  void wait(uint16_t function, uint64_t until, uint64_t submission);
  Pass record_draws(Thread& thread, std::string_view name, uint32_t count, uint64_t cost_percent);
  Pass record_dispatches(Thread& thread, std::string_view name, uint32_t count);
  Finished submit(uint32_t queue, std::string_view name, std::span<const Pass> passes, Finished after);
  void execute(uint32_t queue, const Pass& pass, uint64_t& time);
  void send_records();

  RecordSink& sink_;
  std::mt19937_64 random_;
  std::vector<Mesh> meshes_;
  std::vector<std::string> materials_;
  std::array<Thread, 4> threads_;
  // By queue id: when it will be idle.
  std::array<uint64_t, 3> queue_free_{};
  // The last work of the two frames in flight.
  std::array<Finished, 2> in_flight_{};
  std::vector<Mark> marks_;
  std::vector<NamedZone> zones_;
  uint64_t first_visible_mesh_ = 0;
  uint64_t waited_ = 0;
  uint64_t submissions_ = 0;
  uint64_t frames_ = 0;
  uint64_t slices_ = 0;
};

}  // namespace sightline::benchmark
