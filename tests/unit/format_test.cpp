#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "capture/format/chunk.h"
#include "capture/format/sltrace_encoder.h"
#include "capture/load.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "unit/sample.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr size_t kChunkHeaderSize = 24;
// Two calls, three zones, a wait in the queue, and a frame on each side.
constexpr uint64_t kSlicesPerFrame = 8;

// Many zeros, small numbers and extremes: runs, short varints and wrap-around.
class Values {
 public:
  template <class T = uint64_t>
  T next() {
    const uint64_t choices[] = {0, 0, 0, random_() % 200, random_(), random_() >> random_() % 64, UINT64_MAX};
    return static_cast<T>(choices[random_() % std::size(choices)]);
  }

 private:
  std::mt19937_64 random_;
};

template <class Decode>
void expect_every_prefix_refused(std::string_view payload, Decode decode) {
  for (size_t size = 0; size < payload.size(); ++size) {
    ASSERT_FALSE(decode(std::string(payload.substr(0, size)))) << size << " of " << payload.size();
  }
}

TEST(EventCodec, CallsRoundTrip) {
  Values values;
  for (size_t count = 0; count < 40; ++count) {
    std::vector<Call> calls(count);
    for (Call& call : calls)
      call = {values.next(), values.next(), values.next<uint16_t>(), values.next() >> 16};
    std::string payload;
    encode_calls(UINT32_MAX, "wörker", calls, payload);
    ThreadCalls decoded;
    ASSERT_TRUE(decode_calls(payload + "a later column", decoded));
    EXPECT_EQ(decoded.thread, UINT32_MAX);
    EXPECT_EQ(decoded.thread_name, "wörker");
    ASSERT_TRUE(decoded.calls == calls) << count;
    expect_every_prefix_refused(payload, [&](std::string_view cut) { return decode_calls(cut, decoded); });
  }
}

TEST(EventCodec, MarksRoundTrip) {
  Values values;
  for (size_t count = 0; count < 30; ++count) {
    std::vector<Mark> marks(count);
    for (Mark& mark : marks) {
      mark = {values.next<MarkKind>(), values.next<uint8_t>()};
      for (uint32_t* field : {&mark.device, &mark.subject, &mark.thread, &mark.batches, &mark.draws,
                              &mark.dispatches, &mark.refresh_ns, &mark.busiest_thread}) {
        *field = values.next<uint32_t>();
      }
      for (uint64_t* field : {&mark.number, &mark.submission, &mark.ticks, &mark.waited, &mark.seen,
                              &mark.gpu_begin, &mark.gpu_end, &mark.waited_for_display, &mark.awake_ns}) {
        *field = values.next();
      }
    }
    std::string payload;
    encode_marks(marks, payload);
    std::vector<Mark> decoded;
    ASSERT_TRUE(decode_marks(payload, decoded));
    ASSERT_TRUE(decoded == marks) << count;
    // The last four columns may be missing, but only all of them.
    for (Mark& mark : marks)
      mark.waited_for_display = mark.awake_ns = mark.refresh_ns = mark.busiest_thread = 0;
    size_t accepted = 0;
    for (size_t size = 0; size < payload.size(); ++size) {
      if (!decode_marks(payload.substr(0, size), decoded)) continue;
      ++accepted;
      EXPECT_TRUE(decoded == marks) << size;
    }
    EXPECT_EQ(accepted, count != 0 ? 1U : 0U);
  }
}

TEST(EventCodec, PlatformEventsRoundTrip) {
  Values values;
  for (size_t count = 0; count < 30; ++count) {
    std::vector<StoredEvent> events(count);
    for (StoredEvent& stored : events) {
      stored = {{values.next(), values.next(), values.next(), values.next<uint32_t>(),
                 values.next<uint32_t>(), values.next<uint8_t>(), values.next<EventClock>()},
                {values.next<uint32_t>(), values.next<uint32_t>(), values.next<uint32_t>()}};
    }
    std::string payload;
    encode_events(events, payload);
    std::vector<StoredEvent> decoded;
    ASSERT_TRUE(decode_events(payload + "a later column", decoded));
    ASSERT_TRUE(decoded == events) << count;
    expect_every_prefix_refused(payload, [&](std::string_view cut) { return decode_events(cut, decoded); });
  }
}

