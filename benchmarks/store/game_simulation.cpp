#include "store/game_simulation.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "capture/metadata.wire.h"

namespace sightline::benchmark {
namespace {

enum FunctionId : uint16_t {
  kDrawIndexed = 1,
  kDraw,
  kDispatch,
  kBindPipeline,
  kBindDescriptors,
  kBeginRendering,
  kEndRendering,
  kBarrier,
  kBeginBuffer,
  kEndBuffer,
  kQueueSubmit,
  kQueuePresent,
  kAcquire,
  kWaitForFences,
  kCreatePipelines,
};

constexpr uint32_t kGraphicsQueue = 1;
constexpr uint32_t kComputeQueue = 2;
constexpr uint32_t kRenderThread = 4200;
constexpr std::string_view kThreadNames[] = {"Render", "Worker 1", "Worker 2", "Worker 3"};
constexpr uint32_t kMeshCount = 20'000;
constexpr uint32_t kMeshesPerMaterial = 16;
// The machine has been up for a day. The GPU's clock has another origin, and ticks each nanosecond.
constexpr uint64_t kStartTime = 86'400'000'000'000;
constexpr uint64_t kCpuTicksPerNanosecond = 3;
constexpr uint64_t kGpuClockLead = 7'000'000'123;

uint64_t cpu_ticks(uint64_t time) {
  return time * kCpuTicksPerNanosecond;
}

uint64_t gpu_ticks(uint64_t time) {
  return time + kGpuClockLead;
}

meta::Metadata clock_samples(uint64_t time) {
  return {.cpu_clock = {{cpu_ticks(time), static_cast<int64_t>(time), 1.0 / kCpuTicksPerNanosecond}},
          .gpu_clock = {{1, gpu_ticks(time), static_cast<int64_t>(time), 500}}};
}

meta::Metadata game_description() {
  meta::Metadata metadata = clock_samples(kStartTime);
  metadata.start = meta::Start{.pid = kRenderThread,
                               .program = "generated-game",
                               .ticks = cpu_ticks(kStartTime),
                               .monotonic_ns = kStartTime,
                               .mode = "trace",
                               .detail = "draw"};
  metadata.devices = {{1, "Simulated GPU", "no driver", 1.0}};
  metadata.queues = {{.id = kGraphicsQueue, .device = 1, .flags = 7},
                     {.id = kComputeQueue, .device = 1, .family = 1, .flags = 6}};
  metadata.functions = {
      {kDrawIndexed,
       "vkCmdDrawIndexed",
       {"indexCount", "instanceCount", "firstIndex", "vertexOffset", "firstInstance"},
       0b1000},
      {kDraw, "vkCmdDraw", {"vertexCount", "instanceCount", "firstVertex", "firstInstance"}},
      {kDispatch, "vkCmdDispatch", {"groupCountX", "groupCountY", "groupCountZ"}},
      {kBindPipeline, "vkCmdBindPipeline"},
      {kBindDescriptors, "vkCmdBindDescriptorSets"},
      {kBeginRendering, "vkCmdBeginRendering"},
      {kEndRendering, "vkCmdEndRendering"},
      {kBarrier, "vkCmdPipelineBarrier2"},
      {kBeginBuffer, "vkBeginCommandBuffer"},
      {kEndBuffer, "vkEndCommandBuffer"},
      {kQueueSubmit, "vkQueueSubmit2"},
      {kQueuePresent, "vkQueuePresentKHR"},
      {kAcquire, "vkAcquireNextImageKHR"},
      {kWaitForFences, "vkWaitForFences"},
      {kCreatePipelines, "vkCreateGraphicsPipelines"}};
  return metadata;
}

}  // namespace

GameSimulation::GameSimulation(RecordSink& sink, uint64_t seed) : sink_(sink), random_(seed) {
  uint32_t first_index = 0;
  for (uint32_t i = 0; i < kMeshCount; ++i) {
    const auto indices = static_cast<uint32_t>(3 * (12 + below(uint64_t{32} << below(9))));
    const auto instances = static_cast<uint32_t>(below(8) == 0 ? 2 + below(60) : 1);
    meshes_.push_back({{indices, instances, first_index, first_index / 4}, 4000 + indices * 4});
    first_index += indices;
    if (i % kMeshesPerMaterial == 0) materials_.push_back(concat("Material ", materials_.size() + 1));
  }
  threads_[0].time = kStartTime;
  sink_.add_metadata(game_description());
}

uint64_t GameSimulation::jitter(uint64_t time) {
  return below(500) == 0 ? time * 4 : time / 2 + below(time);
}

void GameSimulation::call(Thread& thread, uint16_t function, uint64_t duration, uint64_t submission) {
  const uint64_t start = thread.time + jitter(9000);
  thread.time = start + duration;
  thread.calls.push_back({cpu_ticks(start), cpu_ticks(thread.time), function, submission});
}

void GameSimulation::wait(uint16_t function, uint64_t until, uint64_t submission) {
  Thread& render = threads_[0];
  const uint64_t duration = std::max(until, render.time) - render.time + jitter(20'000);
  call(render, function, duration, submission);
  waited_ += duration;
}

GameSimulation::Pass GameSimulation::record_draws(Thread& thread, std::string_view name, uint32_t count,
                                                  uint64_t cost_percent) {
  Pass pass{name, {}};
  call(thread, kBeginBuffer, jitter(4000));
  call(thread, kBarrier, jitter(900));
  call(thread, kBeginRendering, jitter(6000));
  uint64_t mesh = first_visible_mesh_;
  for (uint32_t i = 0; i < count; ++i) {
    // Culling skips some meshes. One draw in fifty is of particles, whose count changes all the time.
    mesh = (mesh + 1 + below(2)) % kMeshCount;
    Command command{kDrawIndexed, meshes_[mesh].arguments, meshes_[mesh].gpu_cost * cost_percent / 100,
                    static_cast<uint32_t>(1 + mesh / kMeshesPerMaterial)};
    if (below(50) == 0) {
      command.function = kDraw;
      command.arguments = {4, static_cast<uint32_t>(1 + below(50'000))};
    }
    if (i == 0 || pass.commands.back().material != command.material) call(thread, kBindPipeline, jitter(700));
    if (below(3) == 0) call(thread, kBindDescriptors, jitter(400));
    call(thread, command.function, jitter(900));
    pass.commands.push_back(command);
  }
  call(thread, kEndRendering, jitter(1500));
  call(thread, kEndBuffer, jitter(3000));
  return pass;
}

GameSimulation::Pass GameSimulation::record_dispatches(Thread& thread, std::string_view name,
                                                       uint32_t count) {
  Pass pass{name, {}};
  call(thread, kBeginBuffer, jitter(4000));
  for (uint32_t i = 0; i < count; ++i) {
    call(thread, kBindPipeline, jitter(700));
    call(thread, kDispatch, jitter(1100));
    call(thread, kBarrier, jitter(900));
    pass.commands.push_back({kDispatch, {240U >> i % 5, 135U >> i % 5, 1}, 300'000U >> i % 5, 0});
  }
  call(thread, kEndBuffer, jitter(3000));
  return pass;
}

// As in the layer, a zone is recorded when it ends, so after its contents.
void GameSimulation::execute(uint32_t queue, const Pass& pass, uint64_t& time) {
  const auto end_zone = [&](ZoneKind kind, uint64_t begin, std::string_view name, ZoneArguments arguments) {
    zones_.push_back({{gpu_ticks(begin), gpu_ticks(time), queue, 0, kind, 0, arguments}, name});
  };
  const uint64_t label_begin = time;
  const uint64_t pass_begin = time += jitter(1000);
  time += jitter(15'000);
  uint64_t material_begin = time;
  for (size_t i = 0; i < pass.commands.size(); ++i) {
    const Command& command = pass.commands[i];
    const uint64_t begin = time;
    time += jitter(command.gpu_cost);
    end_zone(ZoneKind::kCommand, begin, {}, command.arguments);
    zones_.back().zone.function = command.function;
    const uint32_t next_material = i + 1 < pass.commands.size() ? pass.commands[i + 1].material : 0;
    if (next_material == command.material) continue;
    end_zone(ZoneKind::kLabel, material_begin, materials_[command.material - 1], {});
    material_begin = time += jitter(800);
  }
  const auto count = static_cast<uint32_t>(pass.commands.size());
  const bool draws = pass.commands[0].function != kDispatch;
  end_zone(ZoneKind::kPass, pass_begin, pass.name,
           draws ? ZoneArguments{count, 0, 1920, 1080} : ZoneArguments{0, count});
  time += jitter(1000);
  end_zone(ZoneKind::kLabel, label_begin, pass.name, {});
}

GameSimulation::Finished GameSimulation::submit(uint32_t queue, std::string_view name,
                                                std::span<const Pass> passes, Finished after) {
  Thread& render = threads_[0];
  const uint64_t id = ++submissions_;
  call(render, kQueueSubmit, jitter(60'000), id);
  const uint64_t ticks = render.calls.back().start;
  marks_.push_back({.kind = MarkKind::kSubmit,
                    .flags = Mark::kHasSwapchain,
                    .device = 1,
                    .thread = kRenderThread,
                    .batches = 1,
                    .number = id,
                    .submission = id,
                    .ticks = ticks,
                    .waited = cpu_ticks(waited_)});
  if (after.submission != 0)
    marks_.push_back(
        {.kind = MarkKind::kDependency, .device = 1, .number = after.submission, .submission = id});

  const uint64_t begin = std::max({render.time, queue_free_[queue], after.time}) + jitter(20'000);
  uint64_t end = begin;
  uint32_t draws = 0;
  uint32_t dispatches = 0;
  for (const Pass& pass : passes) {
    execute(queue, pass, end);
    (pass.commands[0].function == kDispatch ? dispatches : draws) +=
        static_cast<uint32_t>(pass.commands.size());
  }
  queue_free_[queue] = end;
  const ZoneArguments arguments{draws, dispatches, static_cast<uint32_t>(passes.size()),
                                static_cast<uint32_t>(id)};
  zones_.push_back({{gpu_ticks(begin), gpu_ticks(end), queue, 0, ZoneKind::kBatch, 0, arguments}, name});
  marks_.push_back({.kind = MarkKind::kBatch,
                    .device = 1,
                    .subject = queue,
                    .draws = draws,
                    .dispatches = dispatches,
                    .submission = id,
                    .ticks = ticks,
                    .seen = cpu_ticks(end + jitter(400'000)),
                    .gpu_begin = gpu_ticks(begin),
                    .gpu_end = gpu_ticks(end)});
  return {id, end};
}

void GameSimulation::play_frame() {
  Thread& render = threads_[0];
  Finished& oldest = in_flight_[++frames_ % in_flight_.size()];
  wait(kWaitForFences, oldest.time, oldest.submission);
  wait(kAcquire, 0, 0);
  // Hitches: a pipeline compiled too late, or a burst of overdraw. Otherwise the load drifts slowly.
  if (below(400) == 0) call(render, kCreatePipelines, jitter(50'000'000));
  const auto load = static_cast<uint64_t>(115 + 25 * std::sin(static_cast<double>(frames_) / 700));
  const uint64_t overdraw = below(600) == 0 ? 6 : 1;
  first_visible_mesh_ += below(3);
  render.time += jitter(2'500'000);

  for (Thread& thread : threads_) thread.time = std::max(thread.time, render.time);
  const Pass shadows[] = {record_draws(threads_[1], "Shadow cascade 0", 110, load / 2),
                          record_draws(threads_[1], "Shadow cascade 1", 90, load / 2),
                          record_draws(threads_[2], "Depth prepass", 200, load / 2)};
  const Pass culling = record_dispatches(render, "Light culling", 10);
  const Pass scene[] = {record_draws(threads_[3], "G-buffer", 250 + static_cast<uint32_t>(below(40)), load),
                        record_dispatches(threads_[2], "Lighting", 6),
                        record_draws(render, "Transparency", 70, load * 2 * overdraw),
                        record_dispatches(render, "Post-processing", 12),
                        record_draws(render, "Interface", 30, 40)};
  for (const Thread& thread : threads_) render.time = std::max(render.time, thread.time);

  const Finished culled = submit(kComputeQueue, "Async compute", {&culling, 1}, {});
  submit(kGraphicsQueue, "Shadows and depth", shadows, {});
  oldest = submit(kGraphicsQueue, "Scene", scene, culled);
  const uint64_t waited = waited_;
  wait(kQueuePresent, render.time + jitter(150'000), 0);
  marks_.push_back({.kind = MarkKind::kPresent,
                    .device = 1,
                    .subject = 1,
                    .thread = kRenderThread,
                    .number = frames_,
                    .ticks = render.calls.back().start,
                    .waited = cpu_ticks(waited)});
  send_records();
}

void GameSimulation::send_records() {
  if (frames_ % 30 == 0) sink_.add_metadata(clock_samples(threads_[0].time));
  for (uint32_t i = 0; i < threads_.size(); ++i) {
    sink_.add_calls(kRenderThread + i, kThreadNames[i], threads_[i].calls);
    slices_ += threads_[i].calls.size();
    threads_[i].calls.clear();
  }
  sink_.add_marks(marks_);
  sink_.add_zones(zones_);
  // The frame has a slice on the CPU's side and one on the GPU's.
  slices_ += zones_.size() + 2;
  marks_.clear();
  zones_.clear();
}

void GameSimulation::quit() {
  sink_.add_metadata({.end = meta::End{cpu_ticks(queue_free_[kGraphicsQueue]), meta::END_PROGRAM_DONE}});
}

}  // namespace sightline::benchmark
