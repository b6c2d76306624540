// Reading a .sltrace on several threads and in bulk, and the arrows and facts that come of its records.
#include <gmock/gmock.h>

#include <atomic>
#include <numeric>
#include <stdexcept>

#include "base/os/file.h"
#include "base/text.h"
#include "capture/format/chunk.h"
#include "capture/format/sltrace_encoder.h"
#include "capture/format/sltrace_reader.h"
#include "capture/store/cancellable_sort.h"
#include "capture/store/ordered_tasks.h"
#include "capture/timeline/interpreter.h"
#include "store/capture_generator.h"
#include "store/game_simulation.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "unit/sample.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::UnorderedElementsAre;

void expect_same_stores(const Store& a, const Store& b) {
  ASSERT_EQ(a.slice_count(), b.slice_count());
  EXPECT_EQ(a.bounds(), b.bounds());
  EXPECT_EQ(a.warnings(), b.warnings());
  EXPECT_TRUE(std::equal(a.flows().begin(), a.flows().end(), b.flows().begin(), b.flows().end()));
  const auto same = [](const Argument& x, const Argument& y) { return x.key == y.key && x.value == y.value; };
  ASSERT_EQ(a.tracks().size(), b.tracks().size());
  for (TrackId track = 0; track < a.tracks().size(); ++track) {
    const std::vector<Row>& rows = a.tracks()[track].rows;
    ASSERT_EQ(a.tracks()[track].info.name, b.tracks()[track].info.name);
    ASSERT_EQ(rows.size(), b.tracks()[track].rows.size());
    for (uint32_t row = 0; row < rows.size(); ++row) {
      ASSERT_EQ(rows[row].size(), b.tracks()[track].rows[row].size());
      for (SliceRef slice{track, row, 0}; slice.index < rows[row].size(); ++slice.index) {
        const auto first = a.arguments(slice);
        const auto second = b.arguments(slice);
        ASSERT_TRUE(a.time(slice) == b.time(slice) && a.name(slice).text == b.name(slice).text &&
                    std::equal(first.begin(), first.end(), second.begin(), second.end(), same))
            << "track " << track << ", row " << row << ", slice " << slice.index;
      }
    }
  }
}

Store read_with(std::string_view bytes, const SltraceOptions& options) {
  StoreBuilder builder;
  Progress progress;
  EXPECT_TRUE(read_sltrace(bytes, builder, progress, options));
  return std::move(builder).finish();
}

TEST(Loading, GivesTheSameStoreOnAnyNumberOfThreads) {
  const ScratchDirectory scratch;
  const auto generated = benchmark::generate_capture(scratch.file("a"), 120'000);
  ASSERT_TRUE(generated);
  const auto mapping = os::Mapping::read_only(*os::File::open(scratch.file("a"), os::File::Access::kRead));
  const Store serial = read_with(mapping->bytes(), {.is_mapped_file = true, .threads = 1});
  EXPECT_EQ(serial.slice_count(), generated->slices + slices(serial, category::kQueued).size());
  EXPECT_EQ(serial.main_frames()->frames.size(), generated->frames);
  EXPECT_THAT(serial.warnings(), IsEmpty());
  // Three submits and a dependency in each frame, and a wait in each but the first two.
  EXPECT_EQ(serial.flows().size(), 5 * generated->frames - 2);
  for (const size_t threads : {2, 5})
    expect_same_stores(serial, read_with(mapping->bytes(), {.threads = threads}));
}

// Offers no BulkSink, like the writer of streamed JSON.
class OneByOneSink final : public TimelineSink {
 public:
  void add_sample(TrackId track, int64_t time, double value) override {
    builder.add_sample(track, time, value);
  }

  ProcessId add_process(uint32_t pid, std::string_view name) override {
    return builder.add_process(pid, name);
  }
  void add_fact(ProcessId id, std::string_view key, std::string_view value) override {
    builder.add_fact(id, key, value);
  }
  TrackId add_track(const TrackInfo& info) override { return builder.add_track(info); }
  void rename_track(TrackId track, const TrackInfo& info) override { builder.rename_track(track, info); }
  void add_slice(TrackId track, const SliceName& name, const SliceData& slice) override {
    builder.add_slice(track, name, slice);
  }
  void add_arrow(const ArrowEnd& from, const ArrowEnd& to) override {
    builder.add_arrow(from, to);
    ++arrows;
  }
  void add_frame(TrackId track, const Frame& frame) override { builder.add_frame(track, frame); }
  void add_warning(std::string_view text) override { builder.add_warning(text); }
  void add_lost_events(uint64_t count) override { builder.add_lost_events(count); }

  StoreBuilder builder;
  size_t arrows = 0;
};

TEST(Loading, InBulkGivesTheSameStoreAsOneByOne) {
  const auto play = [](TimelineSink& sink) {
    Interpreter interpreter(sink, Interpreter::Source::kStream);
    benchmark::GameSimulation game(interpreter, 7);
    while (game.frames() < 8) game.play_frame();
    game.quit();
    interpreter.finish();
  };
  StoreBuilder in_bulk;
  OneByOneSink one_by_one;
  play(in_bulk);
  play(one_by_one);
  expect_same_stores(std::move(in_bulk).finish(), std::move(one_by_one.builder).finish());
}

TEST(Loading, RefusesTooManySlicesBeforeReadingAny) {
  StoreBuilder builder({.slices = 14});
  Progress progress;
  const Status read = read_sltrace(sample_file(10, 3), builder, progress);
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("more than 14 slices"));
  EXPECT_EQ(std::move(builder).finish().slice_count(), 0U);
}