TEST(EventCodec, BlobsRoundTrip) {
  const std::string data("\0\xFF data", 7);
  std::string payload;
  encode_blob({BlobKind::kShader, 3, UINT64_MAX, "description", data}, payload);
  Blob decoded{};
  ASSERT_TRUE(decode_blob(payload, decoded));
  EXPECT_THAT(decoded, testing::FieldsAre(BlobKind::kShader, 3U, UINT64_MAX, "description", data));
  expect_every_prefix_refused(payload, [&](std::string_view cut) { return decode_blob(cut, decoded); });
}

TEST(EventCodec, ZonesRoundTrip) {
  Values values;
  for (size_t count = 0; count < 30; ++count) {
    std::vector<StoredZone> zones(count);
    for (StoredZone& stored : zones) {
      stored = {{values.next(), values.next(), values.next<uint32_t>(), values.next<uint16_t>(),
                 static_cast<ZoneKind>(values.next() % 6), values.next<uint8_t>()},
                values.next<uint32_t>()};
      for (uint32_t& argument : stored.zone.arguments) argument = values.next<uint32_t>();
    }
    std::string payload;
    encode_zones(zones, payload);
    std::vector<StoredZone> decoded;
    ASSERT_TRUE(decode_zones(payload, decoded));
    ASSERT_TRUE(decoded == zones) << count;
    expect_every_prefix_refused(payload, [&](std::string_view cut) { return decode_zones(cut, decoded); });
  }
}

TEST(EventCodec, ARowCountBeyondThePayloadAllocatesNothing) {
  std::vector<Mark> marks;
  EXPECT_FALSE(decode_marks("\xFF\xFF\xFF\xFF\x7F", marks));
  EXPECT_EQ(marks.capacity(), 0U);
}

// The example in docs/capture-format.md. Files that exist depend on these bytes.
TEST(Sltrace, TheDocumentedExampleHolds) {
  const Call calls[] = {{100, 130, 5, 0}, {140, 170, 5, 0}, {170, 400, 9, 1}};
  std::string bytes = file_header();
  ChunkFrame frame(bytes);
  encode_calls(7, "main", calls, bytes);
  frame.finish(ChunkType::kCalls, 1);
  std::string hexadecimal;
  for (const uint8_t byte : bytes)
    hexadecimal += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15], ' '};
  EXPECT_EQ(hexadecimal,
            "89 53 4c 54 52 41 43 45 0d 0a 1a 0a 01 00 00 00 "
            "53 4c 43 4b 17 00 00 00 01 00 00 00 00 00 00 00 59 85 de a8 02 00 5a 27 "
            "03 07 04 6d 61 69 6e 1e 1e e6 01 c8 01 14 00 00 0a 00 00 08 00 01 01 ");
}

TEST(Sltrace, RecordsBecomeSlicesOnTheCpuClock) {
  const Store store = read_bytes(sample_file(10, 3));
  EXPECT_THAT(store.warnings(), IsEmpty());
  EXPECT_EQ(store.slice_count(), 3 * kSlicesPerFrame);
  EXPECT_THAT(names_of(slices(store, category::kFrame)), ElementsAre("Frame 1", "Frame 2", "Frame 3"));

  const Slice pass = slices(store, category::kPass, "Shadows").at(1);
  EXPECT_EQ(pass.time, (Interval{2'002'000, 2'004'000}));
  EXPECT_EQ(pass.argument<int64_t>("width"), 64);
  const Slice draw = slices(store, category::kCommand, "vkCmdDrawIndexed").at(1);
  EXPECT_EQ(draw.argument<int64_t>("indexCount"), 36);
  EXPECT_EQ(draw.argument<int64_t>("vertexOffset"), -4);

  const Slice batch = slices(store, category::kBatch).at(1);
  EXPECT_EQ(store.batch_of(draw.ref), batch.ref);
  ASSERT_EQ(store.flows_to(batch.ref).size(), 1U);
  EXPECT_EQ(store.flows_to(batch.ref)[0].from, slices(store, category::kApi, "vkQueueSubmit").at(1).ref);
  EXPECT_FALSE(batch.is_marked("estimated_alignment"));
}

