// JSON that is cut, sloppy, damaged, large or not a trace.
#include <gmock/gmock.h>

#include "base/text.h"
#include "capture/load.h"
#include "import/files.h"
#include "support/scratch.h"
#include "support/slices.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string event_named(std::string_view name, int time, std::string_view more = "") {
  return concat(R"({"name":")", name, R"(","ph":"X","ts":)", time, R"(,"dur":1)", more, "}");
}

TEST(ChromeText, CutAtAnyByteKeepsEveryWholeEvent) {
  const ScratchDirectory scratch;
  for (const auto& [head, tail] :
       {std::pair("[", "]"), std::pair(R"({"a":[1,"}"],"traceEvents":[)", R"(],"z":{"b":1}})")}) {
    std::string text = head;
    std::vector<size_t> ends;
    for (const char* name : {"plain", R"(ends in \\)", R"(\"},{\"name)", "é\\u00e9"}) {
      text +=
          concat(ends.empty() ? "" : ",\n", event_named(name, 1, R"(,"args":{"l":[{"name":1},{"name":2}]})"));
      ends.push_back(text.size());
    }
    text += tail;
    for (size_t size = std::string_view(head).size(); size <= text.size(); ++size) {
      const auto store = load_capture(scratch.write("cut", text.substr(0, size)));
      ASSERT_TRUE(store) << size << ": " << store.error().message;
      size_t whole = 0;
      while (whole < ends.size() && ends[whole] <= size) ++whole;
      ASSERT_EQ(store->slice_count(), whole) << size;
      if (size == text.size()) {
        EXPECT_THAT(store->warnings(), IsEmpty());
      } else {
        ASSERT_THAT(store->warnings(),
                    ElementsAre(HasSubstr(concat("byte ", whole == 0 ? 0 : ends[whole - 1], ","))));
      }
    }
  }
}

TEST(ChromeText, StrayCommasAndOtherWrappingsNeedNoWarning) {
  const std::string a = event_named("a", 1);
  const std::string b = event_named("b", 2);
  for (const std::string& text :
       {concat("[,", a, ",,", b, ",]"), concat("\n\n[", a, ",", b, ",{}]\n"), concat(a, "\n", b, "\n"),
        concat("[", a, "]\n[", b, "]"), concat("[", a, "\n", event_named("b", 2, ","), "]"),
        concat("{\r\n\"traceEvents\" :\r\n[", a, ",\r\n", b, "\r\n],}")}) {
    const Store store = open_bytes(text);
    EXPECT_THAT(names_of(slices(store)), ElementsAre("a", "b")) << text;
    EXPECT_THAT(store.warnings(), IsEmpty()) << text;
  }
}

TEST(ChromeText, OddStringsAreKept) {
  const std::pair<const char*, const char*> cases[] = {
      {"tab\there\x01\n", "tab\there\x01\n"}, {R"(dir\\)", R"(dir\)"},
      {R"(C:\Users\x)", R"(C:\Users\x)"},     {"bad\xFF", "bad\uFFFD"},
      {R"(half\ud83d)", "half\uFFFD"},        {R"(\ud83d\ude00\n)", "\U0001F600\n"}};
  for (const auto& [written, meant] : cases) {
    const Store store = open_bytes(concat("[", event_named(written, 1), ",", event_named("after", 2), "]"));
    EXPECT_THAT(names_of(slices(store)), ElementsAre(meant, "after"));
  }
  EXPECT_THAT(open_bytes(concat("[", event_named("\xFF", 1), "]")).warnings(),
              ElementsAre(HasSubstr("not UTF-8")));
}

