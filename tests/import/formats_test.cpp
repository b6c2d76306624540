// Telling formats apart, gzip, encodings and limits.
#include <gmock/gmock.h>

#include <filesystem>

#include "base/text.h"
#include "capture/load.h"
#include "import/files.h"
#include "support/scratch.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kSmallTrace = "\n[{\"ph\":\"X\",\"name\":\"größe\",\"ts\":1,\"dur\":2}]\n";
constexpr std::string_view kSmallLog =
    "\nApplication,MsBetweenPresents,TimeInMs\ngröße.exe,10.5,20\ngröße.exe,8,28\n";

TEST(Formats, AreToldByContentInAnyEncodingPlainOrGzipped) {
  for (const std::string_view text : {kSmallTrace, kSmallLog}) {
    const Store plain = open_bytes(text);
    ASSERT_THAT(outline(plain), testing::Not(IsEmpty()));
    const std::string saved[] = {
        concat("\xEF\xBB\xBF", text),
        replaced(std::string(text), "\n", "\r\n"),
        "\xFF\xFE" + as_utf16(text, false),
        "\xFE\xFF" + as_utf16(text, true),
        as_utf16(text, false),
        as_utf16(text, true),
        gzipped(text),
        gzipped(gzipped(text)),
        gzipped("\xFF\xFE" + as_utf16(text, false)),
        gzipped(text.substr(0, 20)) + gzipped(text.substr(20)) + std::string(9, '\0')};
    for (const std::string& bytes : saved) {
      const Store store = open_bytes(bytes);
      EXPECT_EQ(store.format(), plain.format());
      EXPECT_EQ(outline(store), outline(plain));
      EXPECT_EQ(store.processes().at(0).name, plain.processes().at(0).name);
      EXPECT_THAT(store.warnings(), IsEmpty());
    }
  }
}

TEST(Gzip, CutAtAnyByteKeepsWhatCameBefore) {
  std::string text = "[";
  for (int i = 0; i < 20; ++i) text += concat(R"({"ph":"X","ts":)", i * 7919, R"(,"dur":1},)");
  const std::string packed = gzipped(text + "]");
  const ScratchDirectory scratch;
  uint64_t most = 0;
  for (size_t size = 2; size < packed.size(); ++size) {
    const auto store = load_capture(scratch.write("cut", packed.substr(0, size)));
    if (!store) {
      ASSERT_EQ(most, 0U);
      ASSERT_THAT(store.error().message, HasSubstr("gzip data is cut short"));
      continue;
    }
    ASSERT_THAT(store->warnings(), Contains(HasSubstr("gzip data is cut short")));
    ASSERT_GE(store->slice_count(), most);
    most = store->slice_count();
  }
  EXPECT_EQ(most, 20U);
}

TEST(Gzip, AWrongChecksumOrATailIsReported) {
  std::string packed = gzipped(kSmallTrace);
  EXPECT_THAT(open_bytes(packed + "tail").warnings(), ElementsAre(HasSubstr("followed by other bytes")));
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(open_bytes(packed).warnings(), ElementsAre(HasSubstr("gzip data is damaged")));
}

TEST(Limits, OfSizeAndUnpackedSizeAreStated) {
  const std::string member = gzipped(std::string(size_t{4} << 20, ' '));
  std::string bomb;
  for (int i = 0; i < 100; ++i) bomb += member;
  EXPECT_THAT(refusal_of(bomb), HasSubstr("limit of 400 times its size"));

  const ScratchDirectory scratch;
  const std::string sparse = scratch.write("huge", kSmallTrace);
  std::filesystem::resize_file(sparse, uint64_t{65} << 30);
  EXPECT_THAT(load_capture(sparse).error().message, HasSubstr("limit of 64 GiB"));
  EXPECT_THAT(refusal_of(concat(kSmallLog, std::string(size_t{2} << 20, 'x'))),
              HasSubstr("line 5 is longer than the limit"));
}

TEST(Formats, ThatAreNotReadAreNamed) {
  EXPECT_THAT(refusal_of("PK\x03\x04 sheet"), HasSubstr("zip archive or a spreadsheet"));
  EXPECT_THAT(refusal_of(gzipped("a,b\n1,2\n")), HasSubstr("not a Sightline capture"));
  EXPECT_THAT(refusal_of(gzipped("")), HasSubstr("empty"));
  EXPECT_THAT(refusal_of("\xEF\xBB\xBF\r\n"), HasSubstr("empty"));
}

TEST(Imports, ReportProgressAndCanBeCancelled) {
  const ScratchDirectory scratch;
  for (const std::string& bytes : {std::string(kSmallTrace), std::string(kSmallLog), gzipped(kSmallTrace)}) {
    const std::string path = scratch.write("file", bytes);
    Progress watched;
    ASSERT_TRUE(load_capture(path, watched));
    EXPECT_EQ(watched.fraction, 1);
    Progress stopped;
    stopped.cancelled = true;
    EXPECT_THAT(load_capture(path, stopped).error().message, HasSubstr("cancelled"));
  }
}

}  // namespace
}  // namespace sightline::test