TEST(Loading, RefusesAnOversizedChunkWhichTheEncoderNeverWrites) {
  std::string file = file_header();
  ChunkFrame frame(file);
  // 2 to the power of 22 rows.
  file += "\x80\x80\x80\x02" + std::string(size_t{1} << 22, '\0');
  frame.finish(ChunkType::kMarks, 1);
  StoreBuilder builder;
  Progress progress;
  const Status read = read_sltrace(file, builder, progress);
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("more than 4000000 rows"));

  SltraceEncoder encoder(1, false);
  encoder.add_calls(1, "main", std::vector<Call>(70'000));
  const auto index = index_chunks(encoder.pending(), progress);
  ASSERT_EQ(index->chunks.size(), 2U);
  EXPECT_EQ(row_count(index->chunks[0].payload) + row_count(index->chunks[1].payload), 70'000U);
}

TEST(Loading, RefusesTooManyStreams) {
  std::string file = file_header();
  for (uint64_t stream = 0; stream <= 100'000; ++stream) {
    ChunkFrame frame(file);
    frame.finish(ChunkType::kMetadata, stream);
  }
  StoreBuilder builder;
  Progress progress;
  const Status read = read_sltrace(file, builder, progress);
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("more than 100000 processes"));
}

TEST(Loading, CountsZonesOfKindsFromTheFuture) {
  SltraceEncoder encoder(1, false);
  const NamedZone zone{{.kind = static_cast<ZoneKind>(kZoneKinds)}};
  encoder.add_zones({&zone, 1});
  EXPECT_THAT(read_bytes(encoder.pending()).warnings(),
              Contains(HasSubstr("1 GPU interval that only a newer")));
}

TEST(CancellableSort, StopsLongBeforeItHasSeenEveryItem) {
  std::vector<int> items(500'000);
  std::iota(items.begin(), items.end(), 0);
  Progress progress;
  int furthest = 0;
  EXPECT_FALSE(cancellable_sort(std::span(items), progress, [&](int a, int b) {
    progress.cancelled = true;
    furthest = std::max(furthest, a);
    return a < b;
  }));
  EXPECT_LT(furthest, 100'000);
}

TEST(OrderedTasks, AreTakenInOrderAndStopWhenAskedOrWhenOneThrows) {
  std::atomic<size_t> prepared = 0;
  const auto prepare = [&](size_t task, size_t& slot) {
    if (task == 5000) throw std::length_error("test");
    slot = task;
    ++prepared;
  };
  size_t next = 0;
  EXPECT_TRUE(
      run_ordered_tasks<size_t>(1000, 4, prepare, [&](size_t, size_t slot) { return slot == next++; }));
  EXPECT_EQ(next, 1000U);
  prepared = 0;
  EXPECT_FALSE(run_ordered_tasks<size_t>(1000, 4, prepare, [](size_t task, size_t) { return task < 10; }));
  EXPECT_LT(prepared, 100U);
  EXPECT_THROW(run_ordered_tasks<size_t>(6000, 4, prepare, [](size_t, size_t) { return true; }),
               std::length_error);
}

constexpr uint16_t kFenceFunction = 3;

// Submission N is made at N milliseconds. Its batches, "N.0" and so on, run for 100 µs each.
struct ArrowScript {
  explicit ArrowScript(RecordSink& records) : sink(records) {
    meta::Metadata start = sample_start(10);
    start.start->mode = "flight";
    start.functions = sample_functions().functions;
    start.functions.push_back({kFenceFunction, "vkWaitForFences"});
    start.queues.push_back({.id = 2, .device = 1, .family = 1, .flags = 2});
    start.facts = {{"Saved because", "a hitch"}};
    sink.add_metadata(start);
  }

  void mark(const Mark& mark) { sink.add_marks({&mark, 1}); }
  void submit(uint64_t id, uint32_t batches) {
    const Call call{id * 1'000'000, id * 1'000'000 + 10, kSubmitFunction, id};
    sink.add_calls(1, "main", {&call, 1});
    mark({.kind = MarkKind::kSubmit,
          .device = 1,
          .batches = batches,
          .number = id,
          .submission = id,
          .ticks = call.start});
  }
  void batch(uint64_t id, uint32_t queue, uint64_t part, uint64_t delay_us = 0) {
    const uint64_t begin = kGpuOffset + id * 1'000'000 + (100 + delay_us + part * 100) * 1000;
    mark({.kind = MarkKind::kBatch,
          .device = 1,
          .subject = queue,
          .submission = id,
          .ticks = id * 1'000'000,
          .seen = (id + 9) * 1'000'000,
          .gpu_begin = begin,
          .gpu_end = begin + 100'000});
    const std::string name = concat(id, ".", part);
    const NamedZone zone{
        {begin, begin + 100'000, queue, 0, ZoneKind::kBatch, 0, {0, 0, 1, static_cast<uint32_t>(id)}}, name};
    sink.add_zones({&zone, 1});
  }
  void wait(uint64_t id) {
    const Call call{id * 1'000'000 + 50, id * 1'000'000 + 900'000, kFenceFunction, id};
    sink.add_calls(1, "main", {&call, 1});
  }
  void depend(uint64_t waiter, uint64_t signaller) {
    mark({.kind = MarkKind::kDependency, .device = 1, .number = signaller, .submission = waiter});
  }
  void end() { sink.add_metadata({.end = meta::End{99'000'000, meta::END_STOPPED}}); }

  RecordSink& sink;
};

void play_flight_with_arrows(RecordSink& sink) {
  ArrowScript script(sink);
  // The capture begins after submit 2, and knows nothing of submissions 1 and 77.
  script.batch(2, 1, 0);
  script.wait(1);
  script.wait(2);
  script.submit(3, 2);
  script.depend(3, 1);
  script.depend(77, 3);
  script.wait(3);
  script.batch(3, 1, 0, 1100);
  script.submit(4, 2);
  script.depend(4, 3);
  script.batch(3, 1, 1, 1100);
  script.batch(4, 2, 0);
  script.batch(4, 2, 1, 300);
  script.submit(5, 1);
  script.mark({.kind = MarkKind::kBatch,
               .flags = Mark::kRefused | Mark::kUntimed,
               .device = 1,
               .subject = 1,
               .submission = 5});
  script.wait(5);
  script.end();
}

TEST(Arrows, LeadFromSubmitToBatchToWaitAndBetweenQueuesInFilesAndStreams) {
  SltraceEncoder encoder(1, false);
  play_flight_with_arrows(encoder);
  OneByOneSink streamed;
  Interpreter interpreter(streamed, Interpreter::Source::kStream);
  play_flight_with_arrows(interpreter);
  interpreter.finish();

  for (const Store& store : {read_bytes(encoder.pending()), std::move(streamed.builder).finish()}) {
    std::vector<std::string> arrows;
    for (const Flow& flow : store.flows())
      arrows.push_back(concat(store.name(flow.from).text, ">", store.name(flow.to).text));
    EXPECT_THAT(arrows, UnorderedElementsAre("vkQueueSubmit>3.0", "vkQueueSubmit>3.1", "vkQueueSubmit>4.0",
                                             "vkQueueSubmit>4.1", "2.0>vkWaitForFences",
                                             "3.1>vkWaitForFences", "3.1>4.1"));
    const Slice wait = slices(store, category::kApi, "vkWaitForFences").at(1);
    EXPECT_EQ(wait.argument<int64_t>("awaited_submission"), 2);
    ASSERT_EQ(store.flows_to(wait.ref).size(), 1U);
    EXPECT_EQ(store.flows_to(wait.ref)[0].span(), (Interval{2'200'000, wait.time.end}));
    EXPECT_THAT(store.warnings(), IsEmpty());
    EXPECT_EQ(store.lost_events(), 0U);
    EXPECT_EQ(store.main_frames()->frames.back().gpu_busy, 0);
    EXPECT_THAT(store.processes().at(0).facts, Contains(Pair("Saved because", "a hitch")));
  }
}

TEST(Arrows, OneWhoseSubmissionNeverComesHoldsUpNoOthersForLong) {
  OneByOneSink sink;
  SubmissionArrows arrows(sink, 8);
  arrows.add_wait(1, 0, {0, 1});
  for (uint64_t id = 2; id < 102; ++id) {
    arrows.add_wait(id, 0, {0, 1});
    arrows.add_submit(id, 1);
    arrows.add_batch(id, 0, {0, 1});
  }
  EXPECT_EQ(sink.arrows, 100U);
}

}  // namespace
}  // namespace sightline::test