TEST(ChromeText, ADamagedEventCostsOnlyItself) {
  const std::string before = concat("[", event_named("a", 1), ",");
  for (const char* damaged :
       {R"({"name":"say "hi"","ph":"X"})", R"({"name":"lost quote,"ph":"X"})",
        R"({"name":"x","args":{"a":1})", R"({"name":,"ph":"X"})", R"({"name":"x","args":{"a":[1}})"}) {
    const Store store =
        open_bytes(concat(before, damaged, ",\n", R"({"ph":"X","name":"b","ts":2,"dur":1}])"));
    EXPECT_THAT(names_of(slices(store)), ElementsAre("a", "b")) << damaged;
    EXPECT_THAT(store.warnings(),
                ElementsAre(HasSubstr(concat("byte ", before.size(), ".")), "Skipped damaged events: 1."));
  }
}

// Large enough for many stretches and several batches, with text that looks like the start of an event.
TEST(ChromeText, ALargeFileLosesNothingWhereItIsDivided) {
  constexpr int kEvents = 12'000;
  const std::string padding(150, 'x');
  std::string text = R"({"traceEvents":[)";
  for (int i = 0; i < kEvents; ++i) {
    const bool misleads = i / 2000 % 2 == 1;
    const std::string arguments = concat(R"(,"args":{"i":)", i, R"(,"l":[{"name":")", padding,
                                         misleads ? R"("},{"name":"}]}")" : "\"", "}]}");
    text += concat(i == 0 ? "" : ",", i == 500 ? R"({"name":"x""y"},)" : "",
                   event_named(concat(i == 9000 ? "\t" : "", "n", i), i * 2, arguments));
  }
  text += R"(],"samples":[{"name":0})";
  for (int i = 1; i < 20'000; ++i) text += R"(,{"name":0})";
  const Store store = open_bytes(text + "]}");
  const std::vector<Slice> all = slices(store);
  ASSERT_EQ(all.size(), size_t{kEvents});
  for (int i = 0; i < kEvents; ++i) {
    ASSERT_EQ(all[i].name, concat(i == 9000 ? "\t" : "", "n", i));
    ASSERT_EQ(all[i].argument<int64_t>("i"), i);
  }
  EXPECT_THAT(store.warnings(), ElementsAre(HasSubstr("damaged"), "Skipped damaged events: 1.",
                                            "Skipped stack samples: 20000."));
}

TEST(ChromeText, NestingHasALimit) {
  const auto nested = [](size_t depth, int events_before) {
    std::string text = "[";
    for (int i = 0; i < events_before; ++i) text += event_named("before", i) + ",";
    text += event_named(
        "deep", 0, concat(R"(,"args":{"a":)", std::string(depth - 2, '['), std::string(depth - 2, ']'), "}"));
    for (int i = 0; i < events_before; ++i) text += "," + event_named("after", i);
    return text + "]";
  };
  for (const int events_before : {0, 3000}) {
    EXPECT_EQ(refusal_of(nested(256, events_before)), "opened");
    EXPECT_THAT(refusal_of(nested(257, events_before)), HasSubstr("limit of 256 levels"));
  }
  EXPECT_THAT(refusal_of(std::string(1'000'000, '[')), HasSubstr("limit of 256 levels"));
}

TEST(ChromeText, OtherJsonIsRefused) {
  EXPECT_THAT(refusal_of(R"({"name":"package","version":1})"), HasSubstr("it is JSON, but not"));
  EXPECT_THAT(refusal_of(R"([{"id":1},{"id":2}])"), HasSubstr("it is JSON, but not"));
  EXPECT_THAT(refusal_of(R"({"metadata":{"a":)"), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of(R"({"a" 1,"traceEvents":[]})"), HasSubstr("not valid JSON at byte 5"));
  EXPECT_EQ(open_bytes(R"({"traceEvents":[]})").slice_count(), 0U);
  EXPECT_THAT(open_bytes(concat("[", event_named("a", 1), "] done")).warnings(),
              Contains(HasSubstr("not JSON: 4.")));
  EXPECT_THAT(open_bytes(concat("// run\n[", event_named("a", 1), "]")).warnings(),
              ElementsAre("Skipped bytes before the JSON: 6."));
}

}  // namespace
}  // namespace sightline::test
