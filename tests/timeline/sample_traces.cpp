#include "timeline/sample_traces.h"

#include "base/text.h"
#include "capture/store/store_builder.h"
#include "support/scratch.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

constexpr int64_t kMs = 1'000'000;

TrackId add_thread(StoreBuilder& builder, ProcessId process, uint32_t thread, const std::string& name) {
  return builder.add_track({process, TrackKind::kThread, rank::kThreads, "Threads", name, thread});
}

void add_engine(StoreBuilder& builder) {
  const ProcessId engine = builder.add_process(9000, "engine");
  const TrackId main = add_thread(builder, engine, 1, "Main");
  const TrackId render = add_thread(builder, engine, 2, "RenderThread");
  const TrackId worker = add_thread(builder, engine, 3, "<i>Worker</i>");
  for (int64_t tick = 1; tick <= 9; ++tick) {
    const int64_t start = tick * 100 * kMs;
    const auto add = [&](TrackId track, const SliceName& name, Interval time, FlowPhase phase) {
      const FlowStep step{static_cast<uint64_t>(tick), phase};
      builder.add_slice(track, name, {.time = time, .flows = {&step, 1}});
    };
    add(main, {concat("Tick ", tick), "engine"}, {start, start + tick * kMs}, FlowPhase::kBegin);
    add(render, {"Render", "engine,gfx"}, {start + 20 * kMs, start + 40 * kMs}, FlowPhase::kStep);
    add(worker, {"Upload", "io"}, {start + 50 * kMs, start + 70 * kMs}, FlowPhase::kEnd);
    builder.add_slice(main, {"Physics", "engine"}, {{start + kMs / 10, start + kMs / 2}});
    builder.add_slice(main, {.text = "Input", .category = "engine", .instant = true},
                      {{start + kMs / 5, start + kMs / 5}});
  }
}

analyzer::DocumentPtr document_from(StoreBuilder&& builder) {
  return std::make_shared<analyzer::Document>("sample", std::move(builder).finish());
}

}  // namespace

analyzer::DocumentPtr game_document(const SampleCapture& sample) {
  const ScratchDirectory scratch;
  return std::make_shared<analyzer::Document>("sample",
                                              open_capture(scratch.write("sample.sltrace", sample.bytes())));
}

analyzer::DocumentPtr phone_document(int daemons) {
  StoreBuilder builder;
  const TrackId core =
      builder.add_track({builder.system(), TrackKind::kCpuCore, rank::kCpuCores, "Cores", "CPU 0"});
  builder.add_slice(core, {"swapper", ""}, {{0, 1000 * kMs}});
  TrackInfo counter{builder.system(), TrackKind::kCounter, rank::kCounters, "Counters", "Frequency"};
  counter.unit = "Hz";
  const TrackId frequency = builder.add_track(counter);
  builder.add_sample(frequency, 0, 1.8e9);
  builder.add_sample(frequency, 500 * kMs, 2.4e9);
  for (int daemon = 0; daemon < daemons; ++daemon) {
    const ProcessId process = builder.add_process(100 + daemon, concat("daemon", daemon));
    for (uint32_t thread = 0; thread < 3; ++thread) {
      builder.add_slice(add_thread(builder, process, thread, concat("binder", thread)),
                        {"transact", "binder"}, {{300 * kMs, 400 * kMs}});
    }
  }
  add_engine(builder);
  return document_from(std::move(builder));
}

analyzer::DocumentPtr haystack_document(int64_t count) {
  StoreBuilder builder;
  const TrackId track = add_thread(builder, builder.add_process(1, "farm"), 1, "Main");
  const SliceName hay{"Hay", "noise"};
  const SliceName needle{"Needle", "rare"};
  for (int64_t i = 0; i < count; ++i) {
    const bool is_needle = i == count / 3;
    builder.add_slice(track, is_needle ? needle : hay, {{i * 1000, i * 1000 + (is_needle ? 10 : 900)}});
  }
  return document_from(std::move(builder));
}

}  // namespace sightline::test