TEST(Sltrace, WhatWasNotMeasuredIsMarked) {
  SltraceEncoder encoder(1, false);
  meta::Metadata start = sample_start(10);
  start.gpu_clock.clear();
  encoder.add_metadata(start);
  add_sample_frame(encoder, 1);
  const uint64_t gpu = kGpuOffset + kSampleFrameTicks + 3000;
  const NamedZone zones[] = {{{gpu, gpu + 9, 1, 0, ZoneKind::kLabel, Zone::kUntimed}, "untimed"},
                             {{gpu, gpu + 9, 1, 0, ZoneKind::kLabel, Zone::kCoarse}, "coarse"}};
  encoder.add_zones(zones);
  encoder.add_metadata({.losses = {{5, 10, 20}, {12, 30, 40}}});
  const Store store = read_bytes(encoder.pending());

  EXPECT_THAT(store.warnings(), Contains(HasSubstr("is estimated")));
  EXPECT_TRUE(slices(store, category::kBatch).at(0).is_marked("estimated_alignment"));
  EXPECT_EQ(slices(store, category::kPass).at(0).time.duration(), 2000);
  for (const char* mark : {"untimed", "coarse"})
    EXPECT_TRUE(slices(store, category::kLabel, mark).at(0).is_marked(mark));
  EXPECT_EQ(slices(store, category::kLabel, "untimed").at(0).time.duration(), 0);
  EXPECT_EQ(store.lost_events(), 12U);
  EXPECT_EQ(slices(store, category::kLost).at(1).argument<int64_t>("events"), 7);
}

TEST(Sltrace, NamesSurviveTheRestartOfTheEncodersTable) {
  SltraceEncoder encoder(1, false);
  encoder.add_metadata(sample_start(10));
  std::vector<std::string> names;
  for (uint64_t i = 0; i < 3000; ++i) {
    names.push_back(concat(std::string(1000, 'x'), i % 1500));
    const NamedZone zone{{i, i, 1, 0, ZoneKind::kLabel, Zone::kAtSubmit}, names.back()};
    encoder.add_zones({&zone, 1});
  }
  const Store store = read_bytes(encoder.pending());
  EXPECT_TRUE(names_of(slices(store)) == names);
}

// Where each chunk ends.
std::vector<size_t> chunk_ends(std::string_view file) {
  std::vector<size_t> ends;
  Progress progress;
  const auto index = index_chunks(file, progress);
  for (const Chunk& chunk : index->chunks)
    ends.push_back(static_cast<size_t>(chunk.payload.end() - file.begin()));
  return ends;
}

TEST(Sltrace, ACutAtAnyByteKeepsEveryWholeChunkAndWarns) {
  const std::string file = sample_file(10, 3);
  const std::vector<size_t> ends = chunk_ends(file);
  uint64_t at_last_chunk_end = 0;
  for (size_t size = 1; size < file.size(); ++size) {
    const Store store = read_bytes(file.substr(0, size));
    ASSERT_THAT(store.warnings(), Contains(HasSubstr("cut short"))) << size;
    if (std::binary_search(ends.begin(), ends.end(), size)) {
      ASSERT_GE(store.slice_count(), at_last_chunk_end) << size;
      at_last_chunk_end = store.slice_count();
    }
    ASSERT_EQ(store.slice_count(), at_last_chunk_end) << size;
  }
  EXPECT_EQ(at_last_chunk_end, 3 * kSlicesPerFrame);
}

TEST(Sltrace, ADamagedByteCostsOnlyItsChunk) {
  const std::string file = sample_file(10, 3);
  size_t begin = file_header().size();
  for (const size_t end : chunk_ends(file)) {
    const Store without_chunk = read_bytes(file.substr(0, begin) + file.substr(end));
    for (size_t place = begin; place < end; ++place) {
      std::string damaged = file;
      damaged[place] ^= 0x10;
      const Store store = read_bytes(damaged);
      ASSERT_THAT(store.warnings(), Contains(HasSubstr("damaged: skipped 1 chunk."))) << place;
      ASSERT_EQ(names_of(slices(store)), names_of(slices(without_chunk))) << place;
    }
    begin = end;
  }
  EXPECT_EQ(begin, file.size());
}

