#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <random>

#include "capture/perfetto/perfetto_reader.h"
#include "samples.h"
#include "traces.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string deflated(const std::string& packets) {
  uLongf size = compressBound(packets.size());
  std::string out(size, '\0');
  EXPECT_EQ(compress(reinterpret_cast<Bytef*>(out.data()), &size,
                     reinterpret_cast<const Bytef*>(packets.data()), packets.size()),
            Z_OK);
  return out.substr(0, size);
}

std::string zstd_frame(const std::string& packets) {
  std::string out(ZSTD_compressBound(packets.size()), '\0');
  return out.substr(0, ZSTD_compress(out.data(), out.size(), packets.data(), packets.size(), 1));
}

std::string marks(int first, int count) {
  std::string packets;
  for (int i = first; i < first + count; ++i) packets += instant_at(i, 1, "mark");
  return packets;
}

Store read_whatever(std::string_view bytes) {
  StoreBuilder builder;
  Progress progress;
  EXPECT_TRUE(read_perfetto(bytes, builder, progress));
  return std::move(builder).finish();
}

TEST(Packets, TextThatBeginsWithANewlineIsNotTakenForThem) {
  EXPECT_TRUE(starts_like_perfetto(marks(0, 1)));
  EXPECT_TRUE(starts_like_perfetto(text(1, "") + marks(0, 1)));
  EXPECT_FALSE(starts_like_perfetto(""));
  EXPECT_FALSE(starts_like_perfetto(std::string(100, '\n')));
  // As a packet, this has a length of 32 and sixteen well-formed fields.
  EXPECT_FALSE(starts_like_perfetto("\n" + std::string(33, ' ') + "\n[]"));
  EXPECT_EQ(open_trace("\n[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":1}]").format(), "Chrome JSON");
}

TEST(Packets, PaddedLengthsAndUnknownFieldsAreAccepted) {
  const std::string body =
      number(8, 5) + number(900, 1) + text(11, number(9, 3) + text(23, "padded") + fixed(800, 1));
  const std::string length{static_cast<char>(0x80 | body.size()), '\x80', '\x80', '\0'};
  EXPECT_THAT(slice_lines(open_trace("\n" + length + body)), ElementsAre("padded @5"));
}

TEST(Packets, CompressedOnesAreReadInTheirPlace) {
  const std::string trace = android_game(3);
  const size_t first = packet(text(2, "")).size();
  const std::string whole = packet(text(2, "")) + trace;
  const Lines expected = store_lines(open_trace(whole));
  EXPECT_EQ(store_lines(open_trace(text(1, text(50, deflated(whole))))), expected);
  EXPECT_EQ(store_lines(open_trace(text(
                1, text(133, zstd_frame(whole.substr(0, first + 9)) + zstd_frame(whole.substr(first + 9)))))),
            expected);

  const auto name = [](std::string_view value) {
    return packet(text(12, text(2, number(1, 1) + text(2, value))));
  };
  const auto use = [](int64_t time) { return packet_at(time, text(11, number(9, 3) + number(10, 1))); };
  const std::string inner = text(1, text(133, zstd_frame(use(1) + name("inner"))));
  EXPECT_THAT(slice_lines(open_trace(name("outer") + text(1, text(50, deflated(inner + use(2)))) + use(3))),
              ElementsAre("outer @1", "inner @2", "inner @3"));
}

TEST(Packets, CompressionPastTheLimitsIsRefused) {
  std::string nested = marks(0, 1);
  for (int depth = 0; depth < 8; ++depth) nested = text(1, text(50, deflated(nested)));
  EXPECT_EQ(open_trace(nested).slice_count(), 1U);
  const auto too_deep = try_trace(text(1, text(50, deflated(nested))));
  ASSERT_FALSE(too_deep);
  EXPECT_THAT(too_deep.error().message, HasSubstr("nest deeper than the limit of 8"));

  const std::string part =
      text(1, text(133, zstd_frame(packet(text(39, std::string(size_t{8} << 20, 'a'))))));
  std::string parts;
  for (int i = 0; i < 40; ++i) parts += part;
  const auto too_large = try_trace(parts);
  ASSERT_FALSE(too_large);
  EXPECT_THAT(too_large.error().message, HasSubstr("unpacks to more than the limit"));
}

TEST(Packets, ACutFileKeepsItsWholePackets) {
  const std::string trace = marks(1, 5);
  const size_t each = marks(1, 1).size();
  for (size_t size = each; size <= trace.size(); ++size) {
    const Store store = open_trace(trace.substr(0, size));
    ASSERT_EQ(store.slice_count(), size / each) << size;
    ASSERT_EQ(store.warnings().size(), size % each == 0 ? 0U : 1U) << size;
    for (const std::string& warning : store.warnings()) ASSERT_THAT(warning, HasSubstr("cut short"));
  }
}

TEST(Packets, ReadingResumesAfterDamage) {
  const std::string broken_deflate = text(1, text(50, deflated(marks(20, 9)).replace(10, 4, "oops")));
  for (const std::string& damage : {std::string(100, '\0'), std::string("\n\xFF\xFF\x7F"), text(1, "\xFF"),
                                    broken_deflate, text(1, text(133, "not zstd"))}) {
    const Store store = open_trace(marks(1, 3) + damage + marks(4, 3));
    EXPECT_EQ(store.slice_count(), 6U);
    EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("damaged in 1 place, first at byte " +
                                                        std::to_string(marks(1, 3).size()))));
  }
  EXPECT_EQ(open_trace(text(1, "\xFF") + marks(1, 3)).slice_count(), 3U);
  const Store store =
      open_trace(marks(1, 1) + packet(text(60, "\xFF")) + packet(text(11, "\xFF")) + marks(2, 1));
  EXPECT_EQ(store.slice_count(), 2U);
  EXPECT_THAT(store.warnings(), ElementsAre("Skipped damaged packets, from the damage on: 2."));
}

TEST(Packets, ChangedBytesNeverCostMoreThanTheirNeighbourhood) {
  const std::string game = android_game(3);
  const std::string tail = packet(number(13, 1), 9) + packet(number(13, 1), 9) +
                           kernel_bundle(0, atrace(1, 999, "I|999|survivor"));
  std::mt19937 random;
  int survivors = 0;
  constexpr int kRounds = 300;
  for (int round = 0; round < kRounds; ++round) {
    std::string trace = game;
    for (int i = 0; i < 3; ++i) trace[random() % trace.size()] = static_cast<char>(random());
    const Lines lines = slice_lines(read_whatever(trace + tail));
    survivors += static_cast<int>(std::count(lines.begin(), lines.end(), "survivor @1"));
  }
  // A changed length can swallow what follows.
  EXPECT_GT(survivors, kRounds * 9 / 10);
}

TEST(Packets, ReadingReportsProgressAndCanBeCancelled) {
  StoreBuilder builder;
  Progress progress;
  progress.begin_phase(0.5);
  ASSERT_TRUE(read_perfetto(marks(0, 1000), builder, progress));
  EXPECT_GT(progress.fraction, 0.25);
  EXPECT_LE(progress.fraction, 0.5);
  progress.cancelled = true;
  EXPECT_FALSE(read_perfetto(marks(0, 1000), builder, progress));
}

}  // namespace
}  // namespace sightline::test
