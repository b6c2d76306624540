// The worst case for a layer: a frame that is little besides calls.
#include <algorithm>
#include <barrier>
#include <cstdio>
#include <deque>
#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "base/os/clock.h"
#include "recorder.h"

namespace sightline::benchmark {
namespace {

// A push constant and a draw.
constexpr double kCallsPerDraw = 2;

using Samples = std::vector<int64_t>;

struct Timings {
  // One for each frame.
  Samples frame;
  // One for each frame and thread.
  Samples recording;
  Samples recording_cpu;
  int64_t elapsed = 0;
};

double median(Samples samples) {
  std::sort(samples.begin(), samples.end());
  return static_cast<double>(samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

class FrameLoop {
 public:
  FrameLoop(const Scene& scene, const Settings& settings)
      : scene_(scene), settings_(settings), rendezvous_(settings.threads) {
    for (uint32_t i = 0; i < settings.threads; ++i)
      buffers_.push_back(recorders_.emplace_back(scene, settings).buffer());
    timings_.recording.resize(size_t{settings.frames} * settings.threads);
    timings_.recording_cpu.resize(timings_.recording.size());
  }

  Timings run() {
    std::vector<std::jthread> helpers;
    for (uint32_t thread = 1; thread < settings_.threads; ++thread) {
      helpers.emplace_back([this, thread] {
        for (int64_t frame = first_frame(); frame < settings_.frames; ++frame) record(thread, frame);
      });
    }
    for (int64_t frame = first_frame(); frame < 0; ++frame) run_frame(frame);
    const int64_t start = os::monotonic_ns();
    for (int64_t frame = 0; frame < settings_.frames; ++frame) {
      const int64_t frame_start = os::monotonic_ns();
      run_frame(frame);
      timings_.frame.push_back(os::monotonic_ns() - frame_start);
      keep_pace(start, frame + 1);
    }
    timings_.elapsed = os::monotonic_ns() - start;
    return timings_;
  }

 private:
  // Warm-up frames have negative numbers.
  int64_t first_frame() const { return -int64_t{settings_.warm_up_frames}; }

  void record(uint32_t thread, int64_t frame) {
    rendezvous_.arrive_and_wait();
    recorders_[thread].reset();
    const int64_t cpu_start = os::thread_cpu_ns();
    const int64_t start = os::monotonic_ns();
    recorders_[thread].record();
    if (frame >= 0) {
      const size_t sample = static_cast<size_t>(frame) * settings_.threads + thread;
      timings_.recording[sample] = os::monotonic_ns() - start;
      timings_.recording_cpu[sample] = os::thread_cpu_ns() - cpu_start;
    }
    rendezvous_.arrive_and_wait();
  }

  void run_frame(int64_t frame) {
    record(0, frame);
    if (settings_.record_only) return;
    scene_.submit_and_wait({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = settings_.threads,
                            .pCommandBuffers = buffers_.data()});
    for (Recorder& recorder : recorders_) recorder.read_timestamps();
  }

  void keep_pace(int64_t start, int64_t frames_done) const {
    if (settings_.draws_per_second == 0) return;
    const double seconds =
        static_cast<double>(frames_done * settings_.draws_per_frame()) / settings_.draws_per_second;
    const int64_t ahead = start + static_cast<int64_t>(seconds * os::kSecond) - os::monotonic_ns();
    if (ahead > 0) os::sleep_ns(ahead);
  }

  const Scene& scene_;
  const Settings& settings_;
  std::deque<Recorder> recorders_;
  std::vector<VkCommandBuffer> buffers_;
  std::barrier<> rendezvous_;
  Timings timings_;
};

std::string summarize(const Scene& scene, const Settings& settings, const Timings& timings) {
  const double calls_per_thread = kCallsPerDraw * static_cast<double>(settings.draws_per_thread());
  const double seconds = static_cast<double>(timings.elapsed) / os::kSecond;
  // Where the CPU clock advances in scheduler ticks, most samples are 0 and only their mean says anything.
  const bool coarse = std::count(timings.recording_cpu.begin(), timings.recording_cpu.end(), 0) != 0;
  const auto samples = static_cast<double>(timings.recording_cpu.size());
  const double cpu =
      coarse ? std::accumulate(timings.recording_cpu.begin(), timings.recording_cpu.end(), 0.0) / samples
             : median(timings.recording_cpu);
  return nlohmann::ordered_json{
      {"device", scene.properties.deviceName},
      {"driver", scene.driver},
      {"software", scene.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU},
      {"frame_ms", median(timings.frame) / os::kMillisecond},
      {"ns_per_call", median(timings.recording) / calls_per_thread},
      {"cpu_ns_per_call", cpu / calls_per_thread},
      {"draws_per_second", static_cast<double>(settings.frames * settings.draws_per_frame()) / seconds},
      {"draws", (uint64_t{settings.frames} + settings.warm_up_frames) * settings.draws_per_frame()},
  }
      .dump();
}

void print_line(const std::string& text) {
  std::puts(text.c_str());
  std::fflush(stdout);
}

void wait_for_line() {
  for (int character = 0; character != '\n' && character != EOF;) character = std::getchar();
}

}  // namespace
}  // namespace sightline::benchmark

int main(int argc, char** argv) {
  using namespace sightline::benchmark;
  const Settings settings = parse_settings(argc, argv);
  const Scene scene;
  FrameLoop loop(scene, settings);
  if (settings.pause) {
    print_line("ready");
    wait_for_line();
  }
  print_line(summarize(scene, settings, loop.run()));
  if (settings.pause) wait_for_line();
}