TEST(Sltrace, NonsenseUnderASoundChecksumGivesOrderlySlices) {
  const std::string file = sample_file(10, 4);
  Progress progress;
  const auto index = index_chunks(file, progress);
  std::mt19937 random;
  for (int round = 0; round < 500; ++round) {
    std::string mutated = file_header();
    for (const Chunk& chunk : index->chunks) {
      ChunkFrame frame(mutated);
      mutated += chunk.payload;
      if (random() % 4 == 0) {
        // Bytes with the high bit set make a varint huge.
        mutated.insert(mutated.size() - 1 - random() % chunk.payload.size(), random() % 9, '\xFF');
        mutated[mutated.size() - 1 - random() % chunk.payload.size()] = static_cast<char>(random());
      }
      frame.finish(chunk.type, chunk.stream);
    }
    const Store store = read_bytes(mutated);
    for (const Slice& slice : slices(store)) ASSERT_GE(slice.time.duration(), 0) << round;
  }
}

TEST(Sltrace, AnUnknownChunkIsSkippedWithAWarning) {
  std::string file = sample_file(10, 2);
  std::string unknown;
  ChunkFrame frame(unknown);
  unknown += "from the future";
  frame.finish(static_cast<ChunkType>(999), 10);
  EXPECT_EQ(unknown.size(), kChunkHeaderSize + 15);
  const Store store = read_bytes(file.insert(chunk_ends(file).at(2), unknown));
  EXPECT_EQ(store.slice_count(), 2 * kSlicesPerFrame);
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("1 chunk that only a newer Sightline")));
}

TEST(Sltrace, ConcatenatedFilesKeepTheirProcessesApart) {
  const Store store = read_bytes(sample_file(10, 2) + sample_file(11, 3));
  EXPECT_THAT(store.warnings(), IsEmpty());
  ASSERT_EQ(store.processes().size(), 2U);
  EXPECT_EQ(store.slice_count(), 5 * kSlicesPerFrame);
  EXPECT_EQ(store.main_frames()->frames.size(), 3U);
  for (const Slice& batch : slices(store, category::kBatch)) {
    ASSERT_EQ(store.flows_to(batch.ref).size(), 1U);
    EXPECT_EQ(store.tracks()[store.flows_to(batch.ref)[0].from.track].info.process,
              batch.track().info.process);
  }
}

TEST(Sltrace, ACutFileCostsNothingOfOneAppendedToIt) {
  const std::string first = sample_file(10, 2);
  const std::string second = sample_file(11, 2);
  for (size_t size = file_header().size(); size < first.size(); ++size) {
    const std::string cut = first.substr(0, size);
    ASSERT_EQ(read_bytes(cut + second).slice_count(), read_bytes(cut).slice_count() + 2 * kSlicesPerFrame)
        << size;
  }
}

TEST(Load, RefusesWhatIsNoCaptureInOneSentence) {
  const ScratchDirectory scratch;
  std::string newer = sample_file(10, 1);
  ++newer[file_header().size() - sizeof kFormatVersion];
  const std::pair<std::string, const char*> cases[] = {
      {scratch.file("missing"), "No such file"},
      {scratch.path(), "is a directory"},
      {scratch.write("empty", ""), "is empty"},
      {scratch.write("text", "hello"), "not a Sightline capture"},
      {scratch.write("newer", newer), "update Sightline"},
      {scratch.write("newer-after-cut", sample_file(9, 1).substr(0, 50) + newer), "update Sightline"}};
  for (const auto& [path, reason] : cases) {
    const auto store = load_capture(path);
    ASSERT_FALSE(store) << path;
    EXPECT_THAT(store.error().message, HasSubstr(path));
    EXPECT_THAT(store.error().message, HasSubstr(reason));
  }
}

TEST(Load, ReportsProgressAndCanBeCancelled) {
  const ScratchDirectory scratch;
  const std::string path = scratch.write("a.sltrace", sample_file(10, 200));
  Progress progress;
  const auto store = load_capture(path, progress);
  ASSERT_TRUE(store);
  EXPECT_EQ(store->slice_count(), 200 * kSlicesPerFrame);
  EXPECT_EQ(progress.fraction, 1.0);
  progress.cancelled = true;
  EXPECT_FALSE(load_capture(path, progress));
}

}  // namespace
}  // namespace sightline::test
