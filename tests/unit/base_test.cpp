#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/options.h"
#include "base/os/replacement_file.h"
#include "base/os/runtime_directory.h"
#include "base/text.h"
#include "support/environment.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, ConcatJoinsTextLettersAndNumbers) {
  EXPECT_EQ(concat("a", std::string("b"), 'c', INT64_MIN, " ", UINT64_MAX),
            "abc-9223372036854775808 18446744073709551615");
}

TEST(Text, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_number<uint32_t>("42"), 42U);
  EXPECT_EQ(parse_number<double>("2.5"), 2.5);
  for (const char* bad : {"", " 1", "1 ", "1x", "-1", "4294967296"})
    EXPECT_FALSE(parse_number<uint32_t>(bad)) << bad;
  EXPECT_FALSE(parse_number<double>("2,5"));
}

TEST(Text, DurationsKeepThreeDigitsWhereRoundingCarries) {
  const std::pair<int64_t, const char*> cases[] = {{0, "0 ns"},
                                                   {999, "999 ns"},
                                                   {1000, "1.00 µs"},
                                                   {9996, "10.0 µs"},
                                                   {99'960, "100 µs"},
                                                   {999'600, "1.00 ms"},
                                                   {16'666'667, "16.7 ms"},
                                                   {-1'500'000, "-1.50 ms"},
                                                   {3'600'000'000'000, "3600 s"}};
  for (const auto& [nanoseconds, text] : cases) EXPECT_EQ(format_duration(nanoseconds), text);
}

TEST(Text, CountsAndSplits) {
  EXPECT_EQ(count_of(1, "frame"), "1 frame");
  EXPECT_EQ(count_of(0, "frame"), "0 frames");
  EXPECT_EQ(count_of(2, "hitch"), "2 hitches");
  EXPECT_THAT(split(":a::b:", ':'), ElementsAre("", "a", "", "b"));
}

TEST(Text, MalformedUtf8IsReplacedByteForByte) {
  EXPECT_EQ(to_valid_utf8("aé€😀"), "aé€😀");
  EXPECT_EQ(to_valid_utf8("a\xC0\x80"), "a��") << "overlong";
  EXPECT_EQ(to_valid_utf8("\xED\xA0\x80"), "���") << "surrogate";
  EXPECT_EQ(to_valid_utf8("\xF4\x90\x80\x80"), "����") << "beyond Unicode";
  EXPECT_EQ(to_valid_utf8("\xE2\x82"), "��") << "cut";
}

TEST(Text, PrintableTextHoldsNoControlCharacter) {
  EXPECT_EQ(to_printable("\x1B[2J\n\x7F\xC2\x9B£"), "�[2J���£");
}

const OptionSpec& spec_of(std::string_view flag) {
  const auto specs = option_specs();
  return *std::find_if(specs.begin(), specs.end(), [&](const OptionSpec& spec) { return spec.flag == flag; });
}

TEST(Options, EachPrintsWhatItParsedAndNothingByDefault) {
  const Environment values = {{"SIGHTLINE_MODE", "stream"},
                              {"SIGHTLINE_API", "opengl"},
                              {"SIGHTLINE_DETAIL", "pass"},
                              {"SIGHTLINE_DURATION", "2.5"},
                              {"SIGHTLINE_FRAMES", "0"},
                              {"SIGHTLINE_SKIP_FRAMES", "7"},
                              {"SIGHTLINE_FRAME_DELIMITER", "submit"},
                              {"SIGHTLINE_CALLS", "all"},
                              {"SIGHTLINE_MEMORY", "16"},
                              {"SIGHTLINE_SIZE_LIMIT", "100"},
                              {"SIGHTLINE_TRIGGER", "hitch then flight; fps < 30"},
                              {"SIGHTLINE_FLIGHT_SECONDS", "0"},
                              {"SIGHTLINE_TRACING", "off"},
                              {"SIGHTLINE_HUD", "full"},
                              {"SIGHTLINE_HUD_METRICS", "fps,draws"},
                              {"SIGHTLINE_KEYS", "trace=Alt+F9"},
                              {"SIGHTLINE_VSYNC", "off"},
                              {"SIGHTLINE_TRACE_DURATION", "0.5"},
                              {"SIGHTLINE_CPU", "proc"},
                              {"SIGHTLINE_STACK_RATE", "0"},
                              {"SIGHTLINE_GPU_STATE", "off"},
                              {"SIGHTLINE_COUNTERS", "a,b"},
                              {"SIGHTLINE_ITT", "off"},
                              {"SIGHTLINE_SKIP_DOMAINS", "audio"},
                              {"SIGHTLINE_IMAGE_MEMORY", "0"},
                              {"SIGHTLINE_THUMBNAIL_INTERVAL", "250"},
                              {"SIGHTLINE_REPLAYABLE", "on"},
                              {"SIGHTLINE_OUTPUT", "a b.sltrace"},
                              {"SIGHTLINE_CAPTURE_DIR", "/c"},
                              {"SIGHTLINE_LAUNCH_TOKEN", "t"}};
  const ScopedVariables variables(values);
  Options options;
  ASSERT_TRUE(read_option_variables(options));
  for (const OptionSpec& spec : option_specs()) {
    ASSERT_TRUE(values.contains(spec.variable)) << spec.variable;
    EXPECT_EQ(spec.print(options), values.at(spec.variable));
    EXPECT_EQ(spec.print(Options()), "") << spec.variable;
  }
}

TEST(Options, FrameModeImpliesDrawDetailUnlessToldOtherwise) {
  Options options;
  EXPECT_EQ(options.effective_detail(), Detail::kPass);
  ASSERT_TRUE(parse_option(spec_of("--mode"), "--mode", "FRAME", options));
  EXPECT_EQ(options.effective_detail(), Detail::kDraw);
  ASSERT_TRUE(parse_option(spec_of("--detail"), "--detail", "Pass", options));
  EXPECT_EQ(options.effective_detail(), Detail::kPass);
}

TEST(Options, BadValuesAreNamedAndChangeNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"--mode", "fast"}, {"--duration", "0"}, {"--duration", "nan"}, {"--duration", "inf"},
      {"--frames", "-1"}, {"--frames", "1.5"}, {"--memory", "3"}};
  for (const auto& [flag, text] : cases) {
    Options options;
    const Status parsed = parse_option(spec_of(flag), flag, text, options);
    ASSERT_FALSE(parsed) << flag << " " << text;
    EXPECT_THAT(parsed.error().message, HasSubstr(concat(flag, " cannot be \"", text, "\"; expected ")));
    EXPECT_EQ(spec_of(flag).print(options), "");
  }
}

