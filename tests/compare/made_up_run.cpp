#include "compare/made_up_run.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/text.h"
#include "capture/timeline/frame_builder.h"

namespace sightline::test {
namespace {

constexpr int64_t kMadeUpCpuNs = 1'000'000;

// Nearly normal, and unlike std::normal_distribution the same in every library.
double bell_noise(std::mt19937& random) {
  double sum = 0;
  for (int i = 0; i < 3; ++i) sum += static_cast<double>(random()) / std::mt19937::max();
  return 2 * (sum - 1.5);
}

class RunWriter {
 public:
  explicit RunWriter(const MadeUpRun& run) : run_(run), random_(run.seed) {}

  Store write() && {
    for (const auto& [key, value] : run_.facts) builder_.add_fact(process_, key, value);
    for (size_t i = 0; i < run_.frames; ++i) add_frame(i);
    if (run_.add_more) run_.add_more(builder_, process_);
    return std::move(builder_).finish();
  }

 private:
  TrackId add_queue_track(TrackKind kind, const char* name) {
    return builder_.add_track({process_, kind, rank::kGpuQueues, "GPU graphics queue 0.0", name});
  }

  void add_frame(size_t index) {
    std::vector<MadeUpPass> passes = run_.passes;
    if (run_.vary) run_.vary(index, passes);
    wandered_ = 0.98 * wandered_ + 0.2 * bell_noise(random_);
    Frame frame{.number = index + 2, .cpu = {now_, 0}, .cpu_busy = kMadeUpCpuNs, .submits = 1};
    frame.draws = static_cast<uint32_t>(10 * passes.size());
    now_ += kMadeUpCpuNs;
    const int64_t gpu_start = now_;
    for (const MadeUpPass& pass : passes) add_pass(pass);
    end_labels_from(0);
    const std::string name = concat("Frame ", frame.number);
    if (run_.has_gpu_times) {
      frame.gpu = {gpu_start, now_};
      frame.gpu_busy = now_ - gpu_start;
      builder_.add_slice(gpu_frames_, {name, category::kGpuFrame}, {*frame.gpu});
    }
    frame.cpu.end = now_ = std::max<int64_t>(now_, frame.cpu.start + std::llround(run_.least_frame_ms * 1e6));
    builder_.add_frame(frames_, frame);
    builder_.add_slice(frames_, {name, category::kFrame}, {frame.cpu, frame_arguments(frame)});
  }

  void add_pass(const MadeUpPass& pass) {
    size_t shared = 0;
    while (shared < std::min(open_.size(), pass.labels.size()) && open_[shared].first == pass.labels[shared])
      ++shared;
    end_labels_from(shared);
    for (size_t i = shared; i < pass.labels.size(); ++i) open_.emplace_back(pass.labels[i], now_);
    const double scale = 1 + offset_ + run_.wander * wandered_ + run_.jitter * bell_noise(random_);
    const int64_t length = std::llround(pass.ms * 1e6 * scale);
    const bool untimed = pass.untimed || !run_.has_gpu_times;
    std::vector<Argument> arguments;
    if (!pass.shaders.empty()) arguments.push_back({"shaders", std::string_view(pass.shaders)});
    if (untimed) arguments.push_back({"untimed", true});
    builder_.add_slice(passes_, {pass.name, category::kPass},
                       {{now_, now_ + (untimed ? 0 : length)}, arguments});
    if (!pass.inner_label.empty())
      builder_.add_slice(labels_, {pass.inner_label, category::kLabel}, {{now_, now_ + length / 2}});
    now_ += length;
  }

  // The outer ones go first, which is how the store nests labels of equal extent.
  void end_labels_from(size_t depth) {
    for (size_t i = depth; i < open_.size(); ++i)
      builder_.add_slice(labels_, {open_[i].first, category::kLabel}, {{open_[i].second, now_}});
    open_.resize(depth);
  }

  const MadeUpRun& run_;
  std::mt19937 random_;
  double offset_ = run_.offset * bell_noise(random_);
  double wandered_ = bell_noise(random_);
  StoreBuilder builder_;
  ProcessId process_ = builder_.add_process(7, "game");
  TrackId frames_ = builder_.add_track({process_, TrackKind::kFrames, rank::kFrames, "Frames", "CPU", 0, 1});
  TrackId gpu_frames_ =
      builder_.add_track({process_, TrackKind::kGpuFrames, rank::kFrames, "Frames", "GPU", 0, 1});
  TrackId labels_ = add_queue_track(TrackKind::kLabels, "Labels");
  TrackId passes_ = add_queue_track(TrackKind::kPasses, "Passes");
  std::vector<std::pair<std::string, int64_t>> open_;
  int64_t now_ = 0;
};

}  // namespace

Store made_up(const MadeUpRun& run) {
  return RunWriter(run).write();
}

}  // namespace sightline::test