TEST(Options, ABadVariableDoesNotCostTheOthers) {
  const ScopedVariables variables(
      {{"SIGHTLINE_MODE", "x"}, {"SIGHTLINE_FRAMES", "3"}, {"SIGHTLINE_MEMORY", "y"}});
  Options options;
  const Status read = read_option_variables(options);
  ASSERT_FALSE(read);
  EXPECT_THAT(read.error().message, HasSubstr("SIGHTLINE_MODE"));
  EXPECT_EQ(options.frames, 3U);
}

TEST(Files, AReplacementShowsOnlyOnceCommitted) {
  const ScratchDirectory scratch;
  const std::string path = scratch.write("out", "old");
  for (const bool commit : {false, true}) {
    {
      auto file = os::ReplacementFile::create(path);
      ASSERT_TRUE(file && file->append("ne") && file->append("w"));
      EXPECT_EQ(contents_of(path), "old");
      ASSERT_TRUE(!commit || file->commit());
    }
    EXPECT_EQ(contents_of(path), commit ? "new" : "old");
    EXPECT_THAT(os::list_directory(scratch.path()), ElementsAre("out"));
  }
}

TEST(Files, OnlyARegularFileInAnExistingDirectoryIsReplaced) {
  const ScratchDirectory scratch;
  ASSERT_EQ(mkfifo(scratch.file("pipe").c_str(), 0600), 0);
  const std::pair<std::string, const char*> cases[] = {{scratch.path(), "is a directory"},
                                                       {scratch.file("pipe"), "is a pipe"},
                                                       {scratch.file("missing/out"), "does not exist"}};
  for (const auto& [path, reason] : cases) {
    const auto file = os::ReplacementFile::create(path);
    ASSERT_FALSE(file) << path;
    EXPECT_THAT(file.error().message, HasSubstr(reason));
  }
}

TEST(Files, ALockEndsWithItsFile) {
  const ScratchDirectory scratch;
  const auto open = [&] { return os::File::open(scratch.file("f"), os::File::Access::kUpdateOrCreate); };
  auto second = open();
  {
    auto first = open();
    ASSERT_TRUE(first->try_lock());
    EXPECT_FALSE(second->try_lock());
  }
  EXPECT_TRUE(second->try_lock());
}

TEST(Files, DirectoriesAreMadeUnlessAFileIsInTheWay) {
  const ScratchDirectory scratch;
  ASSERT_TRUE(os::make_directories(scratch.file("a/b/")));
  EXPECT_TRUE(os::is_directory(scratch.file("a/b")));
  const Status blocked = os::make_directories(scratch.write("file", "") + "/c");
  ASSERT_FALSE(blocked);
  EXPECT_THAT(blocked.error().message, HasSubstr("Not a directory"));
}

TEST(RuntimeDirectory, MustBeClosedToOthersAndNoLink) {
  const ScratchDirectory scratch;
  const auto claim = [&](std::string_view name) {
    const ScopedVariables variables(Environment{{"SIGHTLINE_RUNTIME_DIR", scratch.file(name)}});
    return os::runtime_directory();
  };
  ASSERT_TRUE(claim("new"));
  EXPECT_TRUE(claim("new"));
  ASSERT_EQ(symlink("new", scratch.file("link").c_str()), 0);
  EXPECT_FALSE(claim("link"));
  ASSERT_EQ(chmod(scratch.file("new").c_str(), 0750), 0);
  EXPECT_THAT(claim("new").error().message, HasSubstr("chmod 700"));
}

}  // namespace
}  // namespace sightline::test
